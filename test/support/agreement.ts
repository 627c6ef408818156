import fc from "fast-check";
import { expect } from "vitest";
import { exploreAll, verdictsOf } from "../naive/check.ts";
import { alone, follow } from "../naive/follow.ts";
import { isCut, judge, trappedIn } from "../naive/judge.ts";
import { breaks, finiteDuplicationIn, LIVENESS, obeys } from "../naive/liveness.ts";
import { small } from "./small.ts";

// What it means for a result to agree with the naive explorer. `built` is a built random spec, with a set `seen` that
// collects what the results exercised.

export function naively({ model, networks, claims, narrowed }, maxStates, minStates = 0) {
  return small(() => {
    const graphs = exploreAll(model, networks, maxStates);
    fc.pre(graphs.every(({ vertices }) => vertices.length >= minStates));
    const verdicts = verdictsOf(graphs, claims, narrowed);
    return { graphs, byName: new Map(verdicts.map((each) => [each.name, each])) };
  });
}

const SAFETY =
  "invariant atEnd step everyNode everyNodeAtEnd everyNodeStep atMostOne maxMessages linearizable".split(" ");

const claimOf = (name, { claims }) => claims.find((claim) => claim.name === name);

export function expectSame(result, { graphs, byName }, built, findsShortest = true) {
  expect(result.properties.length, result.message).toBe(byName.size);
  for (const property of result.properties) {
    const { name, verdict, counterexample } = property;
    const form = claimOf(name, built)?.form;
    built.seen.add(`${form} ${verdict}`).add(verdict);
    // The naive explorer looks past the horizon for liveness, and the engine need not.
    if (LIVENESS.includes(form) && verdict === "inconclusive" && graphs.some(isCut)) continue;
    expect(verdict, `${name}: ${property.message ?? result.message}`).toBe(byName.get(name).verdict);
    if (property.trap) expectTrapped(property, built);
    if (counterexample === undefined) continue;
    expectReal(property, built);
    const { nodes, steps, shortest, story } = counterexample;
    const { failures } = byName.get(name);
    expect(nodes, name).toBe(Math.min(...failures.map(({ network }) => network.uids.length)));
    if (shortest)
      expect(
        failures.map((each) => each.steps),
        name,
      ).toContain(steps);
    else if (findsShortest) expect(story.loopsTo, name).toBeDefined();
  }
}

/** The story is a run of the naive explorer's too, and no end can be reached after it. */
function expectTrapped({ name, trap }, built) {
  const { graph, path } = follow(built.model, trap.story);
  expect(trappedIn(graph).includes(path.at(-1)), name).toBe(true);
  built.seen.add("a trap");
}

/** A search that is cut short, or random runs, may miss a failure. Nothing that they report may be wrong. */
export function expectSound(result, { byName }, built, passing) {
  expect([passing, "violated", "inconclusive"], result.message).toContain(result.verdict);
  for (const property of result.properties) {
    const { name, verdict, counterexample } = property;
    const truth = byName.get(name)?.verdict;
    // Random runs prove nothing, and pass whatever they do not break. A search passes only what is true.
    const due = passing === "sampled" ? ["sampled", ...(truth === "holds" ? [] : [truth])] : [truth];
    expect([...due, "inconclusive"], name).toContain(verdict);
    if (counterexample) expectReal(property, built);
  }
}

/** The story is a run of the naive explorer's too, and it breaks the claim: for liveness, fairly. */
export function expectReal({ name, counterexample: { story } }, built) {
  const claim = claimOf(name, built);
  if (claim === undefined) return;
  const run = follow(built.model, story);
  for (const { event, faults = {}, place } of story.steps) {
    for (const feature of [event, ...Object.keys(faults), place && "overtaking"]) built.seen.add(feature);
  }
  if (story.steps.some(({ event, faults }) => event !== "round" && faults?.crashed))
    built.seen.add("a crash in a step");
  if (story.steps.some(({ lies }) => lies)) built.seen.add("lie");
  if (run.edges.some(({ stutter }) => stutter)) built.seen.add("a stutter");
  if (claim.form === "terminates") {
    expect(run.path[story.loopsTo], name).toBe(run.path.at(-1));
    expect(
      obeys(finiteDuplicationIn, run.path.slice(story.loopsTo), run.edges.slice(story.loopsTo)),
      name,
    ).toBe(true);
  }
  if (SAFETY.includes(claim.form) && story.failure.at !== "horizon" && story.loopsTo === undefined)
    expect(judge(alone(run), claim).steps, name).toBeLessThan(Infinity);
  if (!LIVENESS.includes(claim.form)) return;
  expect(breaks(run.graph, claim, run), name).toBe(true);
  built.seen.add(story.loopsTo === undefined ? "a stop" : "a loop");
}
