// The watchdog's thread. Every check pays for its start, so it is CommonJS and loads the rest only for a long call.
const { parentPort, workerData }: typeof import("node:worker_threads") = require("node:worker_threads");

const LOOK_EVERY_MILLISECONDS = 25;
/** A further signal this long after the first ends the process. One sooner may be npm passing on the same one. */
const KILL_AFTER_MILLISECONDS = 2000;

const data: import("./protocol.ts").WatchdogData = workerData;
const { started, seen } = data.states;

const timer = setTimeout(async () => {
  if (Atomics.compareExchange(data.callState, 0, started, seen) >= seen) {
    const { stopIfOverLimit } = await import("./stop-call.ts");
    // Commands fail if the thread is interrupted meanwhile. If the call goes on, the next look tries again.
    await stopIfOverLimit(data).catch(() => {});
  }
  timer.refresh();
}, LOOK_EVERY_MILLISECONDS);

// Node gives signals only to the main thread's event loop, which a search blocks. Its own binding has no such rule.
parentPort?.once("message", () => {
  const { Signal } = require("internal/test/binding").internalBinding("signal_wrap");
  const { SIGINT, SIGTERM } = require("node:os").constants.signals;
  let firstAt: number | undefined;
  for (const signal of [SIGINT, SIGTERM]) {
    const handle = new Signal();
    handle.onsignal = () => {
      Atomics.store(data.interruptFlag, 0, 1);
      firstAt ??= Date.now();
      if (Date.now() - firstAt > KILL_AFTER_MILLISECONDS) process.kill(process.pid, "SIGKILL");
    };
    handle.start(signal);
  }
  Atomics.store(data.deaf, 0, 0);
  Atomics.notify(data.deaf, 0);
});
