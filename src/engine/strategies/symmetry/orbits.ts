import { times, withRoom } from "../../../model/base/arrays.ts";
import { LimitReached } from "../../../model/base/errors.ts";
import { ABSENT, PairTable } from "../../../model/base/pair-table.ts";
import type { Host } from "../../../usercode/host.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import { EMPTY } from "../../systems/channels.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";
import { envelopeKey } from "../../systems/step-table.ts";
import { ElementMemo } from "./element-memo.ts";
import type { Group } from "./group.ts";
import type { LocalCall, Receipt } from "./mirror.ts";
import { Asymmetry, Mirror } from "./mirror.ts";

const MAX_IMAGES = 2 ** 29;

/** A group acting on a system's states. It is sound only for states that verified calls have led to. */
export class Orbits {
  /** Every call that has been verified, each after those that its state and message come from. */
  readonly calls: LocalCall[] = [];
  /** The element that `canonicalize` applied last. */
  applied = 0;
  /** One for each generator. */
  readonly mirrors: Mirror[];
  /** By the serial number of a step. */
  private isVerified: Int32Array = new Int32Array(0);
  /** The (local state, port and message) that have been verified to be refused. */
  private readonly refusals = new PairTable();
  /** By element and slot: the slot to which the element moves that one. */
  private readonly targets: Int32Array[];
  /** At `slot * order + element`: the slot that the element moves there. */
  private readonly sources: Int32Array;
  /** In rows: the images of one value in one slot, under each element. The first row is unused, so that 0 names none. */
  private images: Int32Array = new Int32Array(0);
  private imagesEnd: number;
  /** By slot and value: where its row starts. */
  private readonly rows: Int32Array[];
  /** The state that was canonicalized last, and its rows. The next one differs in few slots. */
  private readonly lastState: Int32Array;
  private readonly rowsOfState: Int32Array;
  /** By node and value: of the elements that move the node to the first slot, those that give the greatest value there. */
  private readonly bestForFirstSlot: (Int32Array | undefined)[][];
  /** The same for all the nodes' slots. */
  private readonly bestForNodes: ElementMemo;
  private readonly greatest: Int32Array;
  private readonly order: number;
  private canonicalized = 0;

  constructor(
    private readonly system: ChannelSystem,
    readonly group: Group,
    private readonly host: Host,
  ) {
    const { order } = group;
    this.mirrors = group.generators.map((generator) => new Mirror(system, generator));
    this.imagesEnd = order;
    this.rows = times(system.slots, () => new Int32Array(0));
    this.lastState = new Int32Array(system.slots).fill(ABSENT);
    this.rowsOfState = new Int32Array(system.slots);
    this.order = order;
    this.bestForFirstSlot = times(system.network.n, () => []);
    this.bestForNodes = new ElementMemo(system.network.n);
    this.greatest = new Int32Array(order);
    this.targets = times(order, () => new Int32Array(system.slots));
    this.sources = new Int32Array(system.slots * order);
    for (let slot = 0; slot < system.slots; slot++) {
      for (const [element, target] of this.rowFrom(slot, (mirror, from) => mirror.slots[from]).entries()) {
        this.targets[element][slot] = target;
        this.sources[target * order + element] = slot;
      }
    }
  }

  /** Checks a step's call against every generator, and then its images likewise. Throws an `Asymmetry`. */
  verify(node: number, step: LocalStep): void {
    if (step.before !== undefined && !this.hasVerified(step)) this.verifyNew(node, step);
  }

  /** Throws an `Asymmetry` unless each message that a node refuses in this state is refused in every image of it. */
  verifyRefusals(state: Int32Array): void {
    const { system } = this;
    const { wires, lies } = system;
    for (let slot = wires.n; system.hasRefusals && slot < system.count; slot++) {
      const local = system.localAt(state, slot);
      for (const message of system.refusedOn(state, slot)) this.verifyRefusal(slot, local, message);
      if (system.local(state, wires.channels[slot - wires.n].from).byzantine && system.isListening(local))
        for (const lie of lies.ids)
          if (!system.accepts(state, slot, lie)) this.verifyRefusal(slot, local, lie);
    }
  }

  /** The images of an accepted message are checked with its call, so only a refusal needs this. */
  private verifyRefusal(slot: number, first: LocalState, refused: number): void {
    const { table, wires } = this.system;
    const { to, inPort } = wires.channels[slot - wires.n];
    const found: Receipt[] = [[to, first, { port: inPort, message: refused }]];
    for (const receipt of found) {
      const [, local, { port, message }] = receipt;
      const event = envelopeKey(message, port, local.process.ports);
      if (this.refusals.get(local.serial, event) !== ABSENT) continue;
      this.refusals.add(local.serial, event, 1);
      for (const mirror of this.mirrors) {
        const image = mirror.receiptImage(receipt);
        const [, other, envelope] = image;
        if (table.accepts(other, envelope.port, envelope.message)) throw new Asymmetry(mirror.permutation);
        found.push(image);
      }
    }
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
    const { greatest, lastState, rowsOfState: rows } = this;
    // The search itself looks only when it has stored many more states, which takes a minute with a large group.
    if (++this.canonicalized % 1024 === 0) this.host.checkInterrupt();
    for (let slot = 0; slot < state.length; slot++) {
      if (state[slot] === lastState[slot]) continue;
      rows[slot] = this.rowOf(slot, state[slot]);
      lastState[slot] = state[slot];
    }
    const { n } = this.system.network;
    let count = this.bestForNodes.recall(state, greatest);
    if (count === 0) {
      count = this.keepGreatest(this.greatestInFirstSlot(state), 1, n);
      this.bestForNodes.keep(greatest, count);
    }
    this.keepGreatest(count, n, state.length);
    const { images } = this;
    const element = greatest[0];
    const targets = this.targets[element];
    for (let slot = 0; slot < state.length; slot++) into[targets[slot]] = images[rows[slot] + element];
    this.applied = element;
  }

  /** The sleep set of the state that was canonicalized last, as events of its representative. */
  movedHints(hints: number): number {
    return this.system.expander.movedHints(hints, this.targets[this.applied]);
  }

  image(state: Int32Array, element: number, into: Int32Array = new Int32Array(state.length)): Int32Array {
    const targets = this.targets[element];
    const { n } = this.system.network;
    for (let slot = 0; slot < state.length; slot++) {
      const value = state[slot];
      into[targets[slot]] = value === EMPTY && slot >= n ? EMPTY : this.imageOf(slot, value, element);
    }
    return into;
  }

  /** The value that the element puts in the slot's image. */
  imageOf(slot: number, value: number, element: number): number {
    // First, since a new row may replace `images`.
    const row = this.rowOf(slot, value);
    return this.images[row + element];
  }

  private rowOf(slot: number, value: number): number {
    const rows = this.rows[slot];
    return (value < rows.length && rows[value]) || this.addRow(slot, value);
  }

  /** Of the first `count` elements in `greatest`, keeps those that give the greatest values in these slots. */
  private keepGreatest(count: number, from: number, to: number): number {
    const { sources, greatest, order, images, rowsOfState: rows } = this;
    let left = count;
    for (let slot = from; slot < to && left > 1; slot++) {
      let highest = -1;
      let kept = 0;
      for (let i = 0; i < left; i++) {
        const element = greatest[i];
        const value = images[rows[sources[slot * order + element]] + element];
        if (value < highest) continue;
        if (value > highest) kept = 0;
        highest = value;
        greatest[kept++] = element;
      }
      left = kept;
    }
    return left;
  }

  private greatestInFirstSlot(state: Int32Array): number {
    const { greatest, images, rowsOfState: rows, bestForFirstSlot } = this;
    let highest = -1;
    let count = 0;
    for (let node = 0; node < bestForFirstSlot.length; node++) {
      const elements = bestForFirstSlot[node][state[node]] as Int32Array;
      if (elements.length === 0) continue;
      const value = images[rows[node] + elements[0]];
      if (value < highest) continue;
      if (value > highest) count = 0;
      highest = value;
      for (let i = 0; i < elements.length; i++) greatest[count++] = elements[i];
    }
    return count;
  }

  private addRow(slot: number, value: number): number {
    const { order } = this.group;
    const row = this.rowFrom(value, (mirror, from, element) =>
      mirror.valueImage(this.targets[element][slot], from),
    );
    const start = this.imagesEnd;
    this.imagesEnd += order;
    if (this.imagesEnd > MAX_IMAGES) throw new LimitReached("too many images of local states");
    if (this.imagesEnd > this.images.length) this.host.checkMemory(8 * this.imagesEnd);
    this.images = withRoom(this.images, this.imagesEnd);
    this.images.set(row, start);
    this.rows[slot] = withRoom(this.rows[slot], value + 1);
    this.rows[slot][value] = start;
    if (slot < this.bestForFirstSlot.length) {
      const movers = row.map((_, element) => element).filter((element) => this.sources[element] === slot);
      const highest = movers.reduce((high, element) => Math.max(high, row[element]), 0);
      while (this.bestForFirstSlot[slot].length <= value) this.bestForFirstSlot[slot].push(undefined);
      this.bestForFirstSlot[slot][value] = movers.filter((element) => row[element] === highest);
    }
    return start;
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
