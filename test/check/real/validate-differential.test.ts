import fc from "fast-check";
import { asynchronous, cluster, spec, terminates, validate } from "ringleader";
import { expect, test } from "vitest";
import { cluster as naiveCluster, withSelfChannels } from "../../naive/networks.ts";
import { systemOf } from "../../naive/systems.ts";
import { forRandom } from "../../support/differential.ts";
import { buildCase, CLUSTERS, isExplained, linesOf, randomRun } from "../../support/naive-runs.ts";
import { randomProtocol, refusingProtocol } from "../../support/random-protocols.ts";

const oneOf = fc.constantFrom;
const fixed = { throws: 0, fuel: 3 };
const failing = { crashes: oneOf(0, 1, 2), restarts: oneOf(0, 2, 2), byzantine: oneOf(0, 0, 0, 0, 1) };
const lossy = {
  ...failing,
  loss: oneOf(0, 0, 1, 2),
  duplication: oneOf(0, 0, 1),
  anyInitiators: oneOf(false, false, true),
};

/** Each gives a log that may or may not still be a run's. */
const EDITS = [
  (log) => log,
  (log, at) => log.toSpliced(at, 1),
  (log, at) => log.toSpliced(at, 0, { ...log[at] }),
  (log, at, other) => log.with(at, log[other]).with(other, log[at]),
  (log, at, other) => log.toSpliced(other, 0, { ...log[at] }),
  (log, at) => log.toSpliced(at, 0, { node: log[at].node, event: "recover" }),
  (log, at) => log.with(at, { ...log[at], output: { bit: 0 } }),
];

test.each([
  ["FIFO", fc.record(lossy)],
  ["unordered", fc.record({ ...lossy, unordered: oneOf(true) })],
  ["unreliable", fc.record({ ...failing, unreliable: oneOf(true) })],
])("on %s channels, a log is accepted just if the naive checker has a run for it", async (_, environment) => {
  const seen = new Set();
  const automaton = fc.oneof(randomProtocol("asynchronous", fixed), refusingProtocol(fixed));
  const agrees = async (recipe) => {
    const made = buildCase(recipe);
    const { random, spec, wiring } = made;
    const lines = randomRun(made, 12).steps.flatMap((step) => linesOf(step, wiring));
    // The naive checker lists only what went out before a crash, so `sent` is left out where there may be one.
    const omitted = [
      recipe.environment.crashes ? "sent" : "",
      ...["sent", "output", "message", "sender", "name"].filter(() => random.below(4) === 0),
    ];
    const real = lines.map((line) =>
      Object.fromEntries(Object.entries(line).filter(([field]) => !omitted.includes(field))),
    );
    for (const edit of real.length > 1 ? EDITS : []) {
      const log = edit(real, random.below(real.length), random.below(real.length));
      const isRun = log === real || isExplained(made, log);
      if (isRun === undefined) continue;
      const expected = isRun ? "holds" : "violated";
      const { verdict, message } = await validate(
        spec,
        log.toSorted((a, b) => a.node - b.node),
      );
      expect(verdict, `${message}\n${log.map((line) => JSON.stringify(line)).join("\n")}`).toBe(expected);
      seen.add(verdict);
    }
  };
  const features = ["holds", "violated"];
  await forRandom(fc.record({ automaton, place: CLUSTERS, environment, seed: fc.nat() }), 8, agrees, {
    seen,
    features,
    always: features,
  });
});

/** With only two messages, a receipt can often be explained by several faults, and the choice matters later. */
const chatter = asynchronous({
  start: () => 0,
  actions: {
    a: { run: (_, { uid, sendTo }) => sendTo(3 - uid, "a") },
    b: { run: (_, { uid, sendTo }) => sendTo(3 - uid, "b") },
    aba: { run: (_, { uid, sendTo }) => [..."aba"].forEach((letter) => void sendTo(3 - uid, letter)) },
  },
  receive() {},
  recover() {},
  output: () => 0,
});

test("each fault is spent just where the naive checker must spend it", async () => {
  const seen = new Set();
  const node = oneOf(1, 2);
  const line = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({ node: oneOf(1, 1, 1, 2), event: oneOf("action"), name: oneOf("a", "b", "aba") }),
    },
    {
      weight: 3,
      arbitrary: fc.record({
        node: oneOf(2, 2, 2, 1),
        event: oneOf("receive"),
        message: oneOf("a", "a", "b"),
      }),
    },
    fc.record({ node, event: oneOf("recover") }),
  );
  const budget = oneOf(0, 0, 1);
  const environment = fc.record({
    loss: budget,
    duplication: budget,
    crashes: oneOf(2),
    restarts: oneOf(2),
    unordered: oneOf(false, false, false, true),
  });
  const agrees = async ([drawn, environment]) => {
    const log = drawn.map((each) => ({
      ...each,
      ...(each.event === "receive" && { sender: 3 - each.node }),
    }));
    const system = systemOf({ automaton: chatter, knows: ["neighbours"], environment }, naiveCluster(2));
    const isRun = isExplained({ system, wiring: withSelfChannels(naiveCluster(2)) }, log);
    if (isRun === undefined) return;
    const { verdict } = await validate(
      spec({
        name: "chatter",
        automaton: chatter,
        scope: cluster(2),
        environment,
        properties: [terminates()],
      }),
      log,
    );
    expect(verdict).toBe(isRun ? "holds" : "violated");
    seen.add(verdict);
  };
  const features = ["holds", "violated"];
  await forRandom(fc.tuple(fc.array(line, { minLength: 5, maxLength: 8 }), environment), 60, agrees, {
    seen,
    features,
    always: features,
  });
});
