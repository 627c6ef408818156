import type { Topology } from "../../model/network/network.ts";
import { MESSAGE_ACTIONS, NODE_ACTIONS, type ScheduledAction } from "./action.ts";
import type { Lies } from "./lies.ts";
import type { Process } from "./local-state.ts";

const AT_CHANNELS = [...MESSAGE_ACTIONS, "lie"] as const;

/**
 * Numbers the actions under schedules. A source is a node's slot or a channel's. Waking, or receiving a channel's
 * first message, has the number of its source, and the other actions at that source come in further blocks.
 */
export class ScheduleEvents {
  /** Of sources. */
  readonly count: number;

  constructor(
    private readonly wires: Topology,
    private readonly processes: readonly Process[],
    private readonly lies: Lies,
  ) {
    this.count = wires.n + wires.channelCount;
  }

  atNode(node: number, kind: (typeof NODE_ACTIONS)[number]): number {
    return node + this.count * NODE_ACTIONS.indexOf(kind);
  }

  /** By its place in the node's signature. */
  ofAction(node: number, index: number): number {
    return node + this.count * (NODE_ACTIONS.length + index);
  }

  /** The inverse. It is negative for the node's other events. */
  actionIndexOf(event: number): number {
    return Math.floor(event / this.count) - NODE_ACTIONS.length;
  }

  /** `place` is the message's in its channel, or the number of a lie. */
  atChannel(source: number, kind: (typeof AT_CHANNELS)[number], place: number): number {
    return source + this.count * (AT_CHANNELS.indexOf(kind) + AT_CHANNELS.length * place);
  }

  placeOf(event: number): number {
    return Math.floor(event / this.count / AT_CHANNELS.length);
  }

  /** Nothing for an action or a lie that today's spec does not have. */
  eventOf(action: ScheduledAction): number | undefined {
    const { node } = action;
    if (action.kind === "action") {
      const index = this.processes[node].signature.actions.findIndex(({ name }) => name === action.name);
      return index < 0 ? undefined : this.ofAction(node, index);
    }
    if (!("channel" in action)) return this.atNode(node, action.kind);
    const place = action.kind === "lie" ? this.lies.texts.indexOf(action.message) : action.place;
    if (place < 0 || action.channel >= this.wires.channelCount) return undefined;
    return this.atChannel(this.wires.n + action.channel, action.kind, place);
  }

  actionOf(event: number): ScheduledAction {
    const { n, channels } = this.wires;
    const [source, block] = [event % this.count, Math.floor(event / this.count)];
    if (source < n && block < NODE_ACTIONS.length) return { kind: NODE_ACTIONS[block], node: source };
    if (source < n)
      return {
        kind: "action",
        node: source,
        name: this.processes[source].signature.actions[this.actionIndexOf(event)].name,
      };
    const [kind, channel, place] = [AT_CHANNELS[block % AT_CHANNELS.length], source - n, this.placeOf(event)];
    const node = channels[channel].to;
    return kind === "lie"
      ? { kind, node, channel, message: this.lies.texts[place] }
      : { kind, node, channel, place };
  }
}
