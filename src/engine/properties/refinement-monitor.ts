import { range } from "../../model/base/arrays.ts";
import { LimitReached, UserError } from "../../model/base/errors.ts";
import { counted, grouped } from "../../model/base/words.ts";
import type { SimulationCheck } from "../../model/check.ts";
import { show } from "../../model/value/show.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { Matcher, type Mismatch, nearest } from "./matcher.ts";
import type { Monitor } from "./monitor.ts";
import type { Obligation, Violation } from "./obligation.ts";
import type { Outcome } from "./outcome.ts";
import { errored } from "./outcome.ts";

const MAX_ROUNDS_ALONE = 10_000;
/** Slots of the other automaton's states that may be tried on one network. */
const MAX_WORK = 30_000_000;

/**
 * Runs a second automaton beside the first. Its value, kept in `slot`, stands for the set of the other's states
 * that have matched the run so far. The simulation fails where none is left.
 */
export class RefinementMonitor implements Monitor {
  private readonly values: (Int32Array[] | Outcome<Violation>)[] = [];
  private readonly matcher: Matcher;
  private work = 0;
  private readonly ids = new Map<string, number>();

  constructor(
    readonly obligation: Obligation<SimulationCheck>,
    readonly slot: number,
    own: BaseSystem,
    private readonly other: BaseSystem,
    private readonly horizon: number,
  ) {
    this.matcher = new Matcher(obligation.check, own, other);
  }

  get bound(): number {
    return this.values.length;
  }

  advance(previous: number | undefined, state: Int32Array): number {
    const matched = previous === undefined ? [undefined] : this.values[previous];
    if (!Array.isArray(matched)) return previous as number;
    try {
      const kept = new Map<string, Int32Array>();
      const tried: { reply: Int32Array; mismatch: Mismatch }[] = [];
      for (const from of matched) {
        for (const reply of this.matcher.replies(from)) {
          this.spend();
          const mismatch = this.matcher.mismatch(state, reply);
          if (mismatch) tried.push({ reply, mismatch });
          else kept.set(reply.join(), reply);
        }
      }
      if (kept.size > 0) return this.intern([...kept.keys()].sort().join(" "), [...kept.values()]);
      const { mismatch, reply } = nearest(tried);
      const violation = this.violationOf(mismatch, reply);
      return this.intern(`${violation.detail}`, { kind: "failed", evidence: violation });
    } catch (error) {
      // A rule that the other automaton breaks is an error in this property alone.
      if (error instanceof UserError) return this.intern(error.message, errored(error));
      throw error;
    }
  }

  violationIn(state: Int32Array): Outcome<Violation> | undefined {
    const value = this.values[state[this.slot]];
    return Array.isArray(value) ? undefined : value;
  }

  /** Rounds go on for the other automaton when this one has stopped. */
  violationAfterEnd(state: Int32Array, round: number): Outcome<Violation> | undefined {
    if (!this.other.lockstep) return undefined;
    const seen = new Set<number>();
    for (let id = state[this.slot]; !seen.has(id) && round + seen.size < this.horizon; ) {
      if (seen.add(id).size > MAX_ROUNDS_ALONE) {
        const message = `the other automaton runs ${grouped(MAX_ROUNDS_ALONE)} rounds longer: give a horizon`;
        return { kind: "abandoned", message, nodes: this.other.network.n };
      }
      id = this.advance(id, state);
      const value = this.values[id];
      if (Array.isArray(value)) continue;
      if (value.kind !== "failed") return value;
      const detail = `${counted(seen.size, "round")} after this one has stopped, ${value.evidence.detail}`;
      return { ...value, evidence: { ...value.evidence, detail } };
    }
    return undefined;
  }

  private spend(): void {
    this.work += this.other.slots;
    if (this.work > MAX_WORK) throw new LimitReached("the other automaton has too many runs to follow");
  }

  private intern(key: string, value: Int32Array[] | Outcome<Violation>): number {
    if (!this.ids.has(key)) this.ids.set(key, this.values.push(value) - 1);
    return this.ids.get(key) as number;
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
