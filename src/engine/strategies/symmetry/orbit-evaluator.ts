import type { PredicateCheck } from "../../../model/check.ts";
import { needsMonitor } from "../../../model/check.ts";
import type { Topology } from "../../../model/network/network.ts";
import type { Evaluator, Observer } from "../../properties/evaluator.ts";
import type { Monitor } from "../../properties/monitor.ts";
import type { Finding, Violation } from "../../properties/obligation.ts";
import { type Obligation, PropertyError } from "../../properties/obligation.ts";
import { Read } from "../../properties/tracked-view.ts";
import type { BaseSystem } from "../../systems/automaton-system.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";
import { OrbitViews } from "./orbit-views.ts";
import type { Orbits } from "./orbits.ts";

/** Whether the obligation can be decided on one state of each orbit. */
export function suitsSymmetry({ check }: Obligation, { wiring }: Topology): boolean {
  // On an unreliable network it must match sends with receipts, which a loop through representatives does not keep apart.
  if (check.kind === "terminates") return !wiring.environment?.unreliable;
  if (check.kind !== "predicate") return check.kind !== "liveness" && !needsMonitor(check);
  // A step that a crash cuts short has no image of its own.
  return check.when !== "step" || (check.over === "everyNode" && !wiring.environment?.crashes);
}

/** Evaluates obligations on whole orbits, so that predicates need not be symmetric. */
export class OrbitEvaluator implements Observer {
  readonly watchesSteps = false;
  private inStates!: OrbitViews;
  private inEnds!: OrbitViews;
  private ofNetwork: readonly Obligation[] = [];
  private ofEnds: readonly Obligation[] = [];
  private readonly shownSteps = new Set<LocalStep>();

  constructor(
    private readonly inner: Evaluator,
    private readonly orbits: Orbits,
  ) {}

  get findings(): Finding<Violation>[] {
    return this.inner.findings;
  }

  get watchesNodeSteps(): boolean {
    return this.inner.watchesNodeSteps;
  }

  open(
    system: BaseSystem,
    obligations: readonly Obligation[],
    monitors: readonly Monitor[],
    revisits: boolean,
  ): void {
    this.inner.open(system, obligations, monitors, revisits);
    const predicates = obligations.filter(
      (each): each is Obligation<PredicateCheck> => each.check.kind === "predicate",
    );
    const counted = predicates.filter(({ check }) => check.over === "atMostOne");
    this.ofNetwork = predicates.filter(({ check }) => check.over === "network" && check.when !== "end");
    this.ofEnds = predicates.filter(({ check }) => check.when === "end");
    this.inStates = new OrbitViews(system, this.orbits, (node, local) =>
      counted.map((each) => this.answerAt(each, node, local)).join(""),
    );
    this.inEnds = new OrbitViews(system, this.orbits);
    this.shownSteps.clear();
  }

  state(state: Int32Array, round: number): void {
    this.inStates.show(
      state,
      () => readsOf(this.ofNetwork),
      (image) => this.inner.state(image, round),
    );
  }

  stateWithSameNodes(state: Int32Array): void {
    this.state(state, 0);
  }

  end(state: Int32Array): void {
    if (this.ofEnds.length > 0)
      this.inEnds.show(
        state,
        () => readsOf(this.ofEnds) | Read.states,
        (image) => this.inner.end(image),
      );
  }

  step(): void {}

  took(node: number, step: LocalStep): void {
    if (this.shownSteps.has(step) || step.before === undefined) return;
    for (const [image, at] of this.orbits.stepsLike(node, step)) {
      this.shownSteps.add(image);
      this.inner.took(at, image);
    }
  }

  private answerAt(obligation: Obligation<PredicateCheck>, node: number, local: LocalState): string {
    try {
      return this.inner.nodeAnswers.ofState(obligation, node, local) ? "+" : "-";
    } catch (error) {
      // The evaluator meets it too, and reports it.
      if (error instanceof PropertyError) return "!";
      throw error;
    }
  }
}

function readsOf(obligations: readonly Obligation[]): number {
  let reads = 0;
  for (const obligation of obligations) reads |= obligation.reads;
  return reads;
}
