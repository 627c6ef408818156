import * as r from "ringleader";
import { beforeEach, expect, test } from "vitest";
import { paxos } from "../../../bench/specs/paxos.ts";
import { raft } from "../../../bench/specs/raft.ts";
import { useBudgets } from "../../support/budgets.ts";
import { verdicts } from "../../support/specs.ts";

// Even the smallest search drops dead messages here, and tells its own stories.
beforeEach(() => useBudgets({ small: 0, medium: 0, shortestRun: 1 }));

const checked = (spec, options = {}) => r.check(spec, { keepGoing: true, ...options });

// Each file says why a careless reduction would go wrong on it.
test.for([
  ["choose-within", ["violated"]],
  ["first-pass-lies", ["holds"]],
  ["many-passes", ["violated"]],
  ["optional-loop", ["violated", "violated"]],
  ["probe-throws", ["holds"]],
  ["seen-by-properties", ["violated", "violated", "violated", "violated"]],
  ["unordered-starves", ["violated"]],
  ["wakes", ["violated"]],
])("%s", async ([name, expected]) => {
  const { default: spec } = await import(`./cases/${name}.ts`);
  expect(verdicts(await checked(spec, { maxStates: 2000 }))).toEqual(expected);
});

test("properties that see an ignored message do so without a history too", async () => {
  const { default: spec } = await import("./cases/seen-by-properties.ts");
  for (const property of spec.properties.slice(0, 3)) {
    const alone = r.spec({
      name: "alone",
      automaton: spec.automaton,
      scope: spec.scope,
      properties: [property],
    });
    expect(verdicts(await checked(alone)), property.name).toEqual(["violated"]);
  }
});

test("a predicate that reads the channels only in a late state is not shown a pruned one", async () => {
  const { automaton, scope } = raft(3, 1);
  const isStale = ({ to, messages }, outputs) => outputs[to].role === "leader" && messages.length > 0;
  const late = r.invariant(
    "a leader has no mail",
    (view) =>
      view.outputs.every(({ role }) => role !== "leader") ||
      !view.channels.some((each) => isStale(each, view.outputs)),
  );
  expect(verdicts(await checked(r.spec({ name: "late", automaton, scope, properties: [late] })))).toEqual([
    "violated",
  ]);
});

// The counts are those of a separate implementation. Liveness keeps symmetry out.
test.for([
  ["Raft, 3 servers and 4 terms", raft(3, 4), 4733],
  ["Raft, 5 and 1", raft(5, 1), 2127],
  ["Raft, 4 and 2", raft(4, 2), 7705],
])("%s has the known number of states", async ([, { automaton, scope }, states]) => {
  const properties = [r.eventually("stands", ({ outputs }) => outputs.some(({ term }) => term > 0))];
  expect(await checked(r.spec({ name: "counted", automaton, scope, properties }))).toMatchObject({
    properties: [{ verdict: "holds", methods: ["dropping dead messages"] }],
    sizes: [{ states }],
  });
});

test("a failure under symmetry is told as a real run", async () => {
  const { automaton, scope } = paxos(3, 2);
  const first = r.invariant("the first proposer wins", ({ outputs }) =>
    outputs.every((value) => value !== 5),
  );
  const { properties } = await checked(r.spec({ name: "first", automaton, scope, properties: [first] }));
  // The second proposer wakes, and needs two promises and two acceptances, each after a receipt.
  expect(properties).toMatchObject([{ verdict: "violated", counterexample: { steps: 9, shortest: false } }]);
});
