import { LimitReached } from "../base/errors.ts";
import { counted } from "../base/words.ts";
import type { Topology } from "../network/network.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";
import { undecidedAtCut } from "../properties/horizon.ts";
import type { Findings, Note } from "../properties/notes.ts";
import { isReachabilityGoal, type Obligation } from "../properties/obligation.ts";
import type { Path } from "../semantics/moves.ts";
import { Driver, type Hit } from "./driver.ts";
import type { Schedule } from "./scheduler.ts";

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
  ): Findings {
    const isViolation = ({ obligation, mistake }: Hit) =>
      obligation !== undefined &&
      !mistake &&
      !isReachabilityGoal(obligation) &&
      !obligation.property.expectedFalse;
    const unbroken = new Set(obligations.map(({ property }) => property));
    const driver = new Driver(compiled, network, obligations, (hit) => {
      if (hit.obligation && !isReachabilityGoal(hit.obligation)) unbroken.delete(hit.obligation.property);
      // With every property broken there is nothing more to find, and such a run may never end.
      return unbroken.size === 0 || (!this.keepGoing && isViolation(hit));
    });
    const { run } = driver;
    const { horizon, system } = run.model;
    const patience = this.sawEndlessRun ? 1000 + 10 * (network.n + network.channelCount) : driver.patience;
    let ended = false;
    let limit: string | undefined;
    try {
      ended = driver.finish(schedule, Math.min(compiled.maxStates, horizon < Infinity ? horizon : patience));
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      limit = error.message;
    }
    const endless = !ended && !driver.stopped && limit === undefined;
    this.sawEndlessRun ||= endless;
    this.last = driver.path;
    const cut = ended && run.atHorizon && system.events(run.state).length > 0;
    const doubts = obligations.flatMap((obligation): Note[] => {
      const { check } = obligation;
      const isAboutForEver = check.kind === "terminates" || check.kind === "liveness";
      const needsEnd = isAboutForEver || (check.kind === "predicate" && check.when === "end");
      const reason = cut
        ? undecidedAtCut(check, network, horizon)
        : endless && needsEnd && `a run is still going after ${counted(run.steps, "step")}`;
      return reason ? [{ kind: "doubt", obligation, reason }] : [];
    });
    return {
      notes: [...driver.hits.map(noteOn), ...doubts],
      states: run.moves.length,
      transitions: Math.max(0, run.steps),
      complete: ended,
      halted: !this.keepGoing && driver.hits.some((hit) => hit.thrown || isViolation(hit)),
      limit,
      cut,
      mostSent: run.messages,
    };
  }
}

function noteOn({ obligation, mistake, path }: Hit): Note {
  if (obligation && mistake) return { kind: "mistake", obligation, mistake };
  if (obligation && isReachabilityGoal(obligation)) return { kind: "reached", obligation };
  return { kind: "failure", obligation, path, shortest: false };
}
