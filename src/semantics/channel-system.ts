import { range } from "../base/arrays.ts";
import { bitsIn, countBits, lowestBit } from "../base/bits.ts";
import { withSelfChannels } from "../network/build.ts";
import type { Topology } from "../network/network.ts";
import type { ReplayStep } from "./action.ts";
import type { EventSources } from "./automaton-system.ts";
import { EventBits, MAX_BITS } from "./event-bits.ts";
import { doesNothing, type Envelope, type LocalState, type LocalStep } from "./local-state.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import type { Setup } from "./process-system.ts";
import { ProcessSystem } from "./process-system.ts";
import type { Thrown } from "./program.ts";
import { EMPTY, type Queues } from "./queues.ts";
import { ReceiptBits } from "./receipt-bits.ts";
import { ScheduleEvents } from "./schedule-events.ts";
import { type Pick, SAME_NODES, type Sink, START } from "./system.ts";

const NO_SLOT = -1;

/**
 * Asynchronous processes on reliable FIFO channels, where every event must happen sooner or later. After the nodes'
 * slots comes one for each channel. A node's slot also names its wake-up, and a channel's the receipt of its oldest message.
 */
export class ChannelSystem extends ProcessSystem implements EventSources {
  readonly slots: number;
  readonly lockstep = false;
  readonly sources: EventSources = this;
  readonly wakingIsOptional: boolean = false;
  /** Of sources: each node's and each channel's slot is one. */
  readonly count: number;
  /** The slots of each node's channels, by port. */
  readonly inSlots: readonly (readonly number[])[];
  readonly outSlots: readonly (readonly number[])[];
  readonly queues: Queues;
  readonly numbering: ScheduleEvents;
  readonly receiptBits: ReceiptBits;
  private readonly busyPorts: Int32Array;
  private bits: EventBits | undefined;
  /** Whether all the events fit in a set of bits. */
  private readonly fitsBits: boolean;
  private readonly hasActions: boolean;

  constructor(setup: Setup, network: Topology, extraSlots = 0) {
    super(setup, network, setup.knows.includes("neighbours") ? withSelfChannels(network) : network);
    const { wires, processes } = this;
    const toSlots = (channels: readonly number[]) => channels.map((channel) => network.n + channel);
    this.queues = setup.queues;
    this.numbering = new ScheduleEvents(wires, processes, this.lies);
    this.count = this.numbering.count;
    this.slots = this.count + extraSlots;
    this.receiptBits = new ReceiptBits(network.n, this.count);
    this.busyPorts = new Int32Array(wires.channelCount + 1);
    this.inSlots = wires.incoming.map(toSlots);
    this.outSlots = wires.outgoing.map(toSlots);
    const actions = processes.reduce((sum, { signature }) => sum + signature.actions.length, 0);
    this.hasActions = actions > 0;
    this.fitsBits = wires.channelCount + actions <= MAX_BITS && network.n > 1;
  }

  bound(slot: number): number {
    return slot < this.network.n ? this.processes[slot].states.length : this.queues.size;
  }

  /**
   * Steps of different nodes commute, as do two receipts that one node ignores. So after a step, such an event
   * that could have come first is redundant: the run that takes it first is as short and comes sooner in the search.
   * States are found in the same order as without this, with most duplicates never built. Only an event with
   * a single outcome is marked, so each stands for one transition.
   */
  expand(state: Int32Array, sink: Sink, redundant: number): number {
    let earlier = redundant;
    if (!this.fitsBits) {
      for (let node = 0; node < this.processes.length; node++)
        earlier |= this.expandNode(state, node, sink, redundant, earlier);
      return countBits(redundant);
    }
    this.bits ??= new EventBits(this.inSlots, this.processes, this.table);
    const { nodes, slots, ports, ofNode, receipts } = this.bits;
    for (let left = this.bits.enabled(state) & ~redundant; left !== 0; left &= left - 1) {
      const bit = lowestBit(left);
      const node = nodes[bit];
      const local = this.local(state, node);
      const event = local.awake ? slots[bit] : node;
      const steps =
        event !== node
          ? this.table.receive(local, ports[bit], this.queues.head(state[event]))
          : local.awake
            ? this.table.act(local, ports[bit])
            : this.table.wake(local);
      const isSure = steps.length === 1 && steps[0].after !== undefined;
      const isIgnored = isSure && doesNothing(steps[0]);
      const commuting =
        (earlier & ~ofNode[node]) |
        (isIgnored ? this.ignoredAmong(earlier & ofNode[node] & receipts, state, local) : 0);
      if (steps.length === 1) this.apply(state, node, steps[0], event, sink, commuting);
      else for (const step of this.table.all(steps)) this.apply(state, node, step, event, sink, commuting);
      if (isSure) earlier |= 1 << bit;
    }
    return countBits(redundant);
  }

  /** Every outcome of one node's enabled events. It takes sets of `receiptBits`, and returns its sure receipts as one. */
  expandNode(state: Int32Array, node: number, sink: Sink, redundant = 0, earlier = 0): number {
    const { table, receiptBits } = this;
    const local = this.local(state, node);
    const commuting = earlier & ~receiptBits.ofNode[node];
    if (!local.awake) {
      for (const step of table.all(table.wake(local))) this.apply(state, node, step, node, sink, commuting);
      return 0;
    }
    const inSlots = this.inSlots[node];
    let sure = 0;
    const { busyPorts } = this;
    let busy = 0;
    // Listed first with no branch, since the processor cannot predict which channels are empty.
    for (let port = 0; port < inSlots.length; port++) {
      busyPorts[busy] = port;
      busy += (EMPTY - state[inSlots[port]]) >>> 31;
    }
    for (let next = 0; next < busy; next++) {
      const port = busyPorts[next];
      const slot = inSlots[port];
      const bit = receiptBits.of(slot, node);
      if (redundant & bit) continue;
      const steps = table.all(table.receive(local, port, this.queues.head(state[slot])));
      for (let i = 0; i < steps.length; i++) this.apply(state, node, steps[i], slot, sink, commuting);
      if (steps.length === 1 && steps[0].after !== undefined) sure |= bit;
    }
    for (let left = table.enabledActions(local); left !== 0; left &= left - 1) {
      for (const step of table.all(table.act(local, lowestBit(left))))
        this.apply(state, node, step, node, sink, commuting);
    }
    return sure;
  }

  events(state: Int32Array): number[] {
    return range(this.count).flatMap((source) => this.due(state, source));
  }

  mayEnd(state: Int32Array): boolean {
    for (let node = 0; node < this.network.n; node++) {
      const local = this.local(state, node);
      if (!local.awake || this.table.enabledActions(local) !== 0) return false;
      for (const slot of this.inSlots[node]) if (state[slot] !== EMPTY) return false;
    }
    return true;
  }

  due(state: Int32Array, source: number): number[] {
    const local = this.local(state, this.actor(source));
    if (source >= this.network.n) return local.awake && state[source] !== EMPTY ? [source] : [];
    if (!local.awake) return [source];
    return bitsIn(this.table.enabledActions(local)).map((index) => this.numbering.ofAction(source, index));
  }

  enabledBy(event: number, changed: readonly number[]): number[] {
    const sources = changed.filter((slot) => slot >= this.network.n && slot < this.count);
    const node = this.actor(event);
    if (this.hasActions || event >= this.count) sources.push(node);
    return event === node ? [...sources, ...this.inSlots[node]] : sources;
  }

  fairnessOf(event: number): number {
    return event;
  }

  actor(event: number): number {
    const { n, channels } = this.wires;
    const source = event % this.count;
    return source < n ? source : channels[source - n].to;
  }

  decode(_: Int32Array, { event, picks = NO_PICKS }: Move): ReplayStep {
    return this.faultPicks.decode(
      event === START ? { kind: "start" } : this.numbering.actionOf(event),
      picks,
    );
  }

  encode(state: Int32Array, step: ReplayStep): Move | undefined {
    const { action } = step;
    const picks = this.faultPicks.encode(step);
    if (action.kind === "start") return { event: START, picks };
    const event = "node" in action ? this.numbering.eventOf(action) : undefined;
    return event !== undefined && this.isEnabled(state, event) ? { event, picks } : undefined;
  }

  sending(): readonly Envelope[] {
    return [];
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) {
      this.start(pick, sink);
      return;
    }
    const node = this.actor(event);
    const local = this.local(state, node);
    const source = event % this.count;
    const steps =
      source === node
        ? this.unprompted(local, event)
        : this.table.receive(
            local,
            this.wires.channels[source - this.network.n].inPort,
            this.queues.head(state[source]),
          );
    const step = this.table.one(steps, node, pick);
    this.apply(state, node, step, source, sink, 0);
  }

  inFlight(state: Int32Array, channel: number): number[] {
    return this.queues.messages(state[this.network.n + channel]);
  }

  protected isEnabled(state: Int32Array, event: number): boolean {
    return this.due(state, event % this.count).includes(event);
  }

  /** The outcomes of a wake-up or an action. */
  protected unprompted(local: LocalState, event: number): readonly LocalStep[] {
    return event < this.count
      ? this.table.wake(local)
      : this.table.act(local, this.numbering.actionIndexOf(event));
  }

  /** Those of a node's receipts that it would ignore. Each must have a single outcome. */
  private ignoredAmong(receipts: number, state: Int32Array, local: LocalState): number {
    const { slots, ports } = this.bits as EventBits;
    let ignored = 0;
    for (let left = receipts; left !== 0; left &= left - 1) {
      const bit = lowestBit(left);
      if (doesNothing(this.table.receive(local, ports[bit], this.queues.head(state[slots[bit]]))[0]))
        ignored |= 1 << bit;
    }
    return ignored;
  }

  /** `source` is the slot of the channel that the step reads, or else the node's. */
  private apply(
    state: Int32Array,
    node: number,
    step: LocalStep,
    source: number,
    sink: Sink,
    redundant: number,
  ): void {
    const { after, sent } = step;
    if (after === undefined) {
      sink.threw(node, step.thrown as Thrown, step);
      return;
    }
    sink.begin();
    if (after !== step.before) sink.set(node, after.id);
    let rest = EMPTY;
    if (source !== node) {
      rest = this.queues.pop(state[source]);
      sink.set(source, rest);
    }
    let slot = NO_SLOT;
    let queue = EMPTY;
    for (let i = 0; i < sent.length; i++) {
      const target = this.outSlots[node][sent[i].port];
      // On a ring of one, a node sends into the channel that it has just read.
      if (target !== slot) queue = target === source ? rest : state[target];
      slot = target;
      queue = this.queues.push(queue, sent[i].message);
      sink.set(slot, queue);
    }
    sink.took(node, step);
    sink.end(sent.length, after === step.before ? redundant | SAME_NODES : redundant);
  }
}
