import { LimitReached } from "../../model/base/errors.ts";
import { counted } from "../../model/base/words.ts";
import { type Check, isAlmostSure } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import { undecidedAtCut, undecidedOutside } from "../properties/horizon.ts";
import { isViolation, type Obligation } from "../properties/obligation.ts";
import type { RunFinding, SearchResult } from "../properties/search-result.ts";
import type { Path } from "../systems/moves.ts";
import { Driver } from "./driver.ts";
import type { Route } from "./guide.ts";
import type { Schedule } from "./scheduler.ts";

/** How far a guided run goes on under its schedule, in the hope of an end or a loop. */
const STEPS_TO_END = 60;

/** Judges single runs, one after another. */
export class Sampler {
  last: Path | undefined;
  /** Once a run has failed to end the others may too, and they are given less time. */
  private sawEndlessRun = false;

  constructor(private readonly keepGoing: boolean) {}

  run(
    compiled: CompiledSpec,
    network: Topology,
    obligations: readonly Obligation[],
    schedule: Schedule,
    route?: Route,
  ): SearchResult {
    const unbroken = new Set(obligations.map(({ property }) => property));
    const stopsAt = (finding: RunFinding) => {
      if (finding.obligation && finding.kind !== "reached") unbroken.delete(finding.obligation.property);
      // With every property broken there is nothing more to find, and such a run may never end.
      return unbroken.size === 0 || (!this.keepGoing && isViolation(finding));
    };
    const model = route?.guide.modelOn(network, obligations);
    const driver = new Driver(compiled, network, obligations, stopsAt, model);
    const { run } = driver;
    const { horizon, system } = run.model;
    const patience = this.sawEndlessRun ? 1000 + 10 * (network.n + network.channelCount) : driver.patience;
    let ended = false;
    let limit: string | undefined;
    try {
      const maxSteps = Math.min(compiled.maxStates, horizon < Infinity ? horizon : patience);
      route?.guide.lead(driver, route, schedule, maxSteps);
      // Some guided runs go on towards their end, if a property can be judged there.
      const goesOn = schedule.seed % 4 === 0 && obligations.some(({ check }) => needsEnd(check));
      const more = goesOn ? STEPS_TO_END : 0;
      ended = driver.finish(schedule, route ? Math.min(maxSteps, run.steps + more) : maxSteps);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      limit = error.message;
    }
    const endless = !route && !ended && !driver.stopped && limit === undefined;
    this.sawEndlessRun ||= endless;
    this.last = driver.path;
    const leftWithin = ended && run.isOutside;
    const cut = ended && run.atHorizon && system.events(run.state).length > 0;
    const undecided = obligations.flatMap((obligation): RunFinding[] => {
      const { check } = obligation;
      if (isAlmostSure(check) && !run.owes(obligation)) return [];
      const message = leftWithin
        ? undecidedOutside(check)
        : cut
          ? undecidedAtCut(check, network, horizon)
          : endless && needsEnd(check) && `a run is still going after ${counted(run.steps, "step")}`;
      return message ? [{ kind: "unknown", obligation, message }] : [];
    });
    return {
      findings: [...driver.findings, ...undecided],
      states: run.moves.length,
      transitions: Math.max(0, run.steps),
      complete: ended,
      halted: !this.keepGoing && driver.findings.some(isViolation),
      limit,
      cut,
      leftWithin,
      mostSent: run.messages,
    };
  }
}

function needsEnd(check: Check): boolean {
  const isAboutForEver = check.kind === "terminates" || check.kind === "liveness";
  return isAboutForEver || (check.kind === "predicate" && check.when === "end");
}
