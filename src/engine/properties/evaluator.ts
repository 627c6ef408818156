import type { PredicateCheck } from "../../model/check.ts";
import { type BaseSystem, type Nodes, nodesOf } from "../systems/automaton-system.ts";
import type { LocalState, LocalStep } from "../systems/local-state.ts";
import type { PackedState } from "../systems/system.ts";
import { LearnedAnswers } from "./learned-answers.ts";
import type { Monitor } from "./monitor.ts";
import { NetworkAnswers } from "./network-answers.ts";
import { NodeAnswers } from "./node-answers.ts";
import { type Finding, failure, type Obligation, PropertyError, type Violation } from "./obligation.ts";
import { errored, type Outcome } from "./outcome.ts";
import { Read } from "./tracked-view.ts";

type PredicateObligation = Obligation<PredicateCheck>;

/** What a search shows its states and steps to. */
export type Observer = Omit<Evaluator, "nodeAnswers" | "knows"> & Partial<Pick<Evaluator, "knows">>;

/**
 * Puts obligations to the states and steps that a search or a single run shows it. It works from the difference
 * to the state that it saw last, and asks an obligation again only if something that it reads has changed.
 */
export class Evaluator {
  /** What has been found and not yet collected. The caller empties this list. */
  readonly findings: Finding<Violation>[] = [];
  readonly nodeAnswers = new NodeAnswers();
  private readonly networkAnswers = new NetworkAnswers();
  private system!: BaseSystem;
  private nodes: Nodes | undefined;
  private inRounds = false;
  private monitors: readonly Monitor[] = [];
  private ofNetwork: PredicateObligation[] = [];
  private ofNodes: PredicateObligation[] = [];
  private ofEnds: PredicateObligation[] = [];
  private ofSteps: PredicateObligation[] = [];
  private ofNodeSteps: PredicateObligation[] = [];
  // The state seen last.
  private ids: number[] = [];
  private outputs: number[] = [];
  private round = 0;
  /** Whether no state has been shown yet. */
  private fresh = true;

  get watchesSteps(): boolean {
    return this.ofSteps.length > 0;
  }

  get watchesNodeSteps(): boolean {
    return this.ofNodeSteps.length > 0;
  }

  open(
    system: BaseSystem,
    obligations: readonly Obligation[],
    monitors: readonly Monitor[],
    revisits: boolean,
  ): void {
    this.system = system;
    this.nodes = system.nodes;
    this.inRounds = system.lockstep;
    this.monitors = monitors;
    this.nodeAnswers.open(system);
    this.networkAnswers.open(system, revisits);
    [this.ofNetwork, this.ofNodes, this.ofEnds, this.ofSteps, this.ofNodeSteps] = [[], [], [], [], []];
    for (const obligation of obligations) {
      obligation.reads = 0;
      if (obligation.holders.size > 0) obligation.holders.clear();
      if (obligation.check.kind !== "predicate") continue;
      this.listFor(obligation.check).push(obligation as PredicateObligation);
      obligation.learned = LearnedAnswers.of(obligation.check.predicate, system);
    }
    if (this.findings.length > 0) this.findings.length = 0;
    this.round = 0;
    this.fresh = true;
  }

  /** `mover`, if given, is the only node that can differ from the state seen last. */
  state(state: Int32Array, round: number, mover?: number): void {
    const newRound = this.inRounds && round !== this.round;
    if (newRound) this.nodeAnswers.enterRound(round);
    this.round = round;
    let changed: number = Read.channels | (newRound ? Read.round : 0);
    if (this.nodes !== undefined) {
      const everyone = this.fresh || newRound;
      const { ids } = this;
      const end = mover === undefined ? this.nodes.processes.length : mover + 1;
      for (let node = mover ?? 0; node < end; node++) {
        if (everyone || state[node] !== ids[node])
          changed |= this.nodeState(node, this.nodes.local(state, node));
      }
      for (const obligation of this.ofNodes) if (obligation.isAtMostOne) this.countHolders(obligation);
    }
    this.wholeState(state, changed);
    this.fresh = false;
  }

  /** Whether a machine's state need not be shown, since what has been learned says that nothing would be found. */
  knows(packed: PackedState): boolean {
    const { ofNetwork } = this;
    for (let i = 0; i < ofNetwork.length; i++) {
      const { learned, check } = ofNetwork[i];
      if (learned?.answers.findPacked(packed) !== (check.when !== "sometime")) return false;
    }
    return this.monitors.length === 0;
  }

  /** A quicker `state`, for one that differs only in its channels from a state that has been shown. */
  stateWithSameNodes(state: Int32Array): void {
    this.wholeState(state, Read.channels);
  }

  /** Says that a run ends in the state that was shown last. If `isCut`, it would go on, but the horizon stops it. */
  end(state: Int32Array, isCut = false): void {
    for (const obligation of this.ofEnds) {
      if (isCut && obligation.check.ignoresCuts) continue;
      if (obligation.check.over === "network") this.evaluateOnNetwork(obligation, state);
      else this.attempt(obligation, () => this.failingNodes(obligation, state));
    }
    for (const monitor of this.monitors) {
      this.attempt(monitor.obligation, () => monitor.violationAfterEnd?.(state, this.round));
    }
  }

  /** Shows a transition out of the state that was shown last. */
  step(before: Int32Array, after: Int32Array): void {
    for (const obligation of this.ofSteps) this.evaluateOnNetwork(obligation, before, after);
  }

  /** Shows one node's part in such a transition. */
  took(node: number, step: LocalStep): void {
    for (const obligation of this.ofNodeSteps) {
      try {
        if (!this.nodeAnswers.ofStep(obligation, node, step))
          this.settle(failure(obligation, { nodes: [node] }));
      } catch (error) {
        this.settleWithError(obligation, error);
      }
    }
  }

  private wholeState(state: Int32Array, changed: number): void {
    const { ofNetwork, monitors } = this;
    for (let i = 0; i < ofNetwork.length; i++) {
      if (this.fresh || ofNetwork[i].reads & changed) this.evaluateOnNetwork(ofNetwork[i], state);
    }
    for (let i = 0; i < monitors.length; i++)
      this.settleIf(monitors[i].obligation, monitors[i].violationIn(state));
  }

  private listFor({ when, over }: PredicateCheck): PredicateObligation[] {
    if (when === "end") return this.ofEnds;
    if (when === "step") return over === "network" ? this.ofSteps : this.ofNodeSteps;
    return over === "network" ? this.ofNetwork : this.ofNodes;
  }

  /** Judges one node's new state, and returns what has changed as `Read` bits. */
  private nodeState(node: number, local: LocalState): number {
    const changed = Read.states | (local.output === this.outputs[node] ? 0 : Read.outputs);
    this.ids[node] = local.id;
    this.outputs[node] = local.output;
    for (const obligation of this.ofNodes) {
      try {
        const answer = this.nodeAnswers.ofState(obligation, node, local);
        if (obligation.isAtMostOne) this.noteHolder(obligation, node, answer);
        else if (!answer) this.settle(failure(obligation, { nodes: [node] }));
      } catch (error) {
        this.settleWithError(obligation, error);
      }
    }
    return changed;
  }

  private noteHolder(obligation: Obligation, node: number, holds: boolean): void {
    if (holds) obligation.holders.add(node);
    else if (obligation.holders.size > 0) obligation.holders.delete(node);
  }

  private countHolders(obligation: Obligation): void {
    const nodes = obligation.holders;
    if (nodes.size > 1) this.settle(failure(obligation, { nodes: [...nodes].sort((a, b) => a - b) }));
  }

  private failingNodes(obligation: PredicateObligation, state: Int32Array): Outcome<Violation> | undefined {
    const system = nodesOf(this.system);
    const nodes: number[] = [];
    for (let node = 0; node < system.processes.length; node++) {
      if (!this.nodeAnswers.ofState(obligation, node, system.local(state, node))) nodes.push(node);
    }
    return nodes.length > 0 ? { kind: "failed", evidence: { nodes } } : undefined;
  }

  private evaluateOnNetwork(obligation: PredicateObligation, state: Int32Array, next?: Int32Array): void {
    try {
      const sought = obligation.check.when === "sometime";
      if (this.networkAnswers.newlyGives(sought, obligation, this.round, state, next))
        this.settle(sought ? { kind: "reached", obligation } : failure(obligation, { nodes: [] }));
    } catch (error) {
      this.settleWithError(obligation, error);
    }
  }

  private attempt(obligation: Obligation, find: () => Outcome<Violation> | undefined): void {
    try {
      this.settleIf(obligation, find());
    } catch (error) {
      this.settleWithError(obligation, error);
    }
  }

  private settleWithError(obligation: Obligation, error: unknown): void {
    if (!(error instanceof PropertyError)) throw error;
    this.settle({ ...errored(error), obligation });
  }

  private settleIf(obligation: Obligation, outcome: Outcome<Violation> | undefined): void {
    if (outcome) this.settle({ ...outcome, obligation });
  }

  /** The lists are replaced, not edited, since a loop may be going through one. */
  private settle(finding: Finding<Violation>): void {
    this.findings.push(finding);
    for (const list of ["ofNetwork", "ofNodes", "ofEnds", "ofSteps", "ofNodeSteps"] as const) {
      this[list] = this[list].filter((obligation) => obligation !== finding.obligation);
    }
    this.monitors = this.monitors.filter(({ obligation }) => obligation !== finding.obligation);
  }
}
