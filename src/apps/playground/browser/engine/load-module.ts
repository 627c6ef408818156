// Stands in for node/load-module.ts.
import { describeThrown, stackOf, UserError } from "../../../../model/base/errors.ts";
import type { Compiled } from "../../../../platform/load-module.ts";
import { provide } from "../../../../platform/provided.ts";
import { whileLoading } from "../../../../usercode/call-limits.ts";
import { setTraps } from "../../../../usercode/traps.ts";
import { locate, registerBundle } from "./locations.ts";

/** Runs the code afresh. */
export async function defaultExportOf(compiled: Compiled): Promise<unknown> {
  await Promise.all(compiled.packages.map(provide));
  const name = registerBundle(compiled);
  const source = encodeURIComponent(`${compiled.code}\n//# sourceURL=${name}`);
  const removeTraps = setTraps();
  try {
    // The name is in the URL too, for browsers that print stack traces without the sourceURL.
    return (await whileLoading(() => import(`data:text/javascript;charset=utf-8,${source}#${name}`))).default;
  } catch (thrown) {
    const cause = thrown instanceof UserError ? thrown.message : describeThrown(thrown);
    throw new UserError(`${locate({ stack: stackOf(thrown) }) ?? compiled.file}: ${cause}`, { stack: "" });
  } finally {
    removeTraps();
  }
}
