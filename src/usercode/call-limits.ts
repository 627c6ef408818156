// The time and memory that one call may take. Code that we compiled ticks as it runs, and so measures itself.
import { type Origin, UserError } from "../model/base/errors.ts";
import { grouped } from "../model/base/words.ts";
import { breakRule, inUserCode, renewCallLimits, supervision } from "./guard.ts";
import { hooks } from "./hooks.ts";

export const MAX_SECONDS = 5;
const TICKS_A_LOOK = 64;
const MILLISECONDS_A_MEASURE = 10;

/** In milliseconds. Taken now, since it is trapped while a user's function runs. */
export const now: () => number = performance.now.bind(performance);

/** What the platform can measure. A browser has only the clock. */
export const gauges = {
  processorSeconds: undefined as (() => number) | undefined,
  heapMegabytes: () => 0,
  collectGarbage: () => {},
  maxMegabytes: Infinity,
  checkInterrupt: () => {},
};

/** What a call has taken since this was made. */
export class CallMeter {
  seconds = 0;
  megabytes = 0;
  private clock = now();
  private processor = gauges.processorSeconds?.();
  private leastMegabytes = gauges.heapMegabytes();

  measure(): this {
    const [clock, processor, heap] = [now(), gauges.processorSeconds?.(), gauges.heapMegabytes()];
    // The processor's time may be that of all threads. Where it is unknown, a long gap is a computer that slept.
    const most = processor === undefined ? 1 : processor - (this.processor as number);
    this.seconds += Math.min((clock - this.clock) / 1000, most);
    [this.clock, this.processor] = [clock, processor];
    this.leastMegabytes = Math.min(this.leastMegabytes, heap);
    this.megabytes = heap - this.leastMegabytes;
    return this;
  }

  /** The error for a limit that the call has passed. `share` is how much of the memory limit counts as all of it. */
  excess(origin: Origin = {}, share = 1): UserError | undefined {
    const stopped = (why: string) => new UserError(why, { ...origin, wasStopped: true });
    if (this.seconds > MAX_SECONDS)
      return stopped(`it did not return within ${MAX_SECONDS} seconds. Does a loop never end?`);
    if (this.megabytes < gauges.maxMegabytes * share) return undefined;
    return stopped(
      `it took about ${grouped(gauges.maxMegabytes)} MB of memory without returning. Does a loop allocate for ever?`,
    );
  }
}

/** A file's top level has the limits of one call. */
export async function whileLoading<T>(load: () => Promise<T>): Promise<T> {
  renewCallLimits();
  supervision.loading++;
  try {
    return await load();
  } finally {
    supervision.loading--;
  }
}

/** The call that was running at the last look. Most end before a second look, and never read the clock. */
const watched = {
  ticks: TICKS_A_LOOK,
  serial: -1,
  measureAt: 0,
  meter: undefined as CallMeter | undefined,
  error: undefined as Error | undefined,
};

hooks.tick = () => {
  if (--watched.ticks < 0) look();
};

function look(): void {
  watched.ticks = TICKS_A_LOOK;
  if (!inUserCode() && supervision.loading === 0) return;
  if (watched.serial !== supervision.serial) {
    watched.serial = supervision.serial;
    watched.measureAt = 0;
    watched.meter = watched.error = undefined;
    return;
  }
  watched.error ??= reasonToStop();
  if (watched.error === undefined) {
    supervision.trial?.ticked(TICKS_A_LOOK);
    return;
  }
  // With no ticks left, a loop that catches the error gets it again.
  watched.ticks = 0;
  breakRule(watched.error);
}

function reasonToStop(): Error | undefined {
  const time = now();
  watched.measureAt ||= time + MILLISECONDS_A_MEASURE;
  if (time < watched.measureAt) return undefined;
  watched.measureAt = time + MILLISECONDS_A_MEASURE;
  try {
    gauges.checkInterrupt();
  } catch (interrupted) {
    return interrupted as Error;
  }
  watched.meter ??= new CallMeter();
  if (watched.meter.measure().excess() === undefined) return undefined;
  gauges.collectGarbage();
  // The margin keeps a call at the very edge from collecting at every look.
  return watched.meter.measure().excess({}, 0.8);
}
