// How an action under schedules is numbered. A slot is a node's or a channel's. Waking, or receiving a channel's first
// message, is numbered by its slot alone, and the other actions at that slot come in further blocks.
import type { Topology } from "../network/network.ts";
import { MESSAGE_ACTIONS, type MessageAction, NODE_ACTIONS, type NodeAction } from "./action.ts";

export type ScheduledAction = NodeAction | MessageAction;

const KINDS = Math.max(NODE_ACTIONS.length, MESSAGE_ACTIONS.length);

export function eventOf({ n, channelCount }: Topology, action: ScheduledAction): number {
  if ("channel" in action)
    return (
      n + action.channel + (n + channelCount) * (MESSAGE_ACTIONS.indexOf(action.kind) + KINDS * action.place)
    );
  return action.node + (n + channelCount) * NODE_ACTIONS.indexOf(action.kind);
}

export function actionOf({ n, channelCount, channels }: Topology, event: number): ScheduledAction {
  const [slot, block] = [event % (n + channelCount), Math.floor(event / (n + channelCount))];
  if (slot < n) return { kind: NODE_ACTIONS[block], node: slot };
  const [kind, channel] = [MESSAGE_ACTIONS[block % KINDS], slot - n];
  return { kind, node: channels[channel].to, channel, place: Math.floor(block / KINDS) };
}
