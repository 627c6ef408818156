/** Where a user's mistake was made: a stack that passes through it, or else the function that made it. */
export interface Origin {
  readonly stack?: string;
  readonly userFunction?: unknown;
  /** Whether the call was stopped at a limit. The flag stays with the error when a place is added to it. */
  readonly wasStopped?: boolean;
}

/** Bad usage or input, or a broken rule of the model. The verdict is `error`. */
export class UserError extends Error {
  readonly origin: Origin;

  constructor(message: string, origin: Origin = {}) {
    super(message);
    this.origin = { stack: this.stack, ...origin };
  }
}

/** A call that was stopped has cost seconds, so code that tries calls speculatively should give up after one. */
export function wasStopped(error: unknown): boolean {
  return error instanceof UserError && error.origin.wasStopped === true;
}

/** A limit stopped the work. The verdict is `inconclusive`. */
export class LimitReached extends Error {}

/** The message of the limit that Ctrl-C sets. */
export const INTERRUPTED = "interrupted";

/** Ringleader has caught itself in a contradiction. No verdict may be given. */
export class InternalError extends Error {
  constructor(contradiction: string) {
    super(`internal error: ${contradiction}. This is a bug in Ringleader, so no verdict is given`);
  }
}

/** For calls that no verdict rests on. If one breaks a rule or meets a limit, the search that needs it will report that. */
export function unlessBroken<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof UserError || error instanceof LimitReached) return undefined;
    throw error;
  }
}

/** The result of some work, or nothing if it fails in any way. */
export function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Users can throw anything, not only an `Error`. */
export function describeThrown(thrown: unknown): string {
  try {
    return String(thrown);
  } catch {
    return "a value that cannot be printed";
  }
}

export function stackOf(thrown: unknown): string {
  return thrown instanceof Error ? (thrown.stack ?? "") : "";
}
