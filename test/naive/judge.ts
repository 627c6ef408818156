import { keyOf } from "./data.ts";
import { boundOn } from "./explore.ts";
import { trafficOf } from "./history.ts";
import { shortestUnlinearizable } from "./linearizability.ts";
import { afterLosses, goesOnForEver, grow, judgeLiveness, LIVENESS } from "./liveness.ts";
import { shortestLasso, shortestOverrun, visitsOf } from "./runs.ts";
import { shortestUnmatched } from "./simulation.ts";

export const isActive = (before, after, { sent }) =>
  sent.length > 0 || keyOf(before.output) !== keyOf(after.output);

export const isCut = (graph) =>
  visitsOf(graph).some(({ vertex, round }) => round === graph.horizon && vertex.goesOn);

/** Whether `within` cut a run. */
export const isBounded = ({ vertices }) => vertices.some(({ outside }) => outside);

/** The vertices from which no run ends, throws or is cut. A horizon cuts every run that goes on. */
export function trappedIn({ vertices, horizon }) {
  if (horizon < Infinity) return [];
  const free = grow(
    new Set(),
    vertices,
    (vertex, set) =>
      vertex.ends || vertex.outside || vertex.throws || vertex.edges.some(({ to }) => set.has(to)),
  );
  return [
    ...afterLosses(
      vertices,
      vertices.filter((vertex) => !free.has(vertex)),
    ),
  ];
}

/**
 * Judges a claim on one state graph. A claim is `{ form }`, named after a function of the API, with that function's
 * `predicate`, `bound`, `parts`, `object`, or `other` and `relation`. The result is `{ steps, doubt, judged }`, where `steps`
 * is the length of the shortest run that breaks the claim, or that reaches it.
 */
export function judge(graph, claim) {
  const { form, predicate } = claim;
  const bound = boundOn(claim.bound, graph.system.network);
  const all = (parts) => together(parts.map((part) => judge(graph, part)));
  if (LIVENESS.includes(form)) return judgeLiveness(graph, claim);
  switch (form) {
    case "allOf":
      return all(claim.parts);
    case "terminates": {
      const doubt = isCut(graph) || isBounded(graph);
      if (!graph.spec.environment?.unreliable) return { steps: shortestLasso(graph), doubt, judged: true };
      return { steps: goesOnForEver(graph) ? Number.MAX_SAFE_INTEGER : Infinity, doubt, judged: true };
    }
    case "linearizable":
      return { steps: shortestUnlinearizable(graph, claim.object), doubt: false, judged: true };
    case "maxMessages":
      return { steps: shortestOverrun(graph, bound), doubt: false, judged: true };
    case "simulates":
      return { steps: shortestUnmatched(graph, claim), doubt: false, judged: true };
    case "maxRounds": {
      const inTime = (before, after, traffic) => !isActive(before, after, traffic) || after.round <= bound;
      const cutShort = { steps: Infinity, doubt: isCut(graph) && graph.horizon <= bound, judged: true };
      return together([judge(graph, { form: "everyNodeStep", predicate: inTime }), cutShort]);
    }
    case "everyNodeByRound":
      return together([
        judge(graph, { form: "everyNode", predicate: (node) => node.round < bound || predicate(node) }),
        judgePredicate(graph, { form: "everyNodeAtEnd", predicate, ignoresCuts: true }),
        { steps: Infinity, doubt: isCut(graph) && graph.horizon < bound, judged: false },
      ]);
    default:
      return judgePredicate(graph, claim);
  }
}

export function together(results) {
  return {
    steps: Math.min(...results.map(({ steps }) => steps)),
    doubt: results.some(({ doubt }) => doubt),
    judged: results.some(({ judged }) => judged),
  };
}

function judgePredicate(graph, { form, predicate, ignoresCuts }) {
  let readsRound = false;
  const at = (view, round) => ({
    ...view,
    get round() {
      readsRound = true;
      return round;
    },
  });
  const ofNodes = ({ vertex, round }) =>
    vertex.nodes.filter(({ byzantine }) => !byzantine).map((node) => predicate(at(node, round)));
  const ofNetwork = ({ vertex, round }) => predicate(at(vertex.view, round));
  const ofEveryNode = (visit) => !ofNodes(visit).includes(false);
  const ofStep = ({ vertex, to, round }) => predicate(at(vertex.view, round - 1), at(to.view, round));
  const ofMoves = ({ vertex, to, moves, round }) =>
    moves.every((move) =>
      predicate(at(vertex.nodes[move.index], round - 1), at(to.nodes[move.index], round), trafficOf(move)),
    );

  const visits = visitsOf(graph);
  const ends = visits.filter(
    ({ vertex, round }) => vertex.ends || (round === graph.horizon && !vertex.outside),
  );
  // Under a horizon rounds are counted, so even one at rest changes something.
  const seesStutters = form === "everyNodeStep" || graph.horizon < Infinity;
  const edgesOf = ({ edges, stutters }) => (seesStutters ? [...edges, ...stutters] : edges);
  const steps = visits
    .filter(({ round }) => round < graph.horizon)
    .flatMap(({ vertex, round }) => edgesOf(vertex).map((edge) => ({ ...edge, vertex, round: round + 1 })))
    // The link's losses are no events of a run.
    .filter(({ isLinkLoss }) => !isLinkLoss);
  const [occasions, passes] = {
    invariant: [visits, ofNetwork],
    reachable: [visits, (visit) => !ofNetwork(visit)],
    everyNode: [visits, ofEveryNode],
    atMostOne: [visits, (visit) => ofNodes(visit).filter(Boolean).length <= 1],
    atEnd: [ends, ofNetwork],
    everyNodeAtEnd: [ends, ofEveryNode],
    step: [steps, ofStep],
    everyNodeStep: [steps, ofMoves],
  }[form];

  const first = occasions.find((occasion) => (!ignoresCuts || occasion.vertex.ends) && !passes(occasion));
  const roundsNeverEnd = readsRound && graph.horizon === Infinity && shortestLasso(graph) < Infinity;
  return {
    steps: first?.round ?? Infinity,
    doubt: roundsNeverEnd || (occasions === ends && (ends.length === 0 || trappedIn(graph).length > 0)),
    judged: occasions.length > 0,
  };
}
