import { keyOf, product, sum } from "./data.ts";
import { fairnessIn, leadingTo, recurring } from "./liveness.ts";

// Chance against an adversary, by listing every plan that it could have for one step. The engine lists none.

/** One call's plans, given the `draws` of each of its outcomes. A plan is a list of `[draws, probability]`. */
function plansOfCall(ways, depth = 0) {
  const next = ways[0][depth];
  if (next === undefined) return [[[ways[0], 1]]];
  const picks = [...new Set(ways.map((draws) => draws[depth].pick))];
  const later = picks.map((pick) =>
    plansOfCall(
      ways.filter((draws) => draws[depth].pick === pick),
      depth + 1,
    ),
  );
  if (!next.isFlip) return later.flat();
  return product(later).map((plans) => plans.flat().map(([draws, odds]) => [draws, odds / picks.length]));
}

/** A vertex's plans, each a list of `[step, probability]`. A crash inside a step has none, since it cannot recur. */
function plansAt(from) {
  const steps = [...from.edges, ...from.stutters].map((edge) => ({ ...edge, from }));
  const eventOf = ({ what, duplicates }) => keyOf([what, duplicates]);
  return [...new Set(steps.map(eventOf))].flatMap((event) => {
    const own = steps.filter((step) => eventOf(step) === event && step.draws);
    if (own.length === 0) return [];
    const byDraws = new Map(own.map((step) => [keyOf(step.draws), step]));
    const calls = own[0].draws.map((_, call) => plansOfCall(own.map(({ draws }) => draws[call])));
    return product(calls).map((plans) =>
      product(plans).map((way) => [
        byDraws.get(keyOf(way.map(([draws]) => draws))),
        way.reduce((all, [, odds]) => all * odds, 1),
      ]),
    );
  });
}

/** Those of the vertices from which an adversary can stay among them, and be fair with probability 1. */
export function stayingAmong(vertices) {
  const stops = vertices.filter(({ ends }) => ends).map((from) => [{ from, to: from }]);
  let plans = [...stops, ...vertices.flatMap(plansAt).map((plan) => plan.map(([step]) => step))];
  const rules = [{ ask: () => true, grant: () => true }, ...fairnessIn(plans.flat())];
  for (let count = -1; count !== plans.length; ) {
    count = plans.length;
    const kept = new Set(recurring([...new Set(plans.flat())], rules));
    plans = plans.filter((plan) => plan.every((step) => kept.has(step)));
  }
  return plans.map(([{ from }]) => from);
}

export function isAlmostSure({ vertices, starts }, predicate) {
  const failing = vertices.filter(({ view }) => !predicate(view));
  const steps = failing.flatMap((from) => from.edges.map(({ to }) => ({ from, to })));
  const lost = leadingTo(
    stayingAmong(failing).map((from) => ({ from })),
    steps,
  );
  return !starts.some((start) => lost.has(start));
}

/** The expected steps from the one start until the predicate is true, by value iteration. `best` is `Math.min` or `Math.max`. */
export function expectedSteps({ starts: [start] }, predicate, best) {
  const open = new Map(predicate(start.view) ? [] : [[start, plansAt(start)]]);
  for (const { edges } of open.keys())
    for (const { to } of edges) if (!open.has(to) && !predicate(to.view)) open.set(to, plansAt(to));
  const values = new Map();
  const mean = (plan) => 1 + sum(plan.map(([{ to }, odds]) => odds * (values.get(to) ?? 0)));
  for (let before = -1; sum([...values.values()]) - before > 1e-9; ) {
    before = sum([...values.values()]);
    for (const [vertex, plans] of open) values.set(vertex, best(...plans.map(mean)));
  }
  return values.get(start) ?? 0;
}
