import { range } from "../base/arrays.ts";
import type { Grant } from "../model/spec.ts";
import type { Topology } from "../network/network.ts";
import type { ReplayStep } from "./action.ts";
import type { EventSources } from "./automaton-system.ts";
import { countBits, EventBits, MAX_BITS } from "./event-bits.ts";
import { doesNothing, type Envelope, type LocalState, type LocalStep } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import { ProcessSystem } from "./process-system.ts";
import type { Thrown } from "./program.ts";
import { EMPTY, type Queues } from "./queues.ts";
import { actionOf, eventOf } from "./schedule-events.ts";
import { type Pick, SAME_NODES, type Sink, START } from "./system.ts";

const NO_SLOT = -1;

/**
 * Asynchronous processes on FIFO channels. After the nodes' slots comes one for each channel. An event is
 * named by its slot: a node's slot is its wake-up, and a channel's is the receipt of its oldest message.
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
  private bits: EventBits | undefined;

  constructor(
    table: StepTable,
    network: Topology,
    knows: readonly Grant[],
    readonly queues: Queues,
    extraSlots = 0,
  ) {
    super(table, network, knows);
    const toSlots = (channels: readonly number[]) => channels.map((channel) => network.n + channel);
    this.count = network.n + network.channelCount;
    this.slots = this.count + extraSlots;
    this.inSlots = network.incoming.map(toSlots);
    this.outSlots = network.outgoing.map(toSlots);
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
    if (this.network.channelCount > MAX_BITS || this.network.n === 1) {
      for (let node = 0; node < this.processes.length; node++) this.expandNode(state, node, sink);
      return 0;
    }
    this.bits ??= new EventBits(this.inSlots, this.processes);
    const { nodes, slots, ports, ofNode } = this.bits;
    let earlier = redundant;
    for (let left = this.bits.enabled(state) & ~redundant; left !== 0; left &= left - 1) {
      const bit = 31 - Math.clz32(left & -left);
      const node = nodes[bit];
      const local = this.local(state, node);
      const event = local.awake ? slots[bit] : node;
      const steps = local.awake
        ? this.table.receive(local, ports[bit], this.queues.head(state[event]))
        : this.table.wake(local);
      const isSure = steps.length === 1 && steps[0].after !== undefined;
      const isIgnored = isSure && doesNothing(steps[0]);
      const commuting =
        (earlier & ~ofNode[node]) | (isIgnored ? this.ignoredAmong(earlier & ofNode[node], state, local) : 0);
      for (let i = 0; i < steps.length; i++) this.apply(state, node, steps[i], event, sink, commuting);
      if (isSure) earlier |= 1 << bit;
    }
    return countBits(redundant);
  }

  /** Every outcome of one node's enabled events. */
  expandNode(state: Int32Array, node: number, sink: Sink): void {
    const local = this.local(state, node);
    if (!local.awake) {
      for (const step of this.table.wake(local)) this.apply(state, node, step, node, sink, 0);
      return;
    }
    const inSlots = this.inSlots[node];
    for (let port = 0; port < inSlots.length; port++) {
      const slot = inSlots[port];
      if (state[slot] === EMPTY) continue;
      for (const step of this.table.receive(local, port, this.queues.head(state[slot])))
        this.apply(state, node, step, slot, sink, 0);
    }
  }

  events(state: Int32Array): number[] {
    return range(this.slots).filter((event) => this.isEnabled(state, event));
  }

  isEnabled(state: Int32Array, event: number): boolean {
    const { awake } = this.local(state, this.actor(event));
    return event < this.network.n ? !awake : awake && event < this.count && state[event] !== EMPTY;
  }

  due(state: Int32Array, source: number): number[] {
    return this.isEnabled(state, source) ? [source] : [];
  }

  enabledBy(event: number, changed: readonly number[]): number[] {
    const channels = changed.filter((slot) => slot >= this.network.n && slot < this.count);
    return event < this.network.n ? [...channels, ...this.inSlots[event]] : channels;
  }

  fairnessOf(event: number): number {
    return event;
  }

  actor(event: number): number {
    const { n, channels } = this.network;
    const source = event % this.count;
    return source < n ? source : channels[source - n].to;
  }

  decode(_: Int32Array, { event, picks = NO_PICKS }: Move): ReplayStep {
    return { action: event === START ? { kind: "start" } : actionOf(this.network, event), outcomes: picks };
  }

  encode(state: Int32Array, { action, outcomes: picks }: ReplayStep): Move | undefined {
    if (action.kind === "start") return { event: START, picks };
    const event = "node" in action ? eventOf(this.network, action) : undefined;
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
    const steps =
      event === node
        ? this.table.wake(local)
        : this.table.receive(
            local,
            this.network.channels[event - this.network.n].inPort,
            this.queues.head(state[event]),
          );
    const step = steps[steps.length > 1 ? pick(node, steps.length) : 0];
    this.apply(state, node, step, event, sink, 0);
  }

  inFlight(state: Int32Array, channel: number): number[] {
    return this.queues.messages(state[this.network.n + channel]);
  }

  /** Those of a node's receipts that it would ignore. Each must have a single outcome. */
  private ignoredAmong(receipts: number, state: Int32Array, local: LocalState): number {
    const { slots, ports } = this.bits as EventBits;
    let ignored = 0;
    for (let left = receipts; left !== 0; left &= left - 1) {
      const bit = 31 - Math.clz32(left & -left);
      if (doesNothing(this.table.receive(local, ports[bit], this.queues.head(state[slots[bit]]))[0]))
        ignored |= 1 << bit;
    }
    return ignored;
  }

  private apply(
    state: Int32Array,
    node: number,
    step: LocalStep,
    event: number,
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
    if (event !== node) {
      rest = this.queues.pop(state[event]);
      sink.set(event, rest);
    }
    let slot = NO_SLOT;
    let queue = EMPTY;
    for (let i = 0; i < sent.length; i++) {
      const target = this.outSlots[node][sent[i].port];
      // On a ring of one, a node sends into the channel that it has just read.
      if (target !== slot) queue = target === event ? rest : state[target];
      slot = target;
      queue = this.queues.push(queue, sent[i].message);
      sink.set(slot, queue);
    }
    sink.took(node, step);
    sink.end(sent.length, after === step.before ? redundant | SAME_NODES : redundant);
  }
}
