import { fromJson } from "../../src/model/value/decode.ts";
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
  let history = model.history?.start;
  for (const [number, step] of steps.entries()) {
    for (const { node = 0, state } of step.actions ?? [step])
      if (state !== undefined) states[node] = fromJson(state);
    const options =
      number === 0
        ? graph.starts.filter((start) => hasTraitors(start, step)).map((to) => ({ to }))
        : [...path.at(-1).edges, ...path.at(-1).stutters].filter((each) => fits(each, step));
    const edge = options.find(({ to: { view } }) => keyOf(view.states ?? [view.state]) === keyOf(states));
    if (edge === undefined) throw new Error(`step ${number} cannot happen: ${JSON.stringify(step)}`);
    if (step.history !== undefined) history = fromJson(step.history);
    if (keyOf(history) !== keyOf(edge.to.view.history)) throw new Error(`step ${number} has a wrong history`);
    path.push(edge.to);
    if (number > 0) edges.push(edge);
  }
  return { graph, path, edges, loopsTo };
}

const hasTraitors = ({ nodes }, { faults }) =>
  nodes.every(({ index, byzantine }) => byzantine === Boolean(faults?.byzantine?.includes(index)));

function fits({ what, moves, to }, { event, label, name, actions, struck, faults, lies = [] }) {
  if (event === "machine") return what === label;
  if (event === "round") {
    const inOrder = lies.toSorted((a, b) => a.channel - b.channel);
    return (
      keyOf(what) === keyOf({ crashed: [], restarted: [], unsent: [], lost: [], ...faults, lies: inOrder })
    );
  }
  const [{ node, received, sent = [] }] = actions;
  const envelope = struck ?? received?.[0];
  const told = [event, node, ...(envelope ? [envelope.port, envelope.message] : []), ...(name ? [name] : [])];
  const crashes = moves.length > 0 && to.nodes[moves[0].index].crashed;
  return keyOf([what, moves[0]?.sent ?? [], crashes]) === keyOf([told, sent, faults?.crashed !== undefined]);
}

/** A graph that has this run and no other, so that a claim can be judged on the run alone. */
export function alone({ graph, path, edges }) {
  const vertices = path.map((vertex, depth) => ({ ...vertex, depth, edges: [], stutters: [] }));
  for (const [at, edge] of edges.entries()) vertices[at].edges.push({ ...edge, to: vertices[at + 1] });
  return { ...graph, starts: [vertices[0]], vertices };
}
