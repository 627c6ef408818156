import type { Nodes } from "../../engine/systems/automaton-system.ts";
import type { ChannelSystem } from "../../engine/systems/channel-system.ts";
import { EMPTY } from "../../engine/systems/queues.ts";
import { range } from "../../model/base/arrays.ts";
import { counted } from "../../model/base/words.ts";
import type { ChannelDomain } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import { show } from "../../model/value/show.ts";
import type { Pending } from "../../trace/story.ts";
import type { Host } from "../../usercode/host.ts";
import { valuesIn } from "./domain.ts";

/** What the channels of an asynchronous automaton may hold: its domain's messages, in any order, up to a length. */
export class Channels {
  /** By channel: the ids of its messages. */
  private readonly alphabets: Set<number>[];

  constructor(
    private readonly system: ChannelSystem,
    private readonly domain: ChannelDomain,
    mostMessages: number,
    host: Host,
  ) {
    const { network, table } = system;
    this.alphabets = network.channels.map(({ from, to, outPort }) => {
      const texts = valuesIn(domain.messages, { from, to, outPort, network }, mostMessages, "message", host);
      return new Set(texts.map((text) => table.messages.intern(text)));
    });
  }

  /** How many contents a channel may have, known without building them. */
  count(channel: number): number {
    const [{ size }, { maxLength }] = [this.alphabets[channel], this.domain];
    return size === 1 ? maxLength + 1 : (size ** (maxLength + 1) - 1) / (size - 1);
  }

  /** As interned queues, shortest first. */
  contents(channel: number): number[] {
    const messages = [...this.alphabets[channel]];
    const layers = [[EMPTY]];
    while (layers.length <= this.domain.maxLength && messages.length > 0) {
      const shorter = layers[layers.length - 1];
      layers.push(shorter.flatMap((queue) => messages.map((id) => this.system.queues.push(queue, id))));
    }
    return layers.flat();
  }

  /** What puts a state's channels outside the domain, if anything does. `name` is the user's for it. */
  gapIn(state: Int32Array, name: string): string | undefined {
    const { network, table } = this.system;
    for (const [channel, { from, to }] of network.channels.entries()) {
      const held = this.system.inFlight(state, channel);
      const stranger = held.find((id) => !this.alphabets[channel].has(id));
      if (stranger === undefined && held.length <= this.domain.maxLength) continue;
      const way = `from node ${network.uids[from]} to node ${network.uids[to]}`;
      return stranger === undefined
        ? `${name}.maxLength is too small for the ${counted(held.length, "message")} ${way}`
        : `${name}.messages lacks ${show(table.messages.value(stranger))} ${way}`;
    }
    return undefined;
  }
}

export function pendingIn(network: Topology, nodes: Nodes, state: Int32Array): Pending {
  return {
    asleep: range(network.n).filter((node) => !nodes.local(state, node).awake),
    inFlight: network.channels.map((_, channel) =>
      nodes.inFlight(state, channel).map((id) => JSON.parse(nodes.table.messages.text(id))),
    ),
  };
}
