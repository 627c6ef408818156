import { times, withRoom } from "../../../model/base/arrays.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";
import { only, type Script } from "./solo.ts";

/** A clock for each message on each channel that needs one. Past this, the certificate is not tried. */
const MAX_CLOCK_ENTRIES = 30_000_000;
const NONE = -1;

/**
 * One whole run, as what went through each channel. Messages are numbered in sending order. It keeps its tables
 * from one run to the next, since allocating them costs more than a small run does.
 */
export class Histories {
  count = 0;
  starts: LocalState[] = [];
  ends: LocalState[] = [];
  private system!: ChannelSystem;
  // By message.
  private readonly ids: number[] = [];
  private readonly channelOf: number[] = [];
  /** The message before it on its channel. */
  private readonly previous: number[] = [];
  /** Where its need starts in `needs`: what its sender must have taken from each in-port before it can send it. */
  private readonly needAt = [0];
  private readonly needs: number[] = [];
  /** A message's clock: how much must have been taken from each channel before it can exist. */
  private clocks: Int32Array = new Int32Array(0);
  private clockWidth = 0;
  // By channel.
  private messages: number[][] = [];
  private taken: number[] = [];
  /** Its place in a clock. A node with one in-port has no order to choose, so its channel has none. */
  private columns: number[] = [];

  /**
   * Wakes every node, then delivers the messages in the order in which they were sent. False if the run has a
   * choice, throws, or sends more than `maxMessages`.
   */
  record(system: ChannelSystem, maxMessages: number): boolean {
    this.open(system);
    const { table, processes, network } = system;
    const most = Math.min(maxMessages, MAX_CLOCK_ENTRIES / this.clockWidth);
    for (let node = 0; node < network.n; node++) {
      const start = only(table.start(processes[node]))?.after;
      if (start === undefined || !this.take(node, table.wake(start))) return false;
      this.starts.push(start);
    }
    for (let message = 0; message < this.count; message++) {
      const channel = this.channelOf[message];
      const { to, inPort } = network.channels[channel];
      this.taken[channel]++;
      if (this.count > most || !this.take(to, table.receive(this.ends[to], inPort, this.ids[message])))
        return false;
    }
    return true;
  }

  /** A message's causes were sent before it, so one pass in sending order is enough. */
  computeClocks(): void {
    const { clockWidth: width, needs, needAt } = this;
    if (width === 0) return;
    const { channels, incoming } = this.system.network;
    const clocks = withRoom(this.clocks, this.count * width);
    this.clocks = clocks;
    for (let message = 0; message < this.count; message++) {
      const at = message * width;
      // On a FIFO channel the message before it exists too. So each clock covers all the earlier ones.
      const before = this.previous[message];
      for (let i = 0; i < width; i++) clocks[at + i] = before === NONE ? 0 : clocks[before * width + i];
      const ports = incoming[channels[this.channelOf[message]].from];
      for (let port = 0; port < ports.length; port++) {
        const need = needs[needAt[message] + port];
        if (need <= (before === NONE ? 0 : needs[needAt[before] + port])) continue;
        const cause = this.messages[ports[port]][need - 1] * width;
        for (let i = 0; i < width; i++) clocks[at + i] = Math.max(clocks[at + i], clocks[cause + i]);
        const own = at + this.columns[ports[port]];
        if (ports.length > 1) clocks[own] = Math.max(clocks[own], need);
      }
    }
  }

  scriptOf(node: number): Script {
    const { ids, clocks, clockWidth, columns, messages } = this;
    const { incoming, outgoing } = this.system.network;
    const ports = incoming[node];
    const script: number[] = [];
    for (const channel of ports) {
      script.push(messages[channel].length);
      for (const message of messages[channel]) {
        script.push(ids[message]);
        for (const other of ports)
          script.push(ports.length > 1 ? clocks[message * clockWidth + columns[other]] : 0);
      }
    }
    for (const channel of outgoing[node]) {
      script.push(messages[channel].length);
      for (const message of messages[channel]) script.push(ids[message]);
    }
    return script;
  }

  /** Lowers the needs of a node's messages to its `Solo`'s, and tells whether any fell. */
  lower(node: number, least: readonly number[]): boolean {
    const { needs, needAt } = this;
    let fell = false;
    let next = 0;
    for (const channel of this.system.network.outgoing[node]) {
      for (const message of this.messages[channel]) {
        for (let at = needAt[message]; at < needAt[message + 1]; at++, next++) {
          if (least[next] >= needs[at]) continue;
          needs[at] = least[next];
          fell = true;
        }
      }
    }
    return fell;
  }

  private open(system: ChannelSystem): void {
    const { channels, incoming } = system.network;
    this.system = system;
    this.count = this.clockWidth = 0;
    [this.starts, this.ends] = [[], []];
    this.messages = times(channels.length, () => []);
    this.taken = times(channels.length, () => 0);
    this.columns = channels.map(({ to }) => (incoming[to].length > 1 ? this.clockWidth++ : NONE));
  }

  private take(node: number, outcomes: readonly LocalStep[]): boolean {
    const step = only(outcomes);
    if (step?.after === undefined) return false;
    this.ends[node] = step.after;
    const { sent } = step;
    const { needs, taken } = this;
    const incoming = this.system.network.incoming[node];
    for (let i = 0; i < sent.length; i++) {
      const message = this.count++;
      const channel = this.system.network.outgoing[node][sent[i].port];
      const history = this.messages[channel];
      this.ids[message] = sent[i].message;
      this.channelOf[message] = channel;
      this.previous[message] = history.length > 0 ? history[history.length - 1] : NONE;
      history.push(message);
      const at = this.needAt[message];
      for (let port = 0; port < incoming.length; port++) needs[at + port] = taken[incoming[port]];
      this.needAt[message + 1] = at + incoming.length;
    }
    return true;
  }
}
