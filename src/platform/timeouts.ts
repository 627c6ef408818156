// Stops an endless call in code that has no ticks, such as a spec that a test runner has loaded.
// A timeout of node:vm starts a thread and cannot be put off, so it can wrap neither every call nor a search of unknown
// length. The work gets a timeout as a whole. If that passes, the work starts again: with more time, or with a timeout
// of its own for the call that held it up. Calls are pure, so the same call comes at the same count.
import { url as debuggerUrl } from "node:inspector";
import { createContext, Script } from "node:vm";
import type { JobRunner } from "../check/jobs.ts";
import { LimitReached } from "../model/base/errors.ts";
import type { Spec } from "../model/spec.ts";
import { CallMeter, gauges, MAX_SECONDS, now } from "../usercode/call-limits.ts";
import { inUserCode, resetGuard, supervision, type Timer } from "../usercode/guard.ts";
import { MAY_BACKTRACK } from "../usercode/marks.ts";
import { specCodes } from "./spec-code.ts";

// All in milliseconds. The first stretch is short, since a loop that allocates can fill the heap in a second or two.
const FIRST_STRETCH = 300;
const GROWTH = 40;
/** The work is asked to stop this long before it is made to. A call that has run for as long is a suspect. */
const GRACE = 100;
/** A later attempt has too long a stretch to save the heap. So its first calls, where most loops are met, are timed singly. */
const FIRST_CALLS = 2000;
const LONGEST = 2 ** 31;

const TIMED_OUT = Symbol();
const RUN = new Script("work()");
let context: { work?: () => void } | undefined;

function within<T>(milliseconds: number, work: () => T): T | typeof TIMED_OUT {
  let outcome = (): T | typeof TIMED_OUT => TIMED_OUT;
  context ??= createContext();
  context.work = () => {
    try {
      const value = work();
      outcome = () => value;
    } catch (thrown) {
      outcome = () => {
        throw thrown;
      };
    }
  };
  try {
    RUN.runInContext(context, { timeout: Math.ceil(Math.min(milliseconds, LONGEST)) });
  } catch (error) {
    if (Object(error).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  }
  context.work = undefined;
  return outcome();
}

/** The work must make all that it changes, since it may be started again. */
export function timed<T>(spec: Spec, work: () => T): T {
  return new Timeouts(spec).run(work);
}

/** Only the job in hand is started again, with a new runner. */
export function timedRunner(spec: Spec, make: () => JobRunner): Pick<JobRunner, "run"> {
  const timeouts = new Timeouts(spec);
  let runner: JobRunner | undefined;
  return {
    run: (job) =>
      timeouts.run((isAgain) => {
        if (isAgain || !runner) runner = make();
        return runner.run(job);
      }),
  };
}

class Timeouts implements Timer {
  private readonly isNeeded: boolean;
  private stretch = FIRST_STRETCH;
  /** By their count in an attempt: the calls that get a timeout of their own. */
  private readonly suspects = new Map<number, number>();
  /** Those that have passed a limit. A later attempt waits only to see that the call at that count is still slow. */
  private readonly stopped = new Map<number, Error>();
  /** Whether a suspect has returned in the end. The next is then probably just as innocent. */
  private hasSlowCalls = false;
  /** In a later attempt, how many of the first calls are known to return. In the first, none is timed singly. */
  private returning = Infinity;
  private calls = 0;
  private callStartedAt = 0;
  private meter: CallMeter | undefined;
  private stopAt = Infinity;
  private mustRestart = false;

  constructor(spec: Spec) {
    const code = specCodes.get(spec);
    this.isNeeded = !code || Object.values(code).some((each) => each?.code.includes(MAY_BACKTRACK));
  }

  /** When `isAgain`, the work must use nothing that its last attempt made, since that may be half made. */
  run<T>(work: (isAgain: boolean) => T): T {
    // A timeout would also end a pause at a breakpoint.
    if (!this.isNeeded || supervision.timer || debuggerUrl()) return work(false);
    this.suspects.clear();
    this.stopped.clear();
    for (let isAgain = false; ; isAgain = true) {
      this.returning = isAgain ? this.calls - 1 : Infinity;
      [this.calls, this.mustRestart, supervision.timer] = [0, false, this];
      try {
        const result = work(isAgain);
        if (!this.mustRestart) return result;
      } catch (error) {
        if (!this.mustRestart) throw error;
      } finally {
        supervision.timer = undefined;
      }
    }
  }

  work<T>(work: () => T): T {
    this.poll();
    if (this.stopAt < Infinity) return work();
    const allowed = [...this.suspects.values()].reduce((sum, each) => sum + each, this.stretch);
    this.stopAt = now() + allowed;
    try {
      const result = within(allowed + 2 * GRACE, work);
      if (result !== TIMED_OUT) return result;
      const isSuspect = inUserCode() && now() - this.callStartedAt > GRACE;
      if (isSuspect && !this.suspects.has(this.calls)) this.suspects.set(this.calls, GRACE);
      if (!this.mustRestart && (!isSuspect || this.hasSlowCalls)) this.stretch *= GROWTH;
      resetGuard();
      return this.restart();
    } finally {
      this.stopAt = Infinity;
      this.meter = undefined;
    }
  }

  call<T>(call: () => T): T {
    this.callStartedAt = this.poll();
    const suspected = this.suspects.get(++this.calls);
    if (suspected === undefined && (this.calls <= this.returning || this.calls > FIRST_CALLS)) return call();
    const allowed = suspected ?? FIRST_STRETCH;
    // What the last attempt left behind would hide this one's growth.
    if (suspected) gauges.collectGarbage();
    this.meter = new CallMeter();
    try {
      const result = within(allowed, call);
      this.hasSlowCalls ||= result !== TIMED_OUT && allowed > FIRST_STRETCH;
      if (result !== TIMED_OUT) return result;
      const { seconds, megabytes } = this.meter.measure();
      // Nothing on the stack is the user's any more.
      const error = this.stopped.get(this.calls) ?? this.meter.excess({ stack: "" });
      if (error) {
        this.stopped.set(this.calls, error);
        this.suspects.set(this.calls, GRACE);
        throw error;
      }
      // A call that allocates gets more time in small steps. Any other gets enough to pass the limit at its present pace.
      const isAllocating = !suspected || megabytes > gauges.maxMegabytes / 20;
      this.suspects.set(
        this.calls,
        allowed * (isAllocating ? 1.4 : Math.min(8, (1.3 * MAX_SECONDS) / seconds)),
      );
      return this.restart();
    } finally {
      this.meter = undefined;
    }
  }

  renew(): void {
    this.callStartedAt = this.poll();
    this.meter &&= new CallMeter();
  }

  /** Ends the attempt once its time is up, at a place where the engine expects a limit. Returns the time. */
  poll(): number {
    const time = now();
    if (time < this.stopAt && !this.mustRestart) return time;
    if (!this.mustRestart) this.stretch *= GROWTH;
    return this.restart();
  }

  private restart(): never {
    this.mustRestart = true;
    throw new LimitReached("the work starts again");
  }
}
