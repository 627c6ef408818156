import { range } from "../../model/base/arrays.ts";
import { withSelfChannels } from "../../model/network/build.ts";
import type { Topology } from "../../model/network/network.ts";
import { type Channels, EMPTY } from "./channels.ts";
import type { LocalState, LocalStep } from "./local-state.ts";
import { ProcessSystem, type Setup } from "./process-system.ts";
import type { Pick, Sink } from "./system.ts";

/**
 * The state of asynchronous processes, and the rules that all kinds of event share. After the nodes' slots comes one
 * for each channel. Each of these slots is a *source* of events.
 *
 * The channels to a crashed node go on working while it may yet restart. Those to a node that is down for good, or is
 * Byzantine, are kept empty, which saves states.
 */
export abstract class ChannelNetwork extends ProcessSystem {
  readonly lockstep = false;
  readonly channels: Channels;
  /** The number of sources. */
  readonly count: number;
  /** By source: the node itself, or the one at the channel's end. */
  readonly receivers: readonly number[];
  /** The slots of each node's channels, by port. */
  readonly inSlots: readonly (readonly number[])[];
  readonly outSlots: readonly (readonly number[])[];
  readonly wakingIsOptional: boolean;
  readonly hasRestarts: boolean;
  readonly hasRefusals = this.processes.some(({ signature }) => signature.mayRefuse);

  constructor(setup: Setup, network: Topology) {
    const wires = setup.knows.includes("neighbours") ? withSelfChannels(network) : network;
    super(setup, network, wires, wires.channelCount);
    const { environment, budgets } = this;
    const toSlots = (channels: readonly number[]) => channels.map((channel) => network.n + channel);
    this.channels = setup.channels[environment.unreliable ? "set" : environment.unordered ? "bag" : "fifo"];
    this.count = wires.n + wires.channelCount;
    this.receivers = [...range(network.n), ...wires.channels.map(({ to }) => to)];
    this.inSlots = wires.incoming.map(toSlots);
    this.outSlots = wires.outgoing.map(toSlots);
    this.wakingIsOptional = environment.anyInitiators ?? false;
    this.hasRestarts = budgets.crashes.limit > 0 && budgets.restarts.limit > 0;
  }

  override bound(slot: number): number {
    return slot >= this.network.n && slot < this.count ? this.channels.size : super.bound(slot);
  }

  inFlight(state: Int32Array, channel: number): number[] {
    return this.channels.messages(state[this.network.n + channel]);
  }

  /** The state of the node at which a source's events happen. */
  localAt(state: Int32Array, source: number): LocalState {
    return this.local(state, this.receivers[source]);
  }

  /** Whether a node takes messages now. A sleeping node must wake first, unless waking is optional. */
  isListening({ live, awake }: LocalState): boolean {
    return live && (awake || this.wakingIsOptional);
  }

  /** Whether the node at a channel's end accepts this message from it. */
  accepts(state: Int32Array, slot: number, message: number): boolean {
    const { to, inPort } = this.wires.channels[slot - this.wires.n];
    return this.table.accepts(this.local(state, to), inPort, message);
  }

  /** The messages that could arrive next on a channel, but that its node refuses. */
  refusedOn(state: Int32Array, slot: number): number[] {
    const { channels } = this;
    const places = this.isListening(this.localAt(state, slot)) ? channels.places(state[slot]) : [];
    const next = places.map((place) => channels.at(state[slot], place));
    return next.filter((message) => !this.accepts(state, slot, message));
  }

  /** Whether the node could come back if it were down. */
  mayRestart(state: Int32Array, node: number): boolean {
    return this.budgets.restarts.left(state) > 0 && this.processes[node].signature.recovers;
  }

  /** Whether the node could ever receive a message that is sent now. */
  mayReceive(state: Int32Array, node: number): boolean {
    const { live, crashed } = this.local(state, node);
    return live || (crashed && this.mayRestart(state, node));
  }

  /** Puts a node in its crashed state. */
  stop(state: Int32Array, node: number, crashed: LocalState, sink: Sink): void {
    sink.set(node, crashed.id);
    if (!this.mayRestart(state, node)) for (const slot of this.inSlots[node]) sink.set(slot, EMPTY);
  }

  /** The step, or what a crash inside it leaves of it: on each channel, any prefix of what it sends. */
  cutShort(state: Int32Array, node: number, step: LocalStep, pick: Pick): LocalStep {
    const { faultPicks } = this;
    const { sent } = step;
    if (this.countCuts(state, node, step) === 0 || pick(faultPicks.key("crashed", node), 2) === 0)
      return step;
    const unsent: number[] = [];
    for (let first = 0, end = 0; first < sent.length; first = end) {
      const { port } = sent[first];
      while (end < sent.length && sent[end].port === port) end++;
      if (!this.isHeard(state, node, port)) continue;
      const count = pick(faultPicks.key("unsent", this.wires.outgoing[node][port]), end - first + 1);
      for (let place = end - count; place < end; place++) unsent.push(place);
    }
    return this.table.crashDuring(step, unsent);
  }

  /** In how many ways a crash could cut the step short. If no node would hear of the step, it can as well crash next. */
  countCuts(state: Int32Array, node: number, { sent }: LocalStep): number {
    let ways = 1;
    for (let first = 0, end = 0; first < sent.length; first = end) {
      const { port } = sent[first];
      while (end < sent.length && sent[end].port === port) end++;
      if (this.isHeard(state, node, port)) ways *= end - first + 1;
    }
    return ways === 1 ? 0 : ways;
  }

  /** Whether what a crashing node sends on this port could ever be received. */
  private isHeard(state: Int32Array, node: number, port: number): boolean {
    const to = this.receivers[this.outSlots[node][port]];
    return to === node ? this.mayRestart(state, node) : this.mayReceive(state, to);
  }
}
