import { range } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { counted, grouped } from "../../model/base/words.ts";
import type { SimulationCheck } from "../../model/check.ts";
import { show } from "../../model/value/show.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { Matcher, type Mismatch, nearest } from "./matcher.ts";
import { Monitor } from "./monitor.ts";
import type { Obligation, Violation } from "./obligation.ts";
import type { Outcome } from "./outcome.ts";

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
