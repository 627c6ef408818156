// Ctrl-C or SIGTERM, for a command that reports what it has covered. A library call leaves the signals alone.
import { INTERRUPTED, LimitReached } from "../model/base/errors.ts";
import { supervision } from "../usercode/guard.ts";
import { interruptFlag } from "./interrupt-flag.ts";

const controller = new AbortController();
export const interruptSignal: AbortSignal = controller.signal;

/** Listens for the signal in this thread, which suits only a command that does not block it. */
export function abortOnSignal(): AbortSignal {
  // `once` would not do, since npm passes on a signal that the terminal has already delivered.
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => controller.abort());
  return interruptSignal;
}

/** Searches poll this, since they never return to the event loop. */
export function checkInterrupt(): void {
  if (Atomics.load(interruptFlag, 0) === 1) throw new LimitReached(INTERRUPTED);
  supervision.timer?.poll();
}

/** Passes the flag on to work that waits. */
export function noticeInterrupt(): void {
  if (Atomics.load(interruptFlag, 0) === 1) controller.abort();
}
