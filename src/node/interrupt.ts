// Ctrl-C or SIGTERM, for a command that reports what it has covered. A library call leaves the signals alone.
import { isInterrupted, raiseInterrupt } from "./interrupt-flag.ts";
import { watchSignals } from "./watchdog/supervisor.ts";

const controller = new AbortController();
export const interruptSignal: AbortSignal = controller.signal;

/** For a command whose own thread stays free to hear the signal. */
export function abortOnSignal(): AbortSignal {
  // Not `once`: npm passes on a signal that the terminal has already delivered.
  for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => controller.abort());
  return interruptSignal;
}

/** From now on, a signal makes the searches of every thread stop as they would at a limit. */
export function stopSearchesOnSignal(): void {
  abortOnSignal().addEventListener("abort", raiseInterrupt);
  watchSignals();
}

/** Call it after synchronous work, during which only the watchdog can hear a signal. */
export function noticeInterrupt(): void {
  if (isInterrupted()) controller.abort();
}
