import { keyOf } from "../naive/data.ts";
import { isBounded, judge } from "../naive/judge.ts";
import { LIVENESS } from "../naive/liveness.ts";
import { allPairs } from "../naive/networks.ts";

/** What a generated protocol exercises, according to the naive explorer. */
export function protocolFeaturesOf({ automaton, place }, graph, claims) {
  const edges = graph.vertices.flatMap(({ edges }) => edges);
  const moves = edges.flatMap(({ moves }) => moves);
  const ran = (flag) => moves.some(({ index, action }) => handlersAt(graph, index).actions?.[action]?.[flag]);
  const swaps = place.cluster ? swapsIn(graph.network) : [];
  const isSymmetric = swaps.every((swap) => survives(swap, graph));
  const present = {
    "to itself": graph.vertices.some(({ view }) =>
      view.channels?.some(({ from, to, messages }) => from === to && messages.length > 0),
    ),
    "a message outlives a crash": edges.some(
      ({ moves: [move], to }) =>
        move?.event === "recover" &&
        to.view.channels?.some(
          ({ from, to, messages }) => to === move.index && from !== to && messages.length > 0,
        ),
    ),
    "an end with a message waiting": graph.vertices.some(
      ({ edges, view }) => edges.length === 0 && view.channels?.some(({ messages }) => messages.length > 0),
    ),
    "an optional action": ran("optional"),
    "an idle action": ran("whenIdle"),
    "an action without effect": graph.vertices.some(({ stutters }) => stutters.length > 0),
    roles: graph.network.roles !== undefined,
    history: new Set(graph.vertices.map(({ view }) => keyOf(view.history))).size > 1,
    within: isBounded(graph) && edges.length > 0,
    symmetric: swaps.length > 0 && isSymmetric && graph.vertices.length > 10,
    asymmetric: !isSymmetric && automaton.asymmetry !== undefined,
    "fairness matters": automaton.kind === "machine" && matters(graph, claims, () => []),
  };
  return Object.keys(present).filter((feature) => present[feature]);
}

function handlersAt({ spec: { automaton }, network: { roles } }, index) {
  return roles ? automaton.handlers[roles[index]] : automaton.handlers;
}

const swapsIn = ({ uids, roles }) =>
  allPairs(uids.length, false).filter(([a, b]) => roles?.[a] === roles?.[b]);

/** Whether the reachable states are the same with two nodes exchanged, as far as they do not hold names. */
function survives([a, b], { vertices }) {
  const rows = vertices.map(({ nodes }) => nodes.map(({ state }) => keyOf([state.value, state.fuel])));
  const known = new Set(rows.map(String));
  return rows.every((row) => known.has(String(row.with(a, row[b]).with(b, row[a]))));
}

/** Whether some verdict changes with other duties, or with these changes to each edge. */
export function matters(graph, claims, dutyFor, changes = () => ({})) {
  const copies = new Map(
    graph.vertices.map((vertex) => [
      vertex,
      { ...vertex, enabled: new Set([...vertex.enabled].flatMap(dutyFor)) },
    ]),
  );
  for (const copy of copies.values())
    copy.edges = copy.edges.map((edge) => ({
      ...edge,
      ...changes(edge),
      serves: edge.serves && dutyFor(edge.serves),
      to: copies.get(edge.to),
    }));
  const unfair = {
    ...graph,
    starts: graph.starts.map((start) => copies.get(start)),
    vertices: [...copies.values()],
  };
  return claims.some(
    (claim) => LIVENESS.includes(claim.form) && judge(graph, claim).steps !== judge(unfair, claim).steps,
  );
}
