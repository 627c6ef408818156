import fc from "fast-check";
import { expect, test } from "vitest";
import { asynchronous, check, fuzz, replay, roles, spec } from "../../../src/api/index.ts";
import { STRONG } from "../../naive/schedules.ts";
import { expectSame, expectSound, naively } from "../../support/agreement.ts";
import { folderWith } from "../../support/cli.ts";
import { forRandom } from "../../support/differential.ts";
import { matters } from "../../support/protocol-features.ts";
import { buildPlace } from "../../support/random-networks.ts";
import { buildProperty } from "../../support/random-properties.ts";
import { unwatched } from "../../support/unwatched.ts";

// Fairness seldom decides a verdict on a random protocol. These two nodes are tables of three states that run for
// ever, and each claim asks whether one of them can stay in a state, or keep coming back to it.

const oneOf = fc.constantFrom;
const VALUES = [0, 1, 2];
const byState = (entry) => fc.tuple(...VALUES.map(() => entry));
const seldom = oneOf(false, false, false, false, true);

/** `sent` is the messages that a step may send. An entry of a table lists the outcomes of a step. */
function randomNode(sent) {
  const outcome = fc.record({ to: oneOf(undefined, ...VALUES), sends: oneOf(undefined, ...sent) });
  const outcomes = fc.oneof({ weight: 5, arbitrary: fc.tuple(outcome) }, fc.tuple(outcome, outcome));
  const action = fc.record({
    table: byState(fc.option(outcomes, { freq: 3 })),
    whenIdle: seldom,
    duty: oneOf({}, {}, { fair: "strong" }, { fair: "strong" }, { fair: "weak" }, { optional: true }),
  });
  const receipts = byState(fc.option(outcomes, { freq: 8 }));
  return fc.record({ actions: fc.array(action, { maxLength: 3 }), receipts: fc.tuple(receipts, receipts) });
}

function buildNode({ actions, receipts }) {
  function follow(outcomes, state, { choose, broadcast }) {
    const { to = state, sends } = outcomes[outcomes.length > 1 ? choose([0, 1]) : 0];
    if (sends !== undefined) broadcast(sends);
    return to;
  }
  const actionOf = ({ table, whenIdle, duty }) => ({
    ...duty,
    whenIdle,
    when: unwatched((state) => table[state] !== null),
    run: unwatched((state, node) => follow(table[state], state, node)),
  });
  return asynchronous({
    start: () => 0,
    actions: Object.fromEntries(actions.map((action, at) => [`act${at}`, actionOf(action)])),
    accepts: unwatched((state, message) => receipts[message][state] !== null),
    receive: unwatched((state, message, _, node) => follow(receipts[message][state], state, node)),
    output: (state) => state,
  });
}

const CLAIMS = [
  { form: "terminates", name: "terminates" },
  { form: "atEnd", name: "ends", predicate: () => true },
  ...[0, 1].flatMap((node) =>
    VALUES.flatMap((value) => {
      const trigger = ({ states }) => states[node] === value;
      const predicate = ({ states }) => states[node] !== value;
      const forms = ["eventuallyAlways", "leadsTo", value === 0 ? "eventually" : "alwaysReachable"];
      return forms.map((form) => ({ form, name: `${form} ${node} ${value}`, trigger, predicate }));
    }),
  ),
];

const withDeafness =
  (isDeaf) =>
  ({ posts = [] }) => ({ posts: posts.map(({ name }) => ({ name, isDeaf: () => isDeaf })) });

/** Each rule of fairness, as the changes to the naive graph that take it away. */
const WITHOUT = {
  "strong fairness": [(duty) => duty.replace(STRONG, "")],
  "fair loss": [String, withDeafness(true)],
  "finite duplication": [String, () => ({ duplicates: undefined })],
  "the excuse of refusing": [String, withDeafness(false)],
};

test.for([
  ["a reliable network", {}, [], ["strong fairness"]],
  [
    "an unreliable network",
    { unreliable: true },
    [0, 1],
    ["a trap", "fair loss", "finite duplication", "the excuse of refusing"],
  ],
])("liveness on %s agrees with the naive explorer", async ([, environment, sent, features]) => {
  const seen = new Set();
  const out = folderWith();
  async function agrees([a, b, seed]) {
    const { scope, networks } = buildPlace({ cluster: { a: 1, b: 1 } });
    const model = { automaton: roles({ a: buildNode(a), b: buildNode(b) }), environment };
    const built = { model: { ...model, knows: ["n", "neighbours"] }, networks, claims: CLAIMS, seen };
    const naive = naively(built, 200, 4);
    const written = spec({ name: "random", ...model, scope, properties: CLAIMS.map(buildProperty) });
    expectSame(await check(written, { keepGoing: true }), naive, built);
    // Runs after the first 100 are guided.
    const runs = seed % 5 === 0 ? 160 : 3;
    const sampling = { keepGoing: true, seed, runs, maxStates: 60, minimize: false };
    expectSound(await fuzz(written, sampling), naive, built, "sampled");
    const [{ counterexample }] = (
      await check(written, { properties: [CLAIMS[seed % CLAIMS.length].name], out })
    ).properties;
    if (counterexample) {
      const { status, otherRuns } = await replay(counterexample.file, { spec: written });
      expect([status, otherRuns]).toEqual(["fails", undefined]);
    }
    for (const [rule, changes] of Object.entries(WITHOUT))
      if (!seen.has(rule) && matters(naive.graphs[0], CLAIMS, ...changes)) seen.add(rule);
  }
  await forRandom(fc.tuple(randomNode(sent), randomNode(sent), fc.nat(1e6)), 10, agrees, {
    seen,
    features,
  });
});
