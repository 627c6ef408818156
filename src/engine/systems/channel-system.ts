import { range } from "../../model/base/arrays.ts";
import { bitsIn } from "../../model/base/bits.ts";
import { withSelfChannels } from "../../model/network/build.ts";
import type { Topology } from "../../model/network/network.ts";
import type { ReplayStep } from "./action.ts";
import type { EventSources } from "./automaton-system.ts";
import { Expander } from "./expander.ts";
import type { Envelope, LocalState, LocalStep } from "./local-state.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import type { Setup } from "./process-system.ts";
import { ProcessSystem } from "./process-system.ts";
import { EMPTY, type Queues } from "./queues.ts";
import { ScheduleEvents } from "./schedule-events.ts";
import { type Pick, type Sink, START, UNTOLD } from "./system.ts";

/**
 * Asynchronous processes on reliable FIFO channels, where every event must happen sooner or later. After the nodes'
 * slots comes one for each channel. A node's slot also names its wake-up, and a channel's the receipt of its oldest message.
 */
export class ChannelSystem extends ProcessSystem implements EventSources {
  readonly slots: number;
  readonly lockstep = false;
  readonly sources: EventSources = this;
  readonly wakingIsOptional: boolean = false;
  readonly hasRestarts: boolean = false;
  /** Of sources: each node's and each channel's slot is one. */
  readonly count: number;
  /** The slots of each node's channels, by port. */
  readonly inSlots: readonly (readonly number[])[];
  readonly outSlots: readonly (readonly number[])[];
  /** By source: the node itself, or the one at a channel's end. */
  readonly receivers: readonly number[];
  readonly queues: Queues;
  readonly numbering: ScheduleEvents;
  readonly expander: Expander;
  private readonly hasActions: boolean;

  constructor(setup: Setup, network: Topology, extraSlots = 0) {
    super(setup, network, setup.knows.includes("neighbours") ? withSelfChannels(network) : network);
    const { wires, processes } = this;
    const toSlots = (channels: readonly number[]) => channels.map((channel) => network.n + channel);
    this.queues = setup.queues;
    this.numbering = new ScheduleEvents(wires, processes, this.lies);
    this.count = this.numbering.count;
    this.slots = this.count + extraSlots;
    this.receivers = [...range(network.n), ...wires.channels.map(({ to }) => to)];
    this.inSlots = wires.incoming.map(toSlots);
    this.outSlots = wires.outgoing.map(toSlots);
    this.hasActions = processes.some(({ signature }) => signature.actions.length > 0);
    this.expander = new Expander(this);
  }

  bound(slot: number): number {
    return slot < this.network.n ? this.processes[slot].states.length : this.queues.size;
  }

  expand(state: Int32Array, sink: Sink, redundant: number, waiting = UNTOLD): number {
    return this.expander.expand(state, sink, redundant, waiting);
  }

  /** Every outcome of one node's wake-up or receipts. */
  expandNode(state: Int32Array, node: number, sink: Sink): void {
    const { table, queues, expander } = this;
    const local = this.local(state, node);
    if (!local.awake) {
      for (const step of table.all(table.wake(local)))
        expander.apply(state, node, step, node, EMPTY, sink, 0);
      return;
    }
    const inSlots = this.inSlots[node];
    for (let port = 0; port < inSlots.length; port++) {
      const queue = state[inSlots[port]];
      if (queue === EMPTY) continue;
      const steps = table.all(table.receive(local, port, queues.head(queue)));
      for (let i = 0; i < steps.length; i++)
        expander.apply(state, node, steps[i], inSlots[port], queues.pop(queue), sink, 0);
    }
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
    return this.receivers[event % this.count];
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
    this.expander.apply(
      state,
      node,
      step,
      source,
      source === node ? EMPTY : this.queues.pop(state[source]),
      sink,
      0,
    );
  }

  inFlight(state: Int32Array, channel: number): number[] {
    return this.queues.messages(state[this.network.n + channel]);
  }

  mayRestart(_state: Int32Array, _node: number): boolean {
    return false;
  }

  mayReceive(state: Int32Array, node: number): boolean {
    const { live, crashed } = this.local(state, node);
    return live || (crashed && this.mayRestart(state, node));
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
}
