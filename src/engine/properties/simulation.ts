import { range } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { counted, grouped } from "../../model/base/words.ts";
import type { SimulationCheck } from "../../model/check.ts";
import { show } from "../../model/value/show.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { movesFrom } from "../systems/moves.ts";
import { endsIn } from "../systems/system.ts";
import { Monitor } from "./monitor.ts";
import { ask, type Obligation, PropertyError, type Violation } from "./obligation.ts";
import type { Outcome } from "./outcome.ts";
import { NO_ROUND, TrackedNodeView, TrackedView } from "./tracked-view.ts";

/** How two states fail to match: by the relation or by their outputs, at these nodes or else as a whole. */
export interface Mismatch {
  readonly of: "state" | "output";
  readonly nodes: readonly number[];
}

/** All matchers share these, since views cost more to make than a small instance does to search. */
const [ownView, otherView] = [new TrackedView(), new TrackedView()];
const [ownNode, otherNode] = [new TrackedNodeView(), new TrackedNodeView()];

/** Says what it is for one automaton to match another, on runs and in an induction alike. */
export class Matcher {
  constructor(
    private readonly check: SimulationCheck,
    private readonly own: BaseSystem,
    private readonly other: BaseSystem,
  ) {}

  /**
   * The states in which the other automaton can answer one step, or with no `from` the start. A round is answered by a
   * round, unless it has stopped. Any other step is answered by one step or by none.
   */
  *replies(from: Int32Array | undefined): Generator<Int32Array> {
    let hasStopped = true;
    for (const { effect } of movesFrom(this.other, from)) {
      if (effect.failure) {
        const { handler, message, stack } = effect.failure.thrown;
        throw new PropertyError(`the other automaton's ${handler} threw ${message}`, { stack });
      }
      hasStopped = false;
      yield effect.state;
    }
    if (from && (hasStopped || !this.other.lockstep || endsIn(this.other, from))) yield from;
  }

  mismatch(own: Int32Array, other: Int32Array): Mismatch | undefined {
    if (!this.relatesWhole(own, other)) return { of: "state", nodes: [] };
    const nodes = range(this.own.nodes?.processes.length ?? 0);
    const unrelated = nodes.filter((node) => !this.relatesNode(node, own[node], other[node]));
    if (unrelated.length > 0) return { of: "state", nodes: unrelated };
    const unequal = nodes.filter((node) => !this.showsSame(node, own[node], other[node]));
    return unequal.length > 0 ? { of: "output", nodes: unequal } : undefined;
  }

  /** The part of a match that one node decides alone. */
  matchesAt(node: number, ownId: number, otherId: number): boolean {
    return this.showsSame(node, ownId, otherId) && this.relatesNode(node, ownId, otherId);
  }

  /** The part of a match that takes the whole network. */
  relatesWhole(own: Int32Array, other: Int32Array): boolean {
    if (this.check.over !== "network") return true;
    [ownView.system, otherView.system] = [this.own, this.other];
    return ask(this.check.predicate, ownView.onNetwork(own, NO_ROUND), otherView.onNetwork(other, NO_ROUND));
  }

  private relatesNode(node: number, ownId: number, otherId: number): boolean {
    const [own, other] = [this.own.nodes, this.other.nodes];
    if (!own || !other) return true;
    const [ownLocal, otherLocal] = [own.processes[node].states[ownId], other.processes[node].states[otherId]];
    if (ownLocal.byzantine || otherLocal.byzantine) return ownLocal.byzantine === otherLocal.byzantine;
    if (this.check.over === "network") return true;
    [ownNode.system, otherNode.system] = [this.own, this.other];
    return ask(
      this.check.predicate,
      ownNode.on(node, ownLocal, NO_ROUND),
      otherNode.on(node, otherLocal, NO_ROUND),
    );
  }

  private showsSame(node: number, ownId: number, otherId: number): boolean {
    if (this.own.nodes?.processes[node].states[ownId].byzantine) return true;
    return outputText(this.own, node, ownId) === outputText(this.other, node, otherId);
  }
}

/** A node's output as canonical text. A machine has none. */
export function outputText({ nodes }: BaseSystem, node: number, id: number): string | undefined {
  return nodes?.table.outputText(nodes.processes[node].states[id].output);
}

/** The first of the mismatches that name the fewest nodes, which is the one to report. */
export function nearest<Tried extends { readonly mismatch: Mismatch }>(tried: readonly Tried[]): Tried {
  return tried.reduce((a, b) => (b.mismatch.nodes.length < a.mismatch.nodes.length ? b : a));
}

const MAX_ROUNDS_ALONE = 10_000;
/** The most of the other automaton's states that may be tried on one network, counted in slots. */
const MAX_WORK = 30_000_000;

/**
 * Runs a second automaton beside the first. It remembers the set of the other's states
 * that have matched the run so far. The simulation fails where none is left.
 */
export class RefinementMonitor extends Monitor<SimulationCheck, Int32Array[]> {
  private readonly matcher: Matcher;
  private work = 0;

  constructor(
    obligation: Obligation<SimulationCheck>,
    slot: number,
    own: BaseSystem,
    private readonly other: BaseSystem,
    private readonly horizon: number,
  ) {
    super(obligation, slot);
    this.matcher = new Matcher(obligation.check, own, other);
  }

  protected follow(matched: Int32Array[] | undefined, state: Int32Array): number {
    const kept = new Map<string, Int32Array>();
    const tried: { reply: Int32Array; mismatch: Mismatch }[] = [];
    for (const from of matched ?? [undefined]) {
      for (const reply of this.matcher.replies(from)) {
        this.work += this.other.slots;
        if (this.work > MAX_WORK) throw new LimitReached("the other automaton has too many runs to follow");
        const mismatch = this.matcher.mismatch(state, reply);
        if (mismatch) tried.push({ reply, mismatch });
        else kept.set(reply.join(), reply);
      }
    }
    if (kept.size > 0) return this.intern([...kept.keys()].sort().join(" "), [...kept.values()]);
    const { mismatch, reply } = nearest(tried);
    return this.settle({ kind: "failed", evidence: this.violationOf(mismatch, reply) });
  }

  /** Rounds go on for the other automaton when this one has stopped. */
  override violationAfterEnd(state: Int32Array, round: number): Outcome<Violation> | undefined {
    if (!this.other.lockstep) return undefined;
    const seen = new Set<number>();
    for (let id = state[this.slot]; !seen.has(id) && round + seen.size < this.horizon; ) {
      if (seen.add(id).size > MAX_ROUNDS_ALONE) {
        const message = `the other automaton runs ${grouped(MAX_ROUNDS_ALONE)} rounds longer: give a horizon`;
        return { kind: "abandoned", message, nodes: this.other.network.n };
      }
      id = this.advance(id, state);
      const value = this.outcomeOf(id);
      if (value === undefined) continue;
      if (value.kind !== "failed") return value;
      const detail = `${counted(seen.size, "round")} after this one has stopped, ${value.evidence.detail}`;
      return { ...value, evidence: { ...value.evidence, detail } };
    }
    return undefined;
  }

  private violationOf({ of, nodes }: Mismatch, reply: Int32Array): Violation {
    const { other } = this;
    if (other.nodes === undefined)
      return { nodes, detail: `the other machine is at ${show(other.value(0, reply[0]))}` };
    const shown = (nodes.length > 0 ? nodes : range(other.network.n)).map((node) => {
      const value = of === "state" ? other.value(node, reply[node]) : other.nodes?.local(reply, node).shown;
      return `${show(value)} at node ${other.network.uids[node]}`;
    });
    return { nodes, detail: `the other automaton has the ${of} ${shown.join(", ")}` };
  }
}
