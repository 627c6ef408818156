import { randomInt } from "node:crypto";
import { type FuzzOptions, sample } from "../commands/fuzz.ts";
import type { ScopeFlags } from "./options.ts";
import { report } from "./output.ts";

export async function fuzz(spec: string, flags: ScopeFlags & FuzzOptions): Promise<void> {
  const { seed = randomInt(2 ** 31) } = flags;
  // Said first, in case the run never gets as far as its report.
  if (flags.seed === undefined) console.error(`seed ${seed}`);
  const result = await sample(spec, { ...flags, seed, properties: flags.property }, process.stderr);
  await report([result], flags.json);
}
