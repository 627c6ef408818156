import type { Piscina } from "piscina";
import { describeThrown, LimitReached, UserError } from "../../../model/base/errors.ts";
import type { Compiled } from "../../../platform/load-module.ts";
import { startPool } from "../../../platform/pool.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import type { OnFailure, TaskResult, Tasks } from "./tasks.ts";

/** The last resort, for what no count of steps can stop: a loop around a slow built-in, say. */
export interface Watchdog {
  readonly secondsACall: number;
  readonly secondsInAll: number;
}

const WATCHDOG: Watchdog = { secondsACall: 15, secondsInAll: 480 };

const POLL_SECONDS = 0.25;

/** Threads that run students' code. One that hangs or dies is replaced, and costs only its own task. */
export class SandboxPool {
  private readonly pool: Piscina;

  constructor(
    threads: number,
    private readonly watchdog = WATCHDOG,
    onFailure?: OnFailure,
  ) {
    // The guest's stack must overflow before the thread's does.
    this.pool = startPool("course/thread.js", threads, { resourceLimits: { stackSizeMb: 16 } });
    this.pool.on("message", ({ failure, id }) => failure !== undefined && onFailure?.(failure, id));
  }

  /** Throws a `UserError` for the student's mistake, and `LimitReached` if the watchdog or anything else stopped it. */
  async run<Kind extends keyof Tasks>(
    kind: Kind,
    code: Compiled,
    sources: Sources,
    details: Tasks[Kind][0],
  ): Promise<Tasks[Kind][1]> {
    const pulse = new Int32Array(new SharedArrayBuffer(4));
    const stop = new AbortController();
    const timer = setInterval(this.watch(pulse, stop), POLL_SECONDS * 1000);
    let result: TaskResult;
    try {
      result = await this.pool.run({ kind, code, sources, pulse, ...details }, { signal: stop.signal });
    } catch (error) {
      throw new LimitReached(
        stop.signal.aborted ? stop.signal.reason : `the sandbox's thread failed: ${describeThrown(error)}`,
      );
    } finally {
      clearInterval(timer);
    }
    if ("value" in result) return result.value;
    throw "mistake" in result ? new UserError(result.mistake, { stack: "" }) : new LimitReached(result.limit);
  }

  /** Ends the threads. The tasks that are under way fail. */
  close(): Promise<void> {
    return this.pool.destroy();
  }

  /** The watchdog counts its own turns and not the clock, so that time spent suspended is held against nobody. */
  private watch(pulse: Int32Array, stop: AbortController): () => void {
    const { secondsACall, secondsInAll } = this.watchdog;
    let [last, stuck, running] = [0, 0, 0];
    return () => {
      const now = Atomics.load(pulse, 0);
      stuck = now === last && now % 2 !== 0 ? stuck + POLL_SECONDS : 0;
      running += now === 0 ? 0 : POLL_SECONDS;
      last = now;
      if (stuck >= secondsACall)
        stop.abort(`the watchdog stopped a call after ${secondsACall} seconds: is there an endless loop?`);
      if (running >= secondsInAll) stop.abort(`the watchdog stopped it after ${secondsInAll} seconds`);
    };
  }
}
