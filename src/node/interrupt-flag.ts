import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";
import { INTERRUPTED, LimitReached } from "../base/errors.ts";

const KEY = "ringleader interrupt";

/** Shared with every thread that this one starts. Searches poll it, since they never return to the event loop. */
export const interruptFlag =
  (getEnvironmentData(KEY) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));
setEnvironmentData(KEY, interruptFlag);

export function raiseInterrupt(): void {
  Atomics.store(interruptFlag, 0, 1);
}

export function isInterrupted(): boolean {
  return Atomics.load(interruptFlag, 0) === 1;
}

export function checkInterrupt(): void {
  if (isInterrupted()) throw new LimitReached(INTERRUPTED);
}
