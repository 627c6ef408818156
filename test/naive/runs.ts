// What can be said about the runs through a state graph. A length of Infinity means that there is no such run.

/** With no horizon, predicates must not tell round r from r + 2 from here on. That keeps the visits finite. */
export const LAST_DISTINCT_ROUND = 8;

/** Each `{ vertex, round }` that some run has, earliest first. Without rounds, each vertex once. */
export function visitsOf({ spec, starts, vertices, horizon }) {
  if (spec.automaton.kind !== "synchronous")
    return vertices.map((vertex) => ({ vertex, round: vertex.depth }));
  const seen = new Map(vertices.map((vertex) => [vertex, new Set()]));
  const visits = [];
  function visit(vertex, round) {
    const clock =
      horizon < Infinity || round < LAST_DISTINCT_ROUND ? round : LAST_DISTINCT_ROUND + (round % 2);
    if (!seen.get(vertex).has(clock)) visits.push({ vertex, round });
    seen.get(vertex).add(clock);
  }
  for (const vertex of starts) visit(vertex, 0);
  for (const { vertex, round } of visits) {
    // A round in which nothing happens still passes.
    if (round < horizon) for (const { to } of [...vertex.edges, ...vertex.stutters]) visit(to, round + 1);
  }
  return visits;
}

/** Stem and loop together, of a run that closes its loop within the horizon. */
export function shortestLasso({ vertices, horizon }) {
  let best = Infinity;
  for (const entry of vertices) {
    const lengths = new Map([[entry, entry.depth]]);
    for (const [vertex, length] of lengths) {
      if (length >= Math.min(best, horizon)) break;
      for (const { to } of vertex.edges) {
        if (to === entry) best = length + 1;
        if (!lengths.has(to)) lengths.set(to, length + 1);
      }
    }
  }
  return best;
}

/** The most that a run of up to 0, 1, 2, … steps sends. It stops when longer runs can send no more. */
function* mostSentBySteps({ starts, horizon, system }) {
  let sent = new Map(starts.map((vertex) => [vertex, system.setUpMessages ?? 0]));
  for (let steps = 0, grew = true; grew && steps <= horizon; steps++) {
    yield Math.max(0, ...sent.values());
    const next = new Map(sent);
    grew = false;
    for (const [vertex, before] of sent) {
      for (const { to, messages } of vertex.edges) {
        if (before + messages <= (next.get(to) ?? -1)) continue;
        next.set(to, before + messages);
        grew = true;
      }
    }
    sent = next;
  }
}

export function shortestOverrun(graph, bound) {
  let steps = 0;
  for (const sent of mostSentBySteps(graph)) {
    if (sent > bound) return steps;
    steps++;
  }
  return Infinity;
}

export function mostSent(graph) {
  const totals = [];
  for (const sent of mostSentBySteps(graph)) {
    // Only a cycle that sends can improve on a run with as many steps as there are states.
    if (totals.push(sent) > graph.vertices.length + 1 && graph.horizon === Infinity) return Infinity;
  }
  return totals.at(-1);
}
