import type { LivenessCheck } from "../../model/check.ts";
import { ask, type Obligation } from "../properties/obligation.ts";
import { NO_ROUND, TrackedView } from "../properties/tracked-view.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { Played } from "../systems/moves.ts";
import { START } from "../systems/system.ts";
import { LoopFinder } from "./loop-finder.ts";

const tracked = new TrackedView();

/** Follows one run for one liveness property. It can see a run break the property, and never that all keep it. */
export class LivenessWatch {
  private readonly loops: LoopFinder;
  /** Whether the property would be broken if the run stopped here. */
  owed = false;
  private lastFalse = -1;

  constructor(
    readonly obligation: Obligation<LivenessCheck>,
    private readonly system: BaseSystem,
  ) {
    this.loops = new LoopFinder(system, true);
  }

  /** The step from which the run has gone round a fair loop that breaks the property, if it now has. */
  after(played: Played, step: number): number | undefined {
    const { state } = played.effect;
    const { form, predicate, trigger } = this.obligation.check;
    tracked.system = this.system;
    const holds = ask(predicate, tracked.onNetwork(state, NO_ROUND));
    const asks =
      form === "eventually" || form === "almostSurely"
        ? played.move.event === START
        : trigger
          ? ask(trigger, tracked.onNetwork(state, NO_ROUND))
          : true;
    this.obligation.triggered ||= asks;
    this.owed = !holds && (this.owed || asks);
    if (!holds) this.lastFalse = step;
    // One loop says nothing of what else could have happened, so only a run that stops can break these.
    if (form === "alwaysReachable" || form === "almostSurely") return undefined;
    const mayPassThrough = form === "eventuallyAlways" || this.owed;
    const earlier = this.loops.visit(played, step);
    if (!mayPassThrough) this.loops.forget();
    if (earlier === undefined || !mayPassThrough || this.lastFalse <= earlier) return undefined;
    return earlier;
  }
}
