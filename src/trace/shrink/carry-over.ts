import { type Renumbering, type ReplayStep, renumbered } from "../../engine/systems/action.ts";
import { NO_NODE } from "../../engine/systems/system.ts";
import type { Topology } from "../../model/network/network.ts";
import { GONE, type Reshaped } from "../../model/network/reshape.ts";

/** The same steps on a reshaped network, as far as they still mean something there. */
export function carryOver(steps: readonly ReplayStep[], old: Topology, reshaped: Reshaped): ReplayStep[] {
  const to = renumberingOf(old, reshaped);
  return steps.flatMap((step) => {
    const action = renumbered(step.action, to);
    const outcomes = [...step.outcomes].flatMap(([node, outcome]): [number, number][] => {
      const heir = node === NO_NODE ? node : to.node(node);
      return heir === undefined ? [] : [[heir, outcome]];
    });
    return action ? [{ action, outcomes: new Map(outcomes) }] : [];
  });
}

function renumberingOf(old: Topology, { network, nodes }: Reshaped): Renumbering {
  const byEnds = new Map(network.channels.map(({ from, to }, index) => [from * network.n + to, index]));
  const channels = old.channels.map(({ from, to, inPort }) => {
    if (nodes[to] === GONE) return undefined;
    if (old.wiring.shape === "ring") return network.incoming[nodes[to]][inPort];
    return nodes[from] === GONE ? undefined : byEnds.get(nodes[from] * network.n + nodes[to]);
  });
  return {
    node: (node) => (nodes[node] === GONE ? undefined : nodes[node]),
    // The nodes' channels to themselves are numbered after the others.
    channel: (channel) => {
      const own = nodes[channel - channels.length];
      return own === undefined ? channels[channel] : own === GONE ? undefined : network.channelCount + own;
    },
  };
}
