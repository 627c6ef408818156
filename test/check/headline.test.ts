// The headline says only what was searched, and a pass that is empty says so.
import * as r from "ringleader";
import { describe, expect, test } from "vitest";
import { costsPage } from "../../src/report/cost-chart.ts";
import { resultLines } from "../../src/report/result-text.ts";
import { anything, checked, counter, inEvents, inRounds, saying, verdicts } from "../support/specs.ts";

const idle = inRounds();
const ticker = inRounds({ start: () => 0, trans: (round) => round + 1 });
const headline = (result) => resultLines(result, false)[0].replace(/ \([\d.]+ s\)/, "");
const never = r.falseClaim(r.invariant("never", () => false));
const GRAPHS = { scope: r.graphs({ maxNodes: 3 }) };

test.each([
  ["one-way rings of 1 to 2 nodes; uid values sampled", {}, {}],
  ["graphs of 1 to 3 nodes; uid values and port orders sampled", GRAPHS, {}],
  ["graphs of 1 to 3 nodes; uid values sampled", GRAPHS, { ports: "all" }],
  ["graph 1-2 1-3; one order of ports", {}, { graph: "1-2 1-3", ports: "all" }],
  ["ring 1,2,3", {}, { ring: "1,2,3" }],
  [
    "one-way rings of 1 to 3 nodes, uids from 1 to 3",
    { scope: r.rings({ maxNodes: 9, uids: { from: 1, to: 3 } }) },
    {},
  ],
  ["pairs of 2 nodes", { scope: r.given({ name: "pairs", networks: ["1-2"] }) }, { maxNodes: 9 }],
  ["ring 1,2; weights 1 and 2 only", { knows: ["weights"] }, { ring: "1,2" }],
  ["ring 1,2; inputs [0] only", { knows: ["input"], inputs: [0, 1] }, { ring: "1,2", inputs: [0] }],
])("holds on %s", async (words, fields, options) => {
  expect(headline(await checked(idle, [anything], fields, options))).toBe(`test: holds on ${words}`);
});

test("it names the horizon, and the properties that were left out or checked on less", async () => {
  const small = r.invariant("small", () => true, { scope: r.rings({ maxNodes: 1 }) });
  const properties = [anything, small, r.terminates()];
  const result = await checked(ticker, properties, { horizon: 3 }, { properties: ["anything", "small"] });
  expect(result.qualifiers).toEqual([
    "uid values sampled",
    "runs cut at round 3",
    "2 of 3 properties",
    '"small" on one-way rings of 1 node only',
  ]);
});

test("a search that was stopped names the sizes that it finished", async () => {
  // LCR takes n rounds, so n + 1 states.
  expect(headline(await r.check("lcr", { maxStates: 4 }))).toContain("; finished 1 to 3 nodes only");
});

test("fuzz names its runs, and the largest network that it drew", async () => {
  const result = await r.fuzz("lcr", { runs: 3, maxNodes: 30, seed: 1 });
  expect(result.qualifiers[0]).toBe(`3 runs of up to ${result.sizes.at(-1).nodes} nodes`);
});

describe("once every property is settled", () => {
  const throwsOn = (size) =>
    inRounds({
      trans(_, __, { n }) {
        if (n === size) throw new Error("boom");
      },
    });
  const fields = { knows: ["n"], scope: r.rings({ maxNodes: 3 }) };

  test("the rest of the scope is still searched for exceptions", async () => {
    const result = await checked(throwsOn(3), [r.reachable("start", () => true), never], fields);
    expect(result).toMatchObject({ verdict: "violated" });
    expect(result.properties[2]).toMatchObject({ name: "no handler throws", counterexample: { nodes: 3 } });
  });

  test("and so is the rest of the instance", async () => {
    const late = r.machine({
      start: () => [0],
      next: (count) => [["up", count < 5 ? count + 1 : count.no.such]],
    });
    expect(verdicts(await checked(late, [never]))).toEqual(["refuted", "violated"]);
  });

  test("the table shows that search", async () => {
    const { verdict, sizes } = await checked(throwsOn(4), [never], fields);
    expect([verdict, sizes.map(({ complete }) => complete)]).toEqual(["holds", [true, true, true]]);
  });

  test("where that would be long, the headline says how far it went", async () => {
    const wide = inEvents({ start: ({ n, choose }) => (n < 3 ? 0 : choose([...Array(70).keys()])) });
    const result = await checked(wide, [never], fields);
    expect(headline(result)).toMatch(/^test: refuted .*; searched for exceptions on 1 to 2 nodes only/);
  });
});

describe("a horizon that comes too soon decides nothing", () => {
  const doneBy = (round) => r.everyNodeByRound("done", round, ({ output }) => output >= 6);
  test.each([
    ["a later deadline", doneBy(6), "inconclusive"],
    ["a deadline at the horizon", doneBy(5), "violated"],
    ["a later bound on rounds", r.maxRounds("quick", 5), "inconclusive"],
    ["an earlier one", r.maxRounds("quick", 4), "violated"],
    ["a state past it", r.reachable("six", ({ outputs }) => outputs[0] === 6), "inconclusive"],
    [
      "a claim that fails past it",
      r.falseClaim(r.everyNode("small", ({ output }) => output < 6)),
      "inconclusive",
    ],
  ])("%s", async (_, property, verdict) => {
    expect(verdicts(await checked(ticker, [property], { horizon: 5 }))).toEqual([verdict]);
  });

  test("in a single run too", async () => {
    const spec = r.spec({ name: "test", automaton: ticker, horizon: 5, properties: [doneBy(6)] });
    expect((await r.run(spec, { graph: "1-2" })).properties).toMatchObject([
      saying("inconclusive", /round 6/),
    ]);
  });

  test("but a run that ends sooner is judged at its end", async () => {
    const stops = inRounds({ start: () => 0, trans: (round) => Math.min(round + 1, 5) });
    expect(verdicts(await checked(stops, [doneBy(6)], { horizon: 5 }))).toEqual(["violated"]);
  });
});

describe("repeated uids tie on networks that are given", () => {
  const environment = { uids: "repeated" };
  const endsDiffer = r.invariant("p", ({ network: { uids } }) => uids[0] !== uids[2] || uids[0] === uids[1]);
  test.each([
    [{ scope: r.given({ name: "path", networks: ["1-2 2-3"] }) }, {}],
    [{}, { graph: "1-2 2-3" }],
    [{}, { ring: "1,2,3" }],
  ])("%j %j", async (fields, options) => {
    expect(verdicts(await checked(idle, [endsDiffer], { ...fields, environment }, options))).toEqual([
      "violated",
    ]);
  });

  test.each([
    // The Bell number counts the ways to part four nodes into groups.
    ["1,2,3,4", 15],
    ["1,1,2,3", 1],
  ])("the ring %s has %i instances", async (ring, instances) => {
    expect((await checked(idle, [anything], { environment }, { ring })).sizes).toMatchObject([{ instances }]);
  });
});

test("costs hold each instance against its own bound", async () => {
  const once = inRounds({ start: () => 0, msgs: (round) => (round === 0 ? 1 : null), trans: () => 1 });
  const bound = r.maxMessages("|E|²/5", ({ channelCount }) => Math.floor(channelCount ** 2 / 5));
  const result = await r.costs(r.spec({ name: "test", automaton: once, ...GRAPHS, properties: [bound] }), {
    nodes: 3,
  });
  // Each of the three paths sends 4 against a bound of 3. The triangle sends the most, 6, against a bound of 7.
  expect(result.sizes[0].messages).toMatchObject({
    max: 6,
    bound: { value: 3 },
    over: { instances: 3, cost: 4 },
  });
  for (const text of [costsPage(result), resultLines(result, false).join("\n")]) {
    expect(text).toMatch(/over the bound: graph 1-2 1-3 costs 4/);
    expect(text).toContain("uids 1..n only; one order of ports");
  }
});

describe("an empty pass is named", () => {
  const flip = r.machine({ start: () => [0], next: (bit) => [["flip", 1 - bit]] });
  const from = (value) =>
    r.leadsTo(
      "p",
      ({ state }) => state === value,
      ({ state }) => state === 0,
    );

  const fuzz = (spec) => r.fuzz(spec, { runs: 120 });

  test.each([r.check, fuzz])("a premise that was never true", async (command) => {
    const messageOf = async (property) => {
      const spec = r.spec({ name: "test", automaton: counter(0), properties: [property] });
      return (await command(spec)).properties[0].message;
    };
    expect(await messageOf(from(7))).toBe("it is vacuous: the premise was never true");
    expect(await messageOf(r.allOf("all", [anything, from(7)]))).toMatch(/its part "p" is vacuous/);
    expect(await messageOf(from(0))).toBeUndefined();
  });

  test("but not one that is true later, or on a later network", async () => {
    expect((await checked(flip, [from(1)])).properties).toEqual([{ name: "p", verdict: "holds" }]);
    const second = r.atMostOne("p", ({ index }) => index === 1);
    expect((await checked(inEvents(), [second])).properties[0].message).toBeUndefined();
  });

  test("no node of which atMostOne is true", async () => {
    const { properties } = await checked(inEvents(), [r.atMostOne("p", () => false)]);
    expect(properties).toMatchObject([saying("holds", /never true of any node/)]);
  });

  test("a field that was never there, unlike one that comes late", async () => {
    const voter = inRounds({
      start: () => ({ votes: new Set([1]), round: 0 }),
      trans: ({ votes, round }) => (round < 20 ? { votes, round: round + 1 } : { votes, round, done: true }),
      output: ({ round }) => ({ round }),
    });
    const { properties } = await checked(voter, [
      r.everyNode("misspelt", ({ state }) => state.ruond !== 3),
      r.everyNodeAtEnd("not in the output", ({ output }) => !output.done),
      r.invariant("not a set's", ({ states }) => !states.some(({ votes }) => votes.length > 0)),
      r.invariant("late", ({ states }) => states.every(({ done, round }) => !done || round === 20)),
      r.everyNode("as text", ({ state }) => JSON.stringify(state) !== "" && state.votes.has(1)),
    ]);
    expect(properties.map(({ message }) => message?.match(/it reads "(\w+)", and never/)[1])).toEqual([
      "ruond",
      "done",
      "length",
      undefined,
      undefined,
    ]);
  });

  test.each([
    [
      r.everyNode("p", (node) => node.status !== "leader"),
      inRounds(),
      /reads "status", but .* has only index/,
    ],
    [r.invariant("p", ({ nodes }) => !nodes.some(({ leads }) => leads)), inRounds(), /reads "leads"/],
    [r.invariant("p", ({ awake }) => !awake), inEvents(), /reads "awake"/],
    [r.invariant("p", ({ count }) => count !== 1), counter(1), /reads "count", .* only state and network/],
    [r.everyNode("p", ({ sending }) => sending.length === 0), inEvents(), /sending, which only rounds have/],
  ])("what a view lacks is an error: %#", async (property, automaton, message) => {
    expect((await checked(automaton, [property])).properties).toMatchObject([saying("error", message)]);
  });

  test("a spec with no properties", async () => {
    expect(headline(await checked(counter(1), []))).toMatch(/; no properties, so only exceptions/);
  });

  test("a bound on the messages of a machine that counts none", async () => {
    const notesOn = async (automaton) => (await checked(automaton, [r.maxMessages("few", 1)])).notes;
    expect(await notesOn(counter(3))).toEqual([expect.stringMatching(/^no step counted a message/)]);
    const detour = r.machine({
      start: () => [0],
      next: (n) =>
        n
          ? []
          : [
              ["free", 1],
              ["sends", 1, 1],
            ],
    });
    expect(await notesOn(detour)).toBeUndefined();
  });

  const sends = (_, { send }) => send(0, 1);
  test.each([
    [["wake never changed a state or sent a message", "receive never ran"], inEvents()],
    [["receive never changed a state or sent a message"], inEvents({ wake: sends })],
    [undefined, inEvents({ wake: sends, receive: () => ({ heard: true }) })],
    [["msgs never sent a message", "trans never changed a state"], idle],
    [["next never gave a step"], counter(0)],
    [undefined, counter(1)],
  ])("handlers: %j", async (notes, automaton) => {
    const result = await checked(automaton);
    expect(result.notes).toEqual(notes);
    for (const note of notes ?? []) expect(resultLines(result, false)).toContain(`  Note: ${note}.`);
  });
});
