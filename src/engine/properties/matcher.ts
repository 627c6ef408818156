import { range } from "../../model/base/arrays.ts";
import type { SimulationCheck } from "../../model/check.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { movesFrom } from "../systems/moves.ts";
import { endsIn } from "../systems/system.ts";
import { ask, PropertyError } from "./obligation.ts";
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
