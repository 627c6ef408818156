import { MESSAGE_ACTIONS, NODE_ACTIONS, strikesNode } from "../engine/systems/action.ts";
import { withSelfChannels } from "../model/network/build.ts";
import { Topology } from "../model/network/network.ts";
import { messageIn } from "./steps.ts";
import type { Story } from "./story.ts";

const EVENTS = {
  synchronous: ["round"],
  asynchronous: [...NODE_ACTIONS, "action", ...MESSAGE_ACTIONS, "lie"],
  machine: ["machine"],
};

/** What a schema cannot say: that the parts refer to each other. */
export function flawIn({ kind, network, steps, loopsTo, failure }: Story): string | undefined {
  const { uids, channels, root = 0, inputs = uids, roles = uids, names = uids } = network;
  const named = [
    root,
    ...(network.recovering ?? []),
    ...(failure?.nodes ?? []),
    ...(failure?.operations ?? []).map(({ node }) => node),
    ...channels.flatMap(({ from, to }) => [from, to]),
  ];
  if (named.some((node) => node >= uids.length)) return "it names a node that the network does not have";
  if (
    inputs.length !== uids.length ||
    roles.length !== uids.length ||
    names.length !== uids.length ||
    (new Set(uids).size !== uids.length && network.environment?.uids !== "repeated")
  )
    return "the uids or inputs do not fit the nodes";
  if (channels.some(({ inPort, outPort }) => Math.max(inPort, outPort) >= channels.length))
    return "a port is out of range";
  const topology = new Topology({ ...network, uids: [...uids] });
  const isNumbered = (lists: Topology["incoming"]) =>
    lists.flat().length === channels.length && lists.every((ports) => ports.flat().length === ports.length);
  if (!isNumbered(topology.incoming) || !isNumbered(topology.outgoing))
    return "the ports are not numbered from 0";
  if (topology.unreachablePair()) return "the network is not connected";
  if ((loopsTo ?? -1) >= steps.length - 1) return "the loop starts after the last step";
  const { incoming, outgoing, channelCount } = network.selfChannels ? withSelfChannels(topology) : topology;
  const odd = steps.findIndex((step, number) => {
    if (!(number === 0 && kind !== "machine" ? ["start"] : EVENTS[kind]).includes(step.event)) return true;
    if (step.event === "machine") return false;
    const isStray = ([fault, indices]: [string, readonly number[]]) =>
      indices.some((index) => index >= (strikesNode(fault) ? uids.length : channelCount));
    if (
      Object.entries(step.faults ?? {}).some(isStray) ||
      step.lies?.some(({ channel }) => channel >= channelCount)
    )
      return true;
    if ([...MESSAGE_ACTIONS, "lie"].includes(step.event) && messageIn(step) === undefined) return true;
    return step.actions.some(
      ({ node, received = [], sent = [] }) =>
        node >= uids.length ||
        (kind === "asynchronous" && received.length > 1) ||
        [...received, ...(step.struck ? [step.struck] : [])].some(
          ({ port }) => port >= incoming[node].length,
        ) ||
        sent.some(({ port }) => port >= outgoing[node].length),
    );
  });
  return odd < 0 ? undefined : `step ${odd} does not fit the network or the kind of automaton`;
}
