// The messages that `accepts` keeps waiting. A story's reader has no automaton to ask, so the story lists them.
import type { BaseSystem } from "../engine/systems/automaton-system.ts";
import { ChannelSystem } from "../engine/systems/channel-system.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { Parse } from "../usercode/field-order.ts";
import type { InFlight } from "./snapshot.ts";
import type { Story } from "./story.ts";

export function waitingIn({ nodes }: BaseSystem, state: Int32Array, parse: Parse): Story["waiting"] {
  if (!(nodes instanceof ChannelSystem && nodes.hasRefusals)) return undefined;
  try {
    const waiting = nodes.wires.channels.flatMap((_, channel) => {
      const refused = nodes.refusedOn(state, nodes.wires.n + channel);
      const held = refused.length > 0 && nodes.channels.isFifo ? nodes.inFlight(state, channel) : refused;
      return [...new Set(held)].map((id) => ({
        channel,
        message: parse(nodes.table.messages.text(id)),
      }));
    });
    return waiting.length > 0 ? waiting : undefined;
  } catch (error) {
    // The run did not need these calls, so what goes wrong in one must not hide its failure.
    if (error instanceof UserError || error instanceof LimitReached) return undefined;
    throw error;
  }
}

/** Tells whether a message that is in flight after the story's last step is waiting. */
export function waitsAfter({ waiting = [] }: Story): (inFlight: InFlight) => boolean {
  const keyOf = ({ channel, message }: InFlight) => JSON.stringify([channel, message]);
  const keys = new Set(waiting.map(keyOf));
  return (inFlight) => keys.size > 0 && keys.has(keyOf(inFlight));
}
