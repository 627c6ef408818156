import { fromJson } from "../../src/value/decode.ts";
import { keyOf } from "./data.ts";
import { explore } from "./explore.ts";

const explored = new WeakMap();

function graphOf(model, network) {
  const known = explored.get(model) ?? explored.set(model, new Map()).get(model);
  const key = keyOf(network);
  const channels = network.channels.map((channel, link) => ({ ...channel, link }));
  const wiring = { ...network, channels, weights: channels.map(({ weight }) => weight) };
  if (!known.has(key)) known.set(key, explore({ ...model, horizon: undefined }, wiring));
  return known.get(key);
}

/** The naive graph of a story's network, and the story as a run in it. Throws if it is not one. */
export function follow(model, { network, steps, loopsTo }) {
  const graph = graphOf(model, network);
  const [path, edges, states] = [[], [], []];
  for (const [number, step] of steps.entries()) {
    for (const { node = 0, state } of step.actions ?? [step])
      if (state !== undefined) states[node] = fromJson(state);
    const options =
      number === 0
        ? graph.starts.map((to) => ({ to }))
        : path.at(-1).edges.filter((each) => fits(each, step));
    const edge = options.find(({ to: { view } }) => keyOf(view.states ?? [view.state]) === keyOf(states));
    if (edge === undefined) throw new Error(`step ${number} cannot happen: ${JSON.stringify(step)}`);
    path.push(edge.to);
    if (number > 0) edges.push(edge);
  }
  return { graph, path, edges, loopsTo };
}

function fits({ what, moves }, { event, label, actions, struck, faults }) {
  if (event === "machine") return what === label;
  if (event === "round") return keyOf(what) === keyOf({ crashed: [], unsent: [], lost: [], ...faults });
  const [{ node, received, sent = [] }] = actions;
  const envelope = struck ?? received?.[0];
  const told = [event, node, ...(envelope ? [envelope.port, envelope.message] : [])];
  return keyOf([what, moves[0]?.sent ?? []]) === keyOf([told, sent]);
}
