import type { Debugger, Runtime } from "node:inspector";
import { setTimeout as sleep } from "node:timers/promises";
import type { Hooks, WatchdogData } from "./protocol.ts";
import { ThreadSession } from "./thread-session.ts";

/** Seconds of processor time. The long wait outlasts a slow built-in function, such as a sort. */
const SHORT_WAIT = 0.05;
const LONG_WAIT = 0.5;
const POLL_MILLISECONDS = 20;
const MAX_STEPS_OUT = 4;
const TERMINATE = { terminateOnResume: true };
const HOLD_UP = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100)";

type Frame = Debugger.CallFrame & { readonly canBeRestarted?: boolean };

interface Pause {
  readonly top: Frame;
  /** The outermost frame of `guarded`. */
  readonly guard: Frame | undefined;
  /** False if the thread had to be broken into. */
  readonly atStatement: boolean;
}

/** Has the watched thread measure its running call, and ends the call if it is past a limit. */
export async function stopIfOverLimit(data: WatchdogData): Promise<void> {
  const session = await ThreadSession.open(data.threadId);
  try {
    const thread = new WatchedThread(session, data);
    if (await thread.ask("isOverLimit")) await thread.stopCall();
  } finally {
    // This also resumes the thread. Left open, the session would have Node wait for it at exit.
    await session.close();
  }
}

class WatchedThread {
  constructor(
    private readonly session: ThreadSession,
    private readonly data: WatchdogData,
  ) {}

  async ask<Name extends keyof Hooks>(hook: Name): Promise<ReturnType<Hooks[Name]>> {
    const expression = `${this.data.hooks}.${hook}()`;
    const reply = await this.session.post("Runtime.evaluate", { expression, disableBreaks: true });
    return (reply as Runtime.EvaluateReturnType).result.value;
  }

  /** Restarts the call's `guarded`, which then throws. Failing that, it terminates the work in hand. */
  async stopCall(): Promise<void> {
    await this.session.post("Debugger.enable");
    const pause = await this.pauseForRestart();
    if (!(await this.ask("prepareToStop"))) return;
    if (pause.guard?.canBeRestarted) await this.restart(pause.guard, pause.atStatement);
    else await this.session.post("Debugger.resume", TERMINATE);
  }

  /** V8 aborts on a restart from optimized code, where a pause may well land. A step leaves such code. */
  private async pauseForRestart(): Promise<Pause> {
    let pause = await this.runToPause(() => this.session.post("Debugger.pause"));
    if (pause.guard?.canBeRestarted) {
      // A step alone would never end in a loop of one statement.
      await this.breakThroughout(pause.top);
      return this.runToPause(() => this.session.post("Debugger.stepInto"), LONG_WAIT);
    }
    // V8 restarts no frame that has a generator or an async function above it, but the loop may be outside that.
    for (let steps = 0; steps < MAX_STEPS_OUT && pause.guard?.canBeRestarted === false; steps++) {
      const next = await this.runToPause(() => this.session.post("Debugger.stepOut"));
      if (!next.atStatement) return pause;
      pause = next;
    }
    return pause;
  }

  private async breakThroughout({ functionLocation: start }: Frame): Promise<void> {
    const { session } = this;
    const reply = await session.post("Debugger.getPossibleBreakpoints", { start, restrictToFunction: true });
    const { locations } = reply as Debugger.GetPossibleBreakpointsReturnType;
    await Promise.allSettled(
      locations.map((location) => session.post("Debugger.setBreakpoint", { location })),
    );
  }

  private async restart({ callFrameId }: Frame, atStatement: boolean): Promise<void> {
    const { session } = this;
    const restart = () => session.post("Debugger.restartFrame", { callFrameId, mode: "StepInto" });
    // A restart waits for the next statement, and `for (;;);` has none. A termination carries it out too, if both
    // are asked for in one pause. So the thread is held up while the two commands reach it.
    const restartByTermination = () =>
      Promise.allSettled([
        session.post("Runtime.evaluate", { expression: HOLD_UP, disableBreaks: true }),
        restart(),
        session.post("Debugger.resume", TERMINATE),
      ]);
    for (;;) {
      const { top, guard } = await this.runToPause(atStatement ? restart : restartByTermination, LONG_WAIT);
      if (guard === undefined || guard === top) return;
    }
  }

  /** Breaks in if the thread has not paused by itself after so many seconds of processor time. */
  private async runToPause(command: () => Promise<unknown>, seconds = SHORT_WAIT): Promise<Pause> {
    const paused = this.session.next("Debugger.paused") as Promise<{ callFrames: Frame[] }>;
    await command();
    let since: number | undefined;
    for (let atStatement = true; ; ) {
      const frames = (await Promise.race([paused, sleep(POLL_MILLISECONDS)]))?.callFrames;
      if (frames) {
        const guard = frames.findLast(({ functionName }) => functionName === this.data.guard);
        return { top: frames[0], guard, atStatement };
      }
      const now = await this.ask("processorSeconds");
      since ??= now;
      atStatement = now - since < seconds;
      if (!atStatement) await this.session.post("Debugger.pause");
    }
  }
}
