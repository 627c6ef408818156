// A thread's own streams stall while it is busy, know nothing of the terminal, and are lost when it is ended.
// These write straight to the process's.
import { writeSync } from "node:fs";
import { Writable } from "node:stream";
import { isatty, WriteStream } from "node:tty";
import { isMainThread } from "node:worker_threads";

if (!isMainThread) {
  Object.defineProperty(process, "stdout", { value: streamTo(1) });
  Object.defineProperty(process, "stderr", { value: streamTo(2) });
}

function streamTo(descriptor: number): Writable {
  if (isatty(descriptor)) return new WriteStream(descriptor);
  return new Writable({
    write(chunk: Buffer, _, done) {
      for (let written = 0; written < chunk.length; ) {
        try {
          written += writeSync(descriptor, chunk, written);
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code !== "EAGAIN") return done(error as Error);
          // The pipe is full, so its reader gets a millisecond.
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
        }
      }
      done();
    },
  });
}
