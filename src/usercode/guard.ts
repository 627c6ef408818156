// Every call into a user's code goes through here, so that the engine knows when such code is running.

let depth = 0;
let pending: Error | undefined;

/** What limits the time of calls reads and sets these: see `call-limits.ts`. */
export const supervision = {
  /** Changes whenever a fresh allowance of time and memory begins. */
  serial: 0,
  /** How many files are running their top level. */
  loading: 0,
  /** Set while calls are made on made-up states. What they log is dropped, and it is told of their ticks. */
  trial: undefined as { ticked(ticks: number): void } | undefined,
  /** For code that has no ticks. */
  timer: undefined as Timer | undefined,
};

export interface Timer {
  /** Wraps a stretch of the engine's work. */
  work<T>(work: () => T): T;
  /** Wraps an outermost call. */
  call<T>(call: () => T): T;
  renew(): void;
  poll(): void;
}

export function inUserCode(): boolean {
  return depth > 0;
}

/** Stops the user's function. The error is raised again afterwards, in case they catch it. */
export function breakRule(error: Error): never {
  // An implementation under test also has a `node`, and its mistakes must not be laid on the next handler.
  if (depth > 0) pending ??= error;
  throw error;
}

/** Calls a user's function. It must run inside `withTraps`. */
export function guarded<T>(
  call: (...args: unknown[]) => T,
  first?: unknown,
  second?: unknown,
  third?: unknown,
): T {
  const outer = depth++;
  let result: T;
  try {
    if (outer === 0) supervision.serial = (supervision.serial + 1) & 0xfffffff;
    result =
      outer === 0 && supervision.timer
        ? supervision.timer.call(call.bind(undefined, first, second, third))
        : call(first, second, third);
    // The caller refuses a promise. Its failure must not be reported again, as a crash.
    if (typeof result === "object" && result instanceof Promise) result.catch(() => {});
  } finally {
    depth = outer;
    if (pending !== undefined) raisePending(pending);
  }
  return result;
}

function raisePending(error: Error): never {
  pending = undefined;
  throw error;
}

/** For after a timeout, which skips every `finally`. */
export function resetGuard(): void {
  depth = 0;
  pending = undefined;
  supervision.trial = undefined;
}

/** Gives the running call a fresh allowance, so that it is not charged for our own work. The caller must bound how often. */
export function renewCallLimits(): void {
  supervision.serial = (supervision.serial + 1) & 0xfffffff;
  supervision.timer?.renew();
}
