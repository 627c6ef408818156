import { times, withRoom } from "../base/arrays.ts";
import { ABSENT } from "../base/pair-table.ts";
import type { ChannelSystem } from "../semantics/channel-system.ts";
import type { Host } from "../semantics/host.ts";
import type { LocalState, LocalStep } from "../semantics/local-state.ts";
import { EMPTY } from "../semantics/queues.ts";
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
  /** By the serial number of a step. */
  private isVerified: Int32Array = new Int32Array(0);
  /** At `slot * order + element`: the slot to which the element moves that one, and the slot that it moves there. */
  private readonly targets: Int32Array;
  private readonly sources: Int32Array;
  /** By slot and value: the value's image under each element. */
  private readonly rows: (Int32Array | undefined)[][];
  private readonly rowsOfState: Int32Array[] = [];
  /** By node and value: of the elements that move the node to the first slot, those that give the greatest value there. */
  private readonly bestForFirstSlot: (Int32Array | undefined)[][];
  private readonly greatest: Int32Array;
  private readonly order: number;
  private rowWords = 0;

  constructor(
    private readonly system: ChannelSystem,
    readonly group: Group,
    private readonly host: Host,
  ) {
    const { order } = group;
    this.mirrors = group.generators.map((generator) => new Mirror(system, generator));
    this.rows = times(system.slots, () => []);
    this.order = order;
    this.bestForFirstSlot = times(system.network.n, () => []);
    this.greatest = new Int32Array(order);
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
    if (step.before !== undefined && !this.hasVerified(step)) this.verifyNew(node, step);
  }

  private hasVerified({ serial }: LocalStep): boolean {
    return serial < this.isVerified.length && this.isVerified[serial] === 1;
  }

  private verifyNew(node: number, step: LocalStep): void {
    const { calls } = this;
    const { table } = this.system;
    const enqueue = (call: LocalCall) => {
      const outcomes = table.outcomesLike(call.step, call.step.before as LocalState, call.step.received[0]);
      if (!this.hasVerified(outcomes[0])) calls.push(call);
      for (const { serial } of [...outcomes, call.step]) {
        this.isVerified = withRoom(this.isVerified, serial + 1);
        this.isVerified[serial] = 1;
      }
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

  /** Writes the greatest of a state's images. High values are the rare ones, so they tell the elements apart soonest. */
  canonicalize(state: Int32Array, into: Int32Array): void {
    const { sources, greatest, order, rowsOfState: rows } = this;
    for (let slot = 0; slot < state.length; slot++) rows[slot] = this.rowOf(slot, state[slot]);
    // `greatest` has the elements that give the greatest values so far. Each slot weeds some out.
    let count = this.greatestInFirstSlot(state);
    let slot = 0;
    for (; slot < state.length && count > 1; slot++) {
      let highest = -1;
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const element = greatest[i];
        const value = rows[sources[slot * order + element]][element];
        if (value < highest) continue;
        if (value > highest) kept = 0;
        highest = value;
        greatest[kept++] = element;
      }
      count = kept;
      into[slot] = highest;
    }
    const element = greatest[0];
    for (; slot < state.length; slot++) into[slot] = rows[sources[slot * order + element]][element];
    this.applied = element;
  }

  image(state: Int32Array, element: number, into: Int32Array = new Int32Array(state.length)): Int32Array {
    const { targets, order } = this;
    const { n } = this.system.network;
    for (let slot = 0; slot < state.length; slot++) {
      const value = state[slot];
      into[targets[slot * order + element]] =
        value === EMPTY && slot >= n ? EMPTY : this.rowOf(slot, value)[element];
    }
    return into;
  }

  /** By element: the value that it puts in the slot's image. */
  rowOf(slot: number, value: number): Int32Array {
    const rows = this.rows[slot];
    return (value < rows.length && rows[value]) || this.addRow(slot, value);
  }

  private greatestInFirstSlot(state: Int32Array): number {
    const { greatest, rowsOfState: rows, bestForFirstSlot } = this;
    let highest = -1;
    let count = 0;
    for (let node = 0; node < bestForFirstSlot.length; node++) {
      const elements = bestForFirstSlot[node][state[node]] as Int32Array;
      if (elements.length === 0 || rows[node][elements[0]] < highest) continue;
      if (rows[node][elements[0]] > highest) count = 0;
      highest = rows[node][elements[0]];
      for (let i = 0; i < elements.length; i++) greatest[count++] = elements[i];
    }
    return count;
  }

  private addRow(slot: number, value: number): Int32Array {
    const { order } = this.group;
    const row = this.rowFrom(value, (mirror, from, element) =>
      mirror.valueImage(this.targets[slot * order + element], from),
    );
    const rows = this.rows[slot];
    while (rows.length <= value) rows.push(undefined);
    rows[value] = row;
    if (slot < this.bestForFirstSlot.length) {
      const movers = row.map((_, element) => element).filter((element) => this.sources[element] === slot);
      const highest = movers.reduce((high, element) => Math.max(high, row[element]), 0);
      while (this.bestForFirstSlot[slot].length <= value) this.bestForFirstSlot[slot].push(undefined);
      this.bestForFirstSlot[slot][value] = movers.filter((element) => row[element] === highest);
    }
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
