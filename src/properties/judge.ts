import type { PredicateCheck } from "../model/check.ts";
import type { BaseSystem, Nodes } from "../semantics/automaton-system.ts";
import type { LocalState, LocalStep } from "../semantics/local-state.ts";
import { Read } from "./lens.ts";
import type { Monitor } from "./monitor.ts";
import { NetworkAnswers } from "./network-answers.ts";
import { NodeAnswers } from "./node-answers.ts";
import { type Breach, type Finding, PropertyMistake, type Question } from "./question.ts";

type Asked = Question<PredicateCheck>;

const NOBODY: Breach = { nodes: [] };

/**
 * Puts questions to the states and steps that a search or a single run shows it. It works from the difference
 * to the state that it saw last, and asks a question again only if something that it reads has changed.
 */
export class Judge {
  /** The caller takes these away as they come. */
  readonly findings: Finding[] = [];
  readonly nodeAnswers = new NodeAnswers();
  private readonly networkAnswers = new NetworkAnswers();
  private nodes: Nodes | undefined;
  private inRounds = false;
  private monitors: readonly Monitor[] = [];
  private ofNetwork: Asked[] = [];
  private ofNodes: Asked[] = [];
  private ofEnds: Asked[] = [];
  private ofSteps: Asked[] = [];
  private ofNodeSteps: Asked[] = [];
  // The state seen last.
  private ids: number[] = [];
  private outputs: number[] = [];
  private round = 0;
  private fresh = true;

  get watchesSteps(): boolean {
    return this.ofSteps.length > 0;
  }

  get watchesNodeSteps(): boolean {
    return this.ofNodeSteps.length > 0;
  }

  open(
    system: BaseSystem,
    questions: readonly Question[],
    monitors: readonly Monitor[],
    revisits: boolean,
  ): void {
    this.nodes = system.nodes;
    this.inRounds = system.lockstep;
    this.monitors = monitors;
    this.nodeAnswers.open(system);
    this.networkAnswers.open(system, revisits);
    [this.ofNetwork, this.ofNodes, this.ofEnds, this.ofSteps, this.ofNodeSteps] = [[], [], [], [], []];
    for (const question of questions) {
      question.reads = 0;
      if (question.holders.size > 0) question.holders.clear();
      if (question.check.kind === "predicate") this.listFor(question.check).push(question as Asked);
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
      for (const question of this.ofNodes)
        if (question.check.over === "atMostOne") this.countHolders(question);
    }
    this.wholeState(state, changed);
    this.fresh = false;
  }

  /** In place of `state`, for one that differs only in its channels from one that has been shown. */
  channels(state: Int32Array): void {
    this.wholeState(state, Read.channels);
  }

  /** For the state that was shown last. `isCut` is for a run that the horizon stops, and that would go on. */
  end(state: Int32Array, isCut = false): void {
    for (const question of this.ofEnds) {
      if (isCut && question.check.ignoresCuts) continue;
      if (question.check.over === "network") this.putToNetwork(question, state);
      else this.attempt(question, () => this.failingNodes(question, state));
    }
    for (const monitor of this.monitors) {
      this.attempt(monitor.question, () => monitor.breachAfterEnd(state, this.round));
    }
  }

  /** For a transition out of the state that was shown last. */
  step(before: Int32Array, after: Int32Array): void {
    for (const question of this.ofSteps) this.putToNetwork(question, before, after);
  }

  /** For one node's part in such a transition. */
  took(node: number, step: LocalStep): void {
    for (const question of this.ofNodeSteps) {
      question.judged = true;
      try {
        if (!this.nodeAnswers.ofStep(question, node, step)) this.settle({ question, nodes: [node] });
      } catch (error) {
        this.spoil(question, error);
      }
    }
  }

  private wholeState(state: Int32Array, changed: number): void {
    const { ofNetwork, monitors } = this;
    for (let i = 0; i < ofNetwork.length; i++) {
      if (this.fresh || ofNetwork[i].reads & changed) this.putToNetwork(ofNetwork[i], state);
    }
    for (let i = 0; i < monitors.length; i++)
      this.settleIf(monitors[i].question, monitors[i].breachIn(state));
  }

  private listFor({ when, over }: PredicateCheck): Asked[] {
    if (when === "end") return this.ofEnds;
    if (when === "step") return over === "network" ? this.ofSteps : this.ofNodeSteps;
    return over === "network" ? this.ofNetwork : this.ofNodes;
  }

  /** Returns what changed. */
  private nodeState(node: number, local: LocalState): number {
    const changed = Read.states | (local.output === this.outputs[node] ? 0 : Read.outputs);
    this.ids[node] = local.id;
    this.outputs[node] = local.output;
    for (const question of this.ofNodes) {
      question.judged = true;
      try {
        const answer = this.nodeAnswers.ofState(question, node, local);
        if (question.check.over === "atMostOne") this.noteHolder(question, node, answer);
        else if (!answer) this.settle({ question, nodes: [node] });
      } catch (error) {
        this.spoil(question, error);
      }
    }
    return changed;
  }

  private noteHolder(question: Question, node: number, holds: boolean): void {
    if (holds) question.holders.add(node);
    else if (question.holders.size > 0) question.holders.delete(node);
  }

  private countHolders(question: Question): void {
    const nodes = question.holders;
    if (nodes.size > 1) this.settle({ question, nodes: [...nodes].sort((a, b) => a - b) });
  }

  private failingNodes(question: Asked, state: Int32Array): Breach | undefined {
    const system = this.nodes as Nodes;
    const nodes: number[] = [];
    for (let node = 0; node < system.processes.length; node++) {
      if (!this.nodeAnswers.ofState(question, node, system.local(state, node))) nodes.push(node);
    }
    return nodes.length > 0 ? { nodes } : undefined;
  }

  private putToNetwork(question: Asked, state: Int32Array, next?: Int32Array): void {
    question.judged = true;
    try {
      const sought = question.check.when === "sometime";
      if (this.networkAnswers.gives(sought, question, this.round, state, next))
        this.settleIf(question, NOBODY);
    } catch (error) {
      this.spoil(question, error);
    }
  }

  private attempt(question: Question, find: () => Breach | undefined): void {
    question.judged = true;
    try {
      this.settleIf(question, find());
    } catch (error) {
      this.spoil(question, error);
    }
  }

  private spoil(question: Question, error: unknown): void {
    if (!(error instanceof PropertyMistake)) throw error;
    this.settle({ question, nodes: [], mistake: error });
  }

  private settleIf(question: Question, breach: Breach | undefined): void {
    if (breach) this.settle({ question, ...breach });
  }

  /** The lists are replaced, not edited, since a loop may be going through one. */
  private settle(finding: Finding): void {
    this.findings.push(finding);
    for (const list of ["ofNetwork", "ofNodes", "ofEnds", "ofSteps", "ofNodeSteps"] as const) {
      this[list] = this[list].filter((question) => question !== finding.question);
    }
    this.monitors = this.monitors.filter(({ question }) => question !== finding.question);
  }
}
