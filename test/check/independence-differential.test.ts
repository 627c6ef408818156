// A property's verdict depends on nothing else: not on the properties beside it, their order, reductions, threads or
// what was searched before.

import fc from "fast-check";
import { expect, test } from "vitest";
import { check, inductive, simulatesInductively, spec } from "../../src/api/index.ts";
import { JobRunner } from "../../src/check/jobs.ts";
import { Sweep } from "../../src/check/sweep.ts";
import { nodeHost } from "../../src/platform/node-host.ts";
import { exploreAll } from "../naive/check.ts";
import { keyOf } from "../naive/data.ts";
import { forRandom } from "../support/differential.ts";
import { hash } from "../support/hash.ts";
import { randomAutomaton } from "../support/random-automata.ts";
import { formsFor } from "../support/random-properties.ts";
import { buildSpec, inEnvironments, randomSpec } from "../support/random-specs.ts";
import { small } from "../support/small.ts";
import { unwatched } from "../support/unwatched.ts";

const LIVENESS = ["eventually", "eventuallyAlways", "leadsTo", "alwaysReachable"];

const oneOf = fc.constantFrom;
const scopes = oneOf(
  { family: "rings", maxNodes: 2 },
  { family: "rings", maxNodes: 3 },
  { family: "graphs", maxNodes: 2 },
);
const specsOf = (kind, fixed, more) =>
  randomSpec(randomAutomaton(kind, { blind: true, knows: [], values: 2, ...fixed }), scopes, more);
const schedules = specsOf("asynchronous", { fuel: 1, burst: 1 });

/** Inductions whose domains are all the states that any node ever has, so that most are not reachable. */
function inductionsOn(graphs, { automaton }, seed) {
  const { kind } = automaton;
  const views = graphs.flatMap(({ vertices }) => vertices.map(({ view }) => view));
  const distinct = (values) => [...new Map(values.map((value) => [keyOf(value), value])).values()];
  const states = distinct(views.flatMap((view) => view.states ?? [view.state]));
  const messages = distinct(
    views.flatMap((view) => view.channels?.flatMap(({ messages }) => messages) ?? []),
  );
  const channels =
    kind === "asynchronous" ? { messages: () => messages.slice(0, 2), maxLength: 1 } : undefined;
  const domain = () => states.slice(0, kind === "asynchronous" ? 3 : undefined);
  const whole = (view) => hash(view.states ?? view.state);
  const relation = { network: unwatched((own, other) => whole(own) === whole(other)) };
  const invariant = unwatched((view) => seed % 2 === 0 || hash(seed, whole(view)) % 4 > 0);
  const pair = { domain, otherDomain: domain, channels, otherChannels: channels, relation };
  return [
    inductive("inductive", { domain, channels, invariant }),
    ...(kind === "asynchronous" ? [] : [simulatesInductively("simulatesInductively", automaton, pair)]),
  ];
}

/** As threads would, but with a new memo for every job, so that nothing was searched before it. */
async function withoutMemory(checked, options) {
  const run = async (job) => ({ ...new JobRunner(checked, options, nodeHost()).run(job), seconds: 1 });
  const sweep = new Sweep(checked, options, nodeHost());
  await sweep.run({ width: () => 2, run }, new AbortController().signal);
  return sweep.result();
}

const verdictsIn = ({ properties }, names) =>
  names.map((name) => {
    const { verdict, counterexample } = properties.find((property) => property.name === name);
    return { name, verdict, nodes: counterexample?.nodes };
  });

test.for([
  {
    name: "rounds",
    runs: 2,
    specs: specsOf(
      "synchronous",
      { fuel: 2 },
      { horizons: fc.option(fc.nat(4), { nil: undefined, freq: 2 }) },
    ),
    forms: [...formsFor("synchronous"), "inductive", "simulatesInductively"],
  },
  { name: "schedules", runs: 2, specs: schedules, forms: [...formsFor("asynchronous"), "inductive"] },
  {
    name: "schedules, with liveness and faults",
    runs: 1,
    specs: inEnvironments(schedules, oneOf({}, {}, { loss: 1 }, { crashes: 1 })),
    forms: LIVENESS,
  },
  {
    name: "machines",
    runs: 2,
    specs: specsOf("machine", { fuel: 2 }),
    forms: [...formsFor("machine"), "inductive", "simulatesInductively"],
  },
])("a verdict is the same however it is asked for, in $name", async ({ runs, specs, forms }) => {
  const seen = new Set();
  async function agrees(recipe) {
    const built = buildSpec(recipe, { anchored: false });
    const graphs = small(() => exploreAll(built.model, built.networks, 300));
    const properties = [
      ...built.spec.properties,
      ...inductionsOn(graphs, built.model, recipe.automaton.seed),
    ];
    const specWith = (properties) =>
      spec({ name: "test", ...built.model, scope: built.spec.scope, properties });
    const names = properties.map(({ name }) => name);

    const alone = [];
    for (const property of properties)
      alone.push(...verdictsIn(await check(specWith([property]), { reduction: false }), [property.name]));
    const options = { keepGoing: true };
    const ways = {
      together: await check(specWith(properties), options),
      reversed: await check(specWith(properties.toReversed()), options),
      unreduced: await check(specWith(properties), { ...options, reduction: false }),
      apart: await withoutMemory(specWith(properties), options),
    };
    // Without --keep-going an exception ends the search, so a property alone may not get as far as its own failure.
    for (const [place, { name, verdict }] of alone.entries()) {
      if (verdict !== "inconclusive") continue;
      [alone[place]] = verdictsIn(await check(specWith([properties[place]]), options), [name]);
    }
    for (const [way, result] of Object.entries(ways))
      expect({ [way]: verdictsIn(result, names) }).toEqual({ [way]: alone });
    for (const { name, verdict } of alone) seen.add(name.split(" ")[0]).add(verdict);
  }
  await forRandom(specs, runs, agrees, { seen, features: [...forms, "holds", "violated"] });
});
