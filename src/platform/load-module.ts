import { once } from "node:events";
import { dirname } from "node:path";
import { describeThrown, INTERRUPTED, LimitReached, stackOf, UserError } from "../model/base/errors.ts";
import { withBuiltIns } from "../usercode/built-ins.ts";
import { whileLoading } from "../usercode/call-limits.ts";
import { setTraps } from "../usercode/traps.ts";
import { importUrl } from "./import-url.ts";
import { interruptSignal } from "./interrupt.ts";
import "./memory-budget.ts";
import { provide } from "./provided.ts";
import { displayPath, locate, registerBundle } from "./source-locations.ts";

/** A file, bundled with what it imports. */
export interface Compiled {
  readonly file: string;
  readonly code: string;
  readonly map: string;
  /** The provided packages that it needs. */
  readonly packages: readonly string[];
}

/** Runs the code afresh. */
export async function defaultExportOf({ file, code, map, packages }: Compiled): Promise<unknown> {
  await Promise.all(packages.map(provide));
  const name = registerBundle(code, map, dirname(file));
  const removeTraps = setTraps();
  try {
    // The name is in the URL too, for test runners that print stack traces without the sourceURL.
    const source = Buffer.from(`${code}\n//# sourceURL=${name}`).toString("base64");
    const load = () => evaluate(`data:text/javascript;base64,${source}#${name}`);
    return (await withBuiltIns((builtIn) => code.includes(builtIn), load)).default;
  } catch (thrown) {
    if (thrown instanceof LimitReached) throw thrown;
    const cause = thrown instanceof UserError ? thrown.message : describeThrown(thrown);
    throw new UserError(`${locate({ stack: stackOf(thrown) }) ?? displayPath(file)}: ${cause}`);
  } finally {
    removeTraps();
  }
}

async function evaluate(url: string): Promise<{ default?: unknown }> {
  const finished = new AbortController();
  const { signal } = finished;
  const stuck = once(process, "beforeExit", { signal }).then(() => {
    throw new UserError("it never finished loading: it awaits something that never happens");
  });
  const interrupted = once(interruptSignal, "abort", { signal }).then(() => {
    throw new LimitReached(INTERRUPTED);
  });
  try {
    return await Promise.race([whileLoading(() => importUrl(url)), stuck, interrupted]);
  } finally {
    finished.abort();
  }
}
