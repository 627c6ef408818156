import { LimitReached } from "../../model/base/errors.ts";
import type { Topology } from "../../model/network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import { isViolation, type Obligation } from "../properties/obligation.ts";
import type { RunFinding } from "../properties/search-result.ts";
import { Driver } from "./driver.ts";
import { SCHEDULE_KINDS } from "./scheduler.ts";

/** A run is given up after this share of the steps, so that an endless one leaves some for the others. */
const LONGEST_SHARE = 0.5;

/** Seeded random runs on one network, of about so many steps in all. It gives the first failure of each obligation. */
export function probe(
  compiled: CompiledSpec,
  network: Topology,
  obligations: readonly Obligation[],
  steps: number,
): RunFinding[] {
  const failures = new Map<Obligation | undefined, RunFinding>();
  try {
    for (let [left, run] = [steps, 0]; left > 0 && ![...failures.values()].some(isViolation); run++) {
      const open = obligations.filter((each) => !failures.has(each));
      const driver = new Driver(compiled, network, open, isViolation);
      driver.finish(
        { kind: SCHEDULE_KINDS[run % SCHEDULE_KINDS.length], seed: Math.floor(steps) + run },
        steps * LONGEST_SHARE,
      );
      left -= 1 + driver.work;
      for (const finding of driver.findings)
        if (finding.kind === "failed") failures.set(finding.obligation, { ...finding, isSampled: true });
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
  }
  return [...failures.values()];
}
