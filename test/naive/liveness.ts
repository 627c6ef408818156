import { explore } from "./explore.ts";
import { STRONG } from "./schedules.ts";

// Liveness by fixed points over sets of states, where the engine uses strongly connected components.

export const LIVENESS = ["eventually", "eventuallyAlways", "leadsTo", "alwaysReachable"];

/**
 * The horizon is disregarded. `steps` is the length of the shortest run that breaks the claim and stops, or
 * `MAX_SAFE_INTEGER` if only endless runs break it.
 */
export function judgeLiveness(cut, claim) {
  const graph = uncut(cut);
  const { vertices, starts } = graph;
  const fails = failing(graph, claim);
  const unfulfilled = () => fairlyStaying(vertices.filter(fails), () => true);
  const broken = {
    eventually: () => unfulfilled().some((vertex) => starts.includes(vertex)),
    eventuallyAlways: () => fairlyStaying(vertices, fails).length > 0,
    leadsTo: () => unfulfilled().some(({ view }) => claim.trigger(view)),
    alwaysReachable: () => vertices.some(fails),
  }[claim.form]();
  const steps = broken ? Math.min(shortestStop(graph, claim, fails), Number.MAX_SAFE_INTEGER) : Infinity;
  return { steps, doubt: vertices.some(({ outside }) => outside), judged: true };
}

/** Whether a run breaks the claim. `path` is its vertices, `edges` lead between them, and it stops or loops. */
export function breaks(graph, claim, { path, edges, loopsTo }) {
  const fails = failing(graph, claim);
  const last = path.at(-1);
  if (loopsTo === undefined ? !last.ends : last !== path[loopsTo]) return false;
  const loop = path.slice(loopsTo ?? -1);
  if (loopsTo !== undefined && !obeys(fairnessIn, path.slice(loopsTo), edges.slice(loopsTo))) return false;
  return {
    eventually: () => path.every(fails),
    eventuallyAlways: () => loop.some(fails),
    leadsTo: () =>
      loop.every(fails) && path.some(({ view }, at) => claim.trigger(view) && path.slice(at).every(fails)),
    alwaysReachable: () => loop.some(fails),
  }[claim.form]();
}

export function uncut(graph) {
  const { spec, network, horizon, maxStates = Infinity } = graph;
  if (horizon === Infinity) return graph;
  graph.uncut ??= explore({ ...spec, horizon: undefined }, network, maxStates);
  return graph.uncut;
}

/** Where the predicate is false; for `alwaysReachable`, where no run that needs no luck with faults makes it true. */
function failing({ vertices }, { form, predicate }) {
  const good = new Set(vertices.filter(({ view }) => predicate(view)));
  if (form === "alwaysReachable") {
    grow(
      good,
      vertices,
      ({ mayThrow, outside, edges }) =>
        mayThrow || outside || edges.some(({ to, optional }) => !optional && good.has(to)),
    );
    const bad = afterLosses(
      vertices,
      vertices.filter((vertex) => !good.has(vertex)),
    );
    return (vertex) => bad.has(vertex);
  }
  return (vertex) => !good.has(vertex);
}

export function grow(set, candidates, belongs) {
  for (let size = -1; size < set.size; ) {
    size = set.size;
    for (const each of candidates.toReversed()) if (!set.has(each) && belongs(each, set)) set.add(each);
  }
  return set;
}

/** These vertices, and those from which an unreliable link comes to one by losing messages. */
export function afterLosses(vertices, some) {
  return grow(new Set(some), vertices, ({ edges }, set) =>
    edges.some(({ to, isLinkLoss }) => isLinkLoss && set.has(to)),
  );
}

// A rule says that a run which takes infinitely many steps that `ask` takes infinitely many that `grant`.
// A step is an edge with its `from`.

const namesIn = (steps, of) => [...new Set(steps.flatMap((step) => of(step) ?? []))];
const sends =
  (name) =>
  ({ posts = [] }) =>
    posts.some((post) => post.name === name);

export function finiteDuplicationIn(steps) {
  return namesIn(steps, ({ duplicates }) => duplicates).map((name) => ({
    ask: ({ duplicates }) => duplicates === name,
    grant: sends(name),
  }));
}

export function fairnessIn(steps) {
  const actions = namesIn(steps, ({ from }) => [...from.enabled]).map((action) =>
    String(action).startsWith(STRONG)
      ? { ask: ({ from }) => from.enabled.has(action), grant: ({ serves }) => serves === action }
      : { ask: () => true, grant: ({ from, serves }) => serves === action || !from.enabled.has(action) },
  );
  const posts = new Map(steps.flatMap(({ posts = [] }) => posts.map(({ name, isDeaf }) => [name, isDeaf])));
  const fairLoss = [...posts].map(([name, isDeaf]) => ({
    ask: sends(name),
    grant: ({ from, delivers }) => delivers === name || isDeaf(from),
  }));
  return [...actions, ...fairLoss, ...finiteDuplicationIn(steps)];
}

export function obeys(rulesIn, path, edges) {
  const steps = edges.map((edge, at) => ({ ...edge, from: path[at] }));
  return rulesIn(steps).every(({ ask, grant }) => !steps.some(ask) || steps.some(grant));
}

const stepsAmong = (vertices, mayStop) =>
  vertices.flatMap((from) =>
    [...from.edges, ...(mayStop && from.ends ? [{ to: from }] : [])].map((edge) => ({ ...edge, from })),
  );

/** The vertices from which these steps lead to one of the `goals`. */
export function leadingTo(goals, steps) {
  const set = new Set(goals.map(({ from }) => from));
  for (let size = -1; size < set.size; ) {
    size = set.size;
    for (const { from, to } of steps.toReversed()) if (set.has(to)) set.add(from);
  }
  return set;
}

/** The steps that are left once each has gone that asks for what no step after it can grant. */
export function recurring(steps, rules) {
  let kept = steps;
  for (const { ask, grant } of rules) {
    const able = leadingTo(kept.filter(grant), kept);
    kept = kept.filter((step) => !ask(step) || able.has(step.to));
  }
  return kept.length === steps.length ? kept : recurring(kept, rules);
}

/** Those of `vertices` from which a fair run stays among them, and meets a `wanted` one again and again. */
function fairlyStaying(vertices, wanted) {
  const steps = stepsAmong(vertices, true);
  const rules = [{ ask: () => true, grant: ({ from }) => wanted(from) }, ...fairnessIn(steps)];
  return [...leadingTo(recurring(steps, rules), steps)];
}

/** On an unreliable link: whether any run, fair or not, goes on for ever without endless duplicates. */
export function goesOnForEver({ vertices }) {
  const steps = stepsAmong(vertices, false);
  return recurring(steps, [{ ask: () => true, grant: () => true }, ...finiteDuplicationIn(steps)]).length > 0;
}

function shortestStop({ vertices }, { form, trigger }, fails) {
  const asks = (vertex, steps) =>
    form === "eventually" ? steps === 0 : form !== "leadsTo" || trigger(vertex.view);
  let owing = [];
  const seen = new Set();
  const deepest = Math.max(...vertices.map(({ depth }) => depth));
  for (let steps = 0; steps <= deepest || owing.length > 0; steps++) {
    const arrived = vertices.filter((vertex) => vertex.depth === steps && asks(vertex, steps));
    owing = [...new Set([...owing, ...arrived])].filter((vertex) => fails(vertex) && !seen.has(vertex));
    if (owing.some(({ ends }) => ends)) return steps;
    for (const vertex of owing) seen.add(vertex);
    owing = owing.flatMap(({ edges }) => edges.map(({ to }) => to));
  }
  return Infinity;
}
