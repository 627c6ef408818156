import { times } from "../base/arrays.ts";
import { ABSENT } from "../base/pair-table.ts";
import type { ChannelSystem } from "../semantics/channel-system.ts";
import type { Host } from "../semantics/host.ts";
import type { LocalState, LocalStep } from "../semantics/local-state.ts";
import type { Group } from "./group.ts";
import type { LocalCall } from "./mirror.ts";
import { Asymmetry, Mirror } from "./mirror.ts";

/** A group acting on a system's states. It is sound only for states that verified calls have led to. */
export class Orbits {
  /** Every call that has been verified, each after those that its state and message come from. */
  readonly calls: LocalCall[] = [];
  /** The element that `canonicalize` applied last. */
  applied = 0;
  private readonly mirrors: Mirror[];
  private readonly isVerified = new Set<LocalStep>();
  /** At `slot * order + element`: the slot to which the element moves that one, and the slot that it moves there. */
  private readonly targets: Int32Array;
  private readonly sources: Int32Array;
  /** By slot and value: the value's image under each element. */
  private readonly rows: (Int32Array | undefined)[][];
  private readonly rowsInHand: Int32Array[] = [];
  private readonly least: Int32Array;
  private rowWords = 0;

  constructor(
    private readonly system: ChannelSystem,
    readonly group: Group,
    private readonly host: Host,
  ) {
    const { order } = group;
    this.mirrors = group.generators.map((generator) => new Mirror(system, generator));
    this.rows = times(system.slots, () => []);
    this.least = new Int32Array(order);
    this.targets = new Int32Array(system.slots * order);
    this.sources = new Int32Array(system.slots * order);
    for (let slot = 0; slot < system.slots; slot++) {
      const row = this.rowFrom(slot, (mirror, from) => mirror.slots[from]);
      this.targets.set(row, slot * order);
      for (const [element, target] of row.entries()) this.sources[target * order + element] = slot;
    }
  }

  /** Checks a step's call against every generator, and then its images likewise. Throws an `Asymmetry`. */
  verify(node: number, step: LocalStep): void {
    if (step.before === undefined || this.isVerified.has(step)) return;
    const { calls, isVerified } = this;
    const { table } = this.system;
    const enqueue = (call: LocalCall) => {
      const outcomes = table.outcomesLike(call.step, call.step.before as LocalState, call.step.received[0]);
      if (!isVerified.has(outcomes[0])) calls.push(call);
      for (const each of [...outcomes, call.step]) isVerified.add(each);
    };
    let next = calls.length;
    enqueue({ node, step });
    for (; next < calls.length; next++)
      for (const mirror of this.mirrors) enqueue(mirror.follow(calls[next]));
  }

  /** A verified step and all its images. */
  stepsLike(node: number, step: LocalStep): Map<LocalStep, number> {
    const nodes = new Map([[step, node]]);
    for (const [each, at] of nodes)
      for (const { steps, permutation } of this.mirrors)
        nodes.set(steps.get(each) as LocalStep, permutation[at]);
    return nodes;
  }

  /** Writes the least of a state's images. */
  canonicalize(state: Int32Array, into: Int32Array): void {
    const { sources, least, rowsInHand: rows } = this;
    const { order } = this.group;
    for (let slot = 0; slot < state.length; slot++) rows[slot] = this.rowOf(slot, state[slot]);
    // The elements that give the least values so far. Each slot weeds some out.
    let count = order;
    for (let slot = 0; slot < state.length; slot++) {
      const at = slot * order;
      let lowest = 0x7fffffff;
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const element = slot === 0 ? i : least[i];
        const value = rows[sources[at + element]][element];
        if (value > lowest) continue;
        if (value < lowest) kept = 0;
        lowest = value;
        least[kept++] = element;
      }
      count = kept;
      into[slot] = lowest;
    }
    this.applied = least[0];
  }

  image(state: Int32Array, element: number, into: Int32Array = new Int32Array(state.length)): Int32Array {
    const { order } = this.group;
    for (let slot = 0; slot < state.length; slot++)
      into[this.targets[slot * order + element]] = this.rowOf(slot, state[slot])[element];
    return into;
  }

  /** By element: the value that it puts in the slot's image. */
  rowOf(slot: number, value: number): Int32Array {
    const rows = this.rows[slot];
    return (value < rows.length && rows[value]) || this.addRow(slot, value);
  }

  private addRow(slot: number, value: number): Int32Array {
    const { order } = this.group;
    const row = this.rowFrom(value, (mirror, from, element) =>
      mirror.valueImage(this.targets[slot * order + element], from),
    );
    const rows = this.rows[slot];
    while (rows.length <= value) rows.push(undefined);
    rows[value] = row;
    this.rowWords += order;
    if (this.rowWords % 2 ** 18 < order) this.host.checkMemory(0);
    return row;
  }

  /** Applies the generators until every element has an image, and checks that all ways to an element agree. */
  private rowFrom(
    first: number,
    next: (mirror: Mirror, from: number, element: number) => number,
  ): Int32Array {
    const { order, products } = this.group;
    const row = new Int32Array(order).fill(ABSENT);
    row[0] = first;
    for (let element = 0; element < order; element++) {
      for (let place = 0; place < products.length; place++) {
        const image = next(this.mirrors[place], row[element], element);
        const product = products[place][element];
        if (row[product] === ABSENT) row[product] = image;
        else if (row[product] !== image) throw new Asymmetry(this.mirrors[place].permutation);
      }
    }
    return row;
  }
}
