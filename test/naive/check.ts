import { sum } from "./data.ts";
import { explore } from "./explore.ts";
import { isBounded, isCut, judge, together } from "./judge.ts";
import { withGivens } from "./networks.ts";

// The naive explorer: the documented semantics, done in the plainest way, with no code from the engine.

const NO_EXCEPTION = "no handler throws";

/** The state graph of each instance. `maxStates` is for them all together. */
export function exploreAll(spec, networks, maxStates = Infinity) {
  let room = maxStates;
  return networks
    .flatMap((network) => withGivens(network, spec))
    .map((network) => {
      const graph = explore(spec, network, room);
      room -= graph.vertices.length;
      return { ...graph, maxStates };
    });
}

/** `[{ nodes, graphs }]`, smallest first. */
export function bySize(graphs) {
  const sizes = [...new Set(graphs.map(({ network }) => network.uids.length))].sort((a, b) => a - b);
  return sizes.map((nodes) => ({
    nodes,
    graphs: graphs.filter(({ network }) => network.uids.length === nodes),
  }));
}

export function countsOf(all) {
  return bySize(all).map(({ nodes, graphs }) => ({
    nodes,
    instances: graphs.length,
    states: sum(graphs.map(({ vertices }) => vertices.filter(({ outside }) => !outside).length)),
    transitions: sum(graphs.flatMap(({ vertices }) => vertices.map(({ edges }) => edges.length))),
  }));
}

/**
 * Each claim's `{ name, verdict, failures }`, and then the exception's if there is one. A failure is `{ network,
 * steps }`. `narrowed` says that the graphs are not the whole of a declared scope.
 */
export function verdictsOf(graphs, claims, narrowed) {
  const failuresIn = (lengths) =>
    graphs.map(({ network }, i) => ({ network, steps: lengths[i] })).filter(({ steps }) => steps < Infinity);
  const exceptions = failuresIn(graphs.map(({ thrownAt }) => thrownAt));
  const isEmpty = graphs.every(({ vertices }) => vertices.every(({ outside }) => outside));
  const verdicts = claims.map((claim) => {
    const results = graphs.map((graph) => judge(graph, claim));
    const { steps, doubt, judged } = together(results);
    const cut = graphs.some((graph) => isCut(graph) || isBounded(graph));
    const open = doubt || !judged || isEmpty || exceptions.length > 0;
    return {
      name: claim.name,
      verdict: verdictOn(claim, steps < Infinity, open, narrowed, cut),
      failures: claim.form === "reachable" ? [] : failuresIn(results.map(({ steps }) => steps)),
    };
  });
  if (exceptions.length === 0) return verdicts;
  return [...verdicts, { name: NO_EXCEPTION, verdict: "violated", failures: exceptions }];
}

function verdictOn({ form, isFalse }, found, open, narrowed, cut) {
  if (found) return form === "reachable" ? "holds" : isFalse ? "refuted" : "violated";
  if (open) return "inconclusive";
  if (form === "reachable") return narrowed || cut ? "inconclusive" : "violated";
  if (!isFalse || narrowed) return "holds";
  return cut ? "inconclusive" : "violated";
}
