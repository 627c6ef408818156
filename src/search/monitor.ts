import { range } from "../base/arrays.ts";
import { LimitReached, Mistake } from "../base/errors.ts";
import { counted, grouped } from "../base/words.ts";
import type { SimulationCheck } from "../model/check.ts";
import { MachineSystem } from "../semantics/machine-system.ts";
import { movesFrom } from "../semantics/moves.ts";
import type { ProcessSystem } from "../semantics/process-system.ts";
import { RoundSystem } from "../semantics/round-system.ts";
import type { BaseSystem } from "../semantics/semantics.ts";
import { show } from "../value/show.ts";
import { Lens, NO_ROUND } from "./lens.ts";
import { NodeLens } from "./node-lens.ts";
import { ask, type Breach, PropertyMistake, type Question } from "./question.ts";

const MAX_ROUNDS_ALONE = 10_000;
/** Slots of the other automaton's states that may be tried on one network. */
const MAX_WORK = 30_000_000;

type Mismatch = Breach & { readonly mistake?: Mistake };

/** Lenses cost more to make than a small instance does to search. */
const ownLens = new Lens();
const otherLens = new Lens();
const ownNode = new NodeLens();
const otherNode = new NodeLens();

/**
 * Runs a second automaton beside the first. Its value, kept in `slot`, stands for the set of the other's states
 * that have matched the run so far. The simulation fails where none is left.
 */
export class Monitor {
  private readonly values: (Int32Array[] | Mismatch)[] = [];
  private work = 0;
  private readonly ids = new Map<string, number>();

  constructor(
    readonly question: Question<SimulationCheck>,
    readonly slot: number,
    private readonly own: BaseSystem,
    private readonly other: BaseSystem,
    private readonly horizon: number,
  ) {}

  get bound(): number {
    return this.values.length;
  }

  /** The value after a move to `state`. There is no `previous` at the start. */
  advance(previous: number | undefined, state: Int32Array): number {
    const matched = previous === undefined ? [undefined] : this.values[previous];
    if (!Array.isArray(matched)) return previous as number;
    try {
      const candidates = matched.flatMap((from) => this.replies(from));
      const mismatches = candidates.map((candidate) => this.mismatch(state, candidate));
      const kept = new Map(
        candidates.filter((_, i) => !mismatches[i]).map((vector) => [vector.join(), vector]),
      );
      if (kept.size > 0) return this.intern([...kept.keys()].sort().join(" "), [...kept.values()]);
      const nearest = (mismatches as Breach[]).reduce((a, b) => (b.nodes.length <= a.nodes.length ? b : a));
      return this.intern(`${nearest.detail}`, nearest);
    } catch (error) {
      // A rule that the other automaton breaks is an error in this property alone.
      if (error instanceof Mistake) return this.intern(error.message, { nodes: [], mistake: error });
      throw error;
    }
  }

  breachIn(state: Int32Array): Mismatch | undefined {
    this.question.judged = true;
    const value = this.values[state[this.slot]];
    return Array.isArray(value) ? undefined : value;
  }

  /** Rounds go on for the other automaton when this one has stopped. */
  breachAfterEnd(state: Int32Array, round: number): Mismatch | undefined {
    if (!(this.own instanceof RoundSystem)) return undefined;
    const seen = new Set<number>();
    for (let id = state[this.slot]; !seen.has(id) && round + seen.size < this.horizon; ) {
      if (seen.add(id).size > MAX_ROUNDS_ALONE) {
        throw new LimitReached(
          `the other automaton runs ${grouped(MAX_ROUNDS_ALONE)} rounds longer: give a horizon`,
        );
      }
      id = this.advance(id, state);
      const value = this.values[id];
      if (Array.isArray(value)) continue;
      return {
        ...value,
        detail: `${counted(seen.size, "round")} after this one has stopped, ${value.detail}`,
      };
    }
    return undefined;
  }

  private spend(): void {
    this.work += this.other.slots;
    if (this.work > MAX_WORK) throw new LimitReached("the other automaton has too many runs to follow");
  }

  private intern(key: string, value: Int32Array[] | Mismatch): number {
    if (!this.ids.has(key)) this.ids.set(key, this.values.push(value) - 1);
    return this.ids.get(key) as number;
  }

  /** A round is matched by a round. Any other step is matched by one step or by none. */
  private replies(from: Int32Array | undefined): Int32Array[] {
    const next = Array.from(movesFrom(this.other, from), ({ effect: { failure, state } }) => {
      this.spend();
      if (failure === undefined) return state;
      const { handler, message, stack } = failure.thrown;
      throw new PropertyMistake(`the other automaton's ${handler} threw ${message}`, { stack });
    });
    const mayStay = next.length === 0 || !(this.other instanceof RoundSystem);
    return from && mayStay ? [from, ...next] : next;
  }

  private mismatch(state: Int32Array, candidate: Int32Array): Breach | undefined {
    const { over, predicate } = this.question.check;
    ownLens.system = ownNode.system = this.own;
    otherLens.system = otherNode.system = this.other;
    const relatedAsWhole =
      over === "everyNode" ||
      ask(predicate, ownLens.onNetwork(state, NO_ROUND), otherLens.onNetwork(candidate, NO_ROUND));
    if (this.other instanceof MachineSystem) {
      if (relatedAsWhole) return undefined;
      return { nodes: [], detail: `the other machine is at ${show(this.other.states.value(candidate[0]))}` };
    }
    const [own, other] = [this.own as ProcessSystem, this.other];
    const everyone = range(own.network.n);
    const describe = (nodes: number[], what: string, value: (node: number) => unknown) =>
      `the other automaton has ${what} ${nodes.map((node) => `${show(value(node))} at node ${own.network.uids[node]}`).join(", ")}`;
    const stateOf = (node: number) => other.local(candidate, node).value;
    if (!relatedAsWhole) return { nodes: [], detail: describe(everyone, "the state", stateOf) };
    const isRelated = (node: number) =>
      ask(
        predicate,
        ownNode.on(node, own.local(state, node), NO_ROUND),
        otherNode.on(node, other.local(candidate, node), NO_ROUND),
      );
    const unrelated = over === "everyNode" ? everyone.filter((node) => !isRelated(node)) : [];
    if (unrelated.length > 0) return { nodes: unrelated, detail: describe(unrelated, "the state", stateOf) };
    const outputId = (node: number) => other.local(candidate, node).output;
    const unequal = everyone.filter(
      (node) =>
        own.table.outputs.text(own.local(state, node).output) !== other.table.outputs.text(outputId(node)),
    );
    if (unequal.length === 0) return undefined;
    const outputOf = (node: number) => other.table.outputs.value(outputId(node));
    return { nodes: unequal, detail: describe(unequal, "the output", outputOf) };
  }
}
