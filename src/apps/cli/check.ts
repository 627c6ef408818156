import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { SpecResult } from "../../check/results.ts";
import { UserError } from "../../model/base/errors.ts";
import { bundledNames, SPECS } from "../../platform/load-spec.ts";
import { type Highlights, overviewLines } from "../../report/overview-text.ts";
import { briefLines, resultLines } from "../../report/result-text.ts";
import { sweep } from "../commands/check.ts";
import type { ScopeFlags } from "./options.ts";
import { COLOURED, print, report } from "./output.ts";

export async function check(specs: readonly string[], flags: ScopeFlags): Promise<void> {
  if (flags.checkpoint !== undefined && specs.length !== 1)
    throw new UserError("--checkpoint needs exactly one spec");
  const names = specs.length > 0 ? specs : bundledNames();
  const results = await report(
    sweepEach(names, flags),
    flags.json,
    names.length > 1 ? briefLines : resultLines,
  );
  if (specs.length > 0 || flags.json) return;
  const highlights: Highlights = JSON.parse(readFileSync(join(SPECS, "highlights.json"), "utf8"));
  print(overviewLines(results, highlights, COLOURED));
}

/** After Ctrl-C the specs that are left are still reported, as inconclusive. */
async function* sweepEach(specs: readonly string[], flags: ScopeFlags): AsyncGenerator<SpecResult> {
  for (const spec of specs) yield sweep(spec, { ...flags, properties: flags.property }, process.stderr);
}
