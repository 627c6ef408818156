import fc from "fast-check";
import { keyOf, upTo } from "../naive/data.ts";
import { mostSent } from "../naive/runs.ts";
import { hash } from "./hash.ts";

// Claims aimed at one spot of a state graph: "these nodes are never like this at once". Each node's part is taken
// from a state that exists, so the claim fails in very few states or only just holds. A reduction that skips a state
// or invents one shows here, where a claim drawn blindly would fail everywhere or nowhere.

const FORMS = [
  ...["invariant", "invariant", "invariant", "reachable", "atMostOne", "step", "atEnd"],
  ...["everyNode", "everyNodeStep", "maxMessages"],
];

export const randomAim = fc.record({
  form: fc.constantFrom(...FORMS),
  seed: fc.nat(1e6),
  // Each is read only where those before it match.
  reads: fc.constantFrom(
    ["outputs"],
    ["outputs"],
    ["states"],
    ["outputs", "states"],
    ["outputs", "channels"],
  ),
  /** Whether the nodes' parts come from one state. */
  together: fc.boolean(),
  isFalse: fc.constantFrom(false, false, false, true),
});

/** Of a few tries, the one that the fewest states match. */
export function aimClaim(aim, graph, name) {
  const tries = upTo(6).map((offset) => oneTry({ ...aim, seed: aim.seed + 3 * offset }, graph, name));
  const matching = ({ form, predicate }) =>
    graph.vertices.filter(({ view, nodes }) =>
      form === "atMostOne" ? nodes.filter(predicate).length > 1 : predicate(view) === (form === "reachable"),
    ).length;
  if (!["invariant", "reachable", "atMostOne"].includes(aim.form)) return tries[0];
  const counts = tries.map(matching);
  return tries[counts.indexOf(Math.min(...counts))];
}

function oneTry({ form, seed, reads, together, isFalse }, graph, name) {
  const claim = { form, name, isFalse: isFalse && form !== "reachable" };
  const draw = (list, ...salt) => list[hash(seed, salt) % list.length];
  const { uids } = graph.network;
  const vertices = graph.vertices.filter(({ ends }) => ends || form !== "atEnd");
  if (form === "maxMessages")
    return { ...claim, bound: Math.max(0, Math.min(mostSent(graph), 30) - (seed % 2)) };
  if (vertices.length === 0) return { ...claim, predicate: () => true };
  const sources = [0, 1].map((salt) => uids.map((uid) => draw(vertices, together ? 0 : uid, salt)));
  const sourceOf = (uid, salt) => sources[salt][uids.indexOf(uid)];

  const part = (view, field, uid) => {
    const index = view.network.uids.indexOf(uid);
    if (field !== "channels") return keyOf(view[field][index]);
    return keyOf(
      view.channels.flatMap(({ to, messages }) => (to === index ? messages.map(keyOf) : [])).sort(),
    );
  };
  const watched = seed % 3 ? uids : [draw(uids, 1), draw(uids, 2)];
  const matches = (view, salt = 0) =>
    reads.every((field) =>
      watched.every((uid) => part(view, field, uid) === part(sourceOf(uid, salt).view, field, uid)),
    );
  const ofNode = (node) => keyOf([node.awake, reads.includes("states") ? node.state : node.output]);
  const isTarget = (node, salt = 0) =>
    watched.includes(node.uid) &&
    ofNode(node) === ofNode(sourceOf(node.uid, salt).nodes[uids.indexOf(node.uid)]);

  const predicate = {
    invariant: (view) => !matches(view),
    atEnd: (view) => !matches(view),
    reachable: (view) => matches(view),
    step: (before, after) => !matches(before) || !matches(after, 1),
    atMostOne: (node) => isTarget(node),
    everyNode: (node) => node.uid !== watched[0] || !isTarget(node),
    everyNodeStep: (before, after) => !isTarget(before) || !isTarget(after, 1),
  }[form];
  return { ...claim, predicate };
}

/**
 * Claims that are true of just the views that some run shows. Each strikes what it is shown off its `unseen`. If a
 * reduction proves one and leaves a view unseen, it would also prove the false claim that differs only there.
 */
export function tightClaims({ vertices, network: { uids } }) {
  const byUid = (view, field) => uids.map((uid) => view[field][view.network.uids.indexOf(uid)]);
  const ofNode = ({ uid, awake, state }) => [uid, awake, state];
  const views = vertices.map(({ view }) => [view]);
  const edges = vertices.flatMap((from) => from.edges.map((edge) => ({ from, ...edge })));
  const moves = edges.map(({ from, to, moves: [move] }) => [
    from.nodes[move.index],
    to.nodes[move.index],
    move,
  ]);
  const tight = (form, occasions, read) => {
    const real = new Set(occasions.map((seen) => keyOf(read(...seen))));
    const unseen = new Set(real);
    const predicate = (...seen) => {
      const key = keyOf(read(...seen));
      unseen.delete(key);
      return real.has(key);
    };
    return { form, name: form, predicate, unseen };
  };
  const statesAtTimes = (view) => [
    byUid(view, "outputs"),
    hash(byUid(view, "outputs")) % 3 || byUid(view, "states"),
  ];
  const ends = vertices.filter(({ ends }) => ends).map(({ view }) => [view]);
  return [
    tight("invariant", views, (view) => byUid(view, "outputs")),
    tight("invariant", views, statesAtTimes),
    tight("atEnd", ends, (view) => byUid(view, "states")),
    tight(
      "step",
      edges.map(({ from, to }) => [from.view, to.view]),
      (before, after) => [before, after].map((view) => byUid(view, "outputs")),
    ),
    tight(
      "everyNode",
      vertices.flatMap(({ nodes }) => nodes.map((node) => [node])),
      ofNode,
    ),
    tight("everyNodeStep", moves, (before, after, { received, sent }) => [
      ofNode(before),
      ofNode(after),
      received,
      sent,
    ]),
  ];
}
