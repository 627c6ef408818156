import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";

const KEY = "ringleader interrupt";

/** 1 after Ctrl-C or SIGTERM. It is shared with every thread that this one starts. */
export const interruptFlag =
  (getEnvironmentData(KEY) as Int32Array | undefined) ?? new Int32Array(new SharedArrayBuffer(4));
setEnvironmentData(KEY, interruptFlag);
