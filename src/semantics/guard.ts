// Every call into a user's code goes through here, so that the engine knows when such code is running.

let depth = 0;
let breach: Error | undefined;

export function inUserCode(): boolean {
  return depth > 0;
}

/** Stops the user's function. The error is raised again afterwards, in case they catch it. */
export function breakRule(error: Error): never {
  breach ??= error;
  throw error;
}

/** Calls a user's function. It must run inside `withTraps`. */
export function guarded<T>(
  call: (...args: unknown[]) => T,
  first?: unknown,
  second?: unknown,
  third?: unknown,
): T {
  depth++;
  let result: T;
  try {
    result = call(first, second, third);
    // The caller refuses a promise. Its failure must not be reported again, as a crash.
    if (typeof result === "object" && result instanceof Promise) result.catch(() => {});
  } finally {
    depth--;
    if (breach !== undefined) raiseBreach(breach);
  }
  return result;
}

function raiseBreach(error: Error): never {
  breach = undefined;
  throw error;
}

/** For after an interrupt, which skips every `finally`. */
export function resetGuard(): void {
  depth = 0;
  breach = undefined;
}
