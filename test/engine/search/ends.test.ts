import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as r from "../../../src/api/index.ts";
import { resultLines } from "../../../src/report/result-text.ts";
import { jsonWithoutStories } from "../../../src/report/text.ts";
import { sized } from "../../support/size.ts";

const verdicts = ({ properties }) => properties.map(({ verdict }) => verdict);

/** A machine from each state's steps, as `{ label: state }`. */
const machineOf = (steps, fair?) =>
  r.machine({ start: () => [0], next: (state) => Object.entries(steps[state] ?? {}), ...(fair && { fair }) });

const specOf = (automaton, properties, more = {}) => r.spec({ name: "ends", automaton, properties, ...more });

describe("a machine with only unfair steps left", () => {
  const steps = [{ ask: 1 }, { serve: 2 }];
  const isServed = ({ state }) => state === 2;
  const claims = [r.eventually("e", isServed), r.atEnd("end", isServed), r.alwaysReachable("a", isServed)];
  const lazy = specOf(
    machineOf(steps, (label) => (label === "serve" ? label : null)),
    claims,
  );

  test("may stop there, in a search and in random runs", async () => {
    for (const result of [
      await r.check(lazy, { keepGoing: true }),
      await r.fuzz(lazy, { keepGoing: true, seed: 1 }),
    ]) {
      expect(verdicts(result)).toEqual(["violated", "violated", "violated"]);
      for (const { counterexample } of result.properties)
        expect(counterexample).toMatchObject({ steps: 0, story: { failure: { at: "end" } } });
    }
  });

  test("may also go on, and its costs count that", async () => {
    const goesOn = specOf(lazy.automaton, [r.invariant("never served", (view) => !isServed(view))]);
    expect((await r.fuzz(goesOn, { seed: 1 })).verdict).toBe("violated");
    expect((await r.costs(goesOn)).sizes[0].rounds.max).toBe(2);
  });

  test.each([undefined, (label) => label])("must go on where the step is fair", async (fair) => {
    expect((await r.check(specOf(machineOf(steps, fair), claims))).verdict).toBe("holds");
  });
});

describe("an end property, where a state can reach no end", () => {
  const anyEnd = r.atEnd("any", () => true);

  test("is inconclusive, with the run in the report and the JSON", async () => {
    const server = r.asynchronous({
      start: () => false,
      receive(answered, _ask, _port, { sender, sendTo }) {
        if (!answered) sendTo(sender, "reply");
        return true;
      },
      output: () => true,
    });
    const client = r.asynchronous({
      start: () => false,
      actions: { retry: { whenIdle: true, when: (done) => !done, run: (_, { sendTo }) => sendTo(1, "ask") } },
      receive: () => true,
      output: (done) => done,
    });
    const retrying = specOf(r.roles({ server, client }), [r.everyNodeAtEnd("done", ({ output }) => output)], {
      scope: r.cluster({ server: 1, client: 1 }),
    });
    expect((await r.check(retrying)).verdict).toBe("holds");
    const result = await r.check(retrying, { environment: { loss: 1 } });
    expect(result.verdict).toBe("inconclusive");
    const { steps } = JSON.parse(jsonWithoutStories(result)).properties[0].trap.story;
    expect(steps.map(({ event }) => event)).toEqual(["start", "action", "receive", "lose"]);
    expect(resultLines(result, false).join("\n")).toMatch(
      /No end can be reached[\s\S]*3\. "reply" .* is lost/,
    );
  });

  test.each([
    ["persistent sets", r.rings({ minNodes: 3, maxNodes: 3 })],
    ["symmetry", r.cluster(4)],
  ])("is inconclusive by %s too", async (method, scope) => {
    // A node may fall into answering every message, and a message then goes round for ever.
    const automaton = r.asynchronous({
      start: () => 0,
      wake(_, { send, choose, outDegree }) {
        if (outDegree === 1) send(0, "ping");
        return choose([1, 2]);
      },
      receive: (state, message, _, { send }) => void (state === 2 && send(0, message)),
      ...(method === "symmetry" && {
        actions: { spin: { when: (state) => state > 1, run: (state) => (state % 3) + 2 } },
      }),
      output: () => null,
    });
    const trapped = specOf(automaton, [anyEnd], { scope });
    const [reduced, full] = [await r.check(trapped), await r.check(trapped, { reduction: false })];
    expect(reduced.properties[0]).toMatchObject({ verdict: "inconclusive", methods: [method], trap: {} });
    expect(full.properties[0]).toMatchObject({ verdict: "inconclusive", trap: {} });
  });

  test("holds if within or the horizon cuts the endless runs", async () => {
    const looping = machineOf([{ stop: 1, go: 2 }, {}, { on: 3 }, { back: 2 }]);
    expect((await r.check(specOf(looping, [anyEnd]))).properties[0].trap.steps).toBe(1);
    expect((await r.check(specOf(looping, [anyEnd], { within: ({ state }) => state < 3 }))).verdict).toBe(
      "holds",
    );
    const blinking = r.synchronous({
      start: ({ choose }) => choose([0, 1]),
      msgs: () => null,
      trans: (state) => -state || 0,
      output: () => null,
    });
    const scope = r.rings({ maxNodes: 1 });
    expect((await r.check(specOf(blinking, [anyEnd], { scope }))).verdict).toBe("inconclusive");
    expect((await r.check(specOf(blinking, [anyEnd], { scope, horizon: 5 }))).verdict).toBe("holds");
  });

  test("is found in random graphs just where a fixed point finds it", () => {
    const graphs = fc.array(fc.array(fc.nat(29), { maxLength: 3 }), { minLength: 30, maxLength: 30 });
    const agrees = fc.asyncProperty(graphs, async (edges) => {
      const [reached, free] = [new Set([0]), new Set()];
      for (const state of reached) for (const next of edges[state]) reached.add(next);
      for (const _ of edges)
        for (const state of reached)
          if (edges[state].length === 0 || edges[state].some((next) => free.has(next))) free.add(state);
      const { verdict } = await r.check(specOf(machineOf(edges), [anyEnd]));
      expect(verdict).toBe(free.size === reached.size ? "holds" : "inconclusive");
    });
    return fc.assert(agrees, { seed: 1, numRuns: sized(40, 150) });
  });
});

describe("a fair loop names what it starves", () => {
  const detailOf = async (automaton, more?) => {
    const never = r.eventually("e", (view) =>
      "state" in view ? view.state === 9 : view.outputs.includes(9),
    );
    const { properties, message } = await r.check(specOf(automaton, [never], more));
    return properties[0]?.counterexample?.story.failure.detail ?? message;
  };

  test.each([
    [undefined, { go: 9 }, "a machine without fair"],
    [(label) => (label === "go" ? null : label), { go: 9 }, "a step for which fair gives null"],
    [() => "all", { go: 9 }, "fairness is to a group"],
    [(label) => label, {}, "weak fairness owes nothing"],
  ])("in a machine", async (fair, second, reason) => {
    const automaton = machineOf(
      [
        { tick: 1, go: 9 },
        { tock: 0, ...second },
      ],
      fair,
    );
    expect(await detailOf(automaton)).toContain(`It starves "go": ${reason}`);
  });

  const echoing = (more) =>
    r.asynchronous({
      start: () => 0,
      wake: (_, { send }) => send(0, "ping"),
      receive: (_, message, __, { send }) => (message === "ping" ? send(0, "ping") : 9),
      output: (state) => state,
      ...more,
    });
  const scope = r.rings({ maxNodes: 1 });

  test.each([
    ["whenIdle", "a whenIdle action"],
    ["optional", "an optional action"],
  ])("an action that is %s", async (mark, reason) => {
    const automaton = echoing({ actions: { timeout: { [mark]: true, run: () => 9 } } });
    expect(await detailOf(automaton, { scope })).toContain(`It starves node 1's action timeout: ${reason}`);
  });

  test("a message that is overtaken for ever, and no other", async () => {
    const wake = (_, { send }) => {
      for (const message of ["ping", "stop"]) send(0, message);
    };
    expect(await detailOf(echoing({ wake }), { scope, environment: { unordered: true } })).toMatch(
      /true\. It starves "stop" from node 1 to node 1: an unordered channel/,
    );
    expect(await detailOf(echoing({}), { scope })).not.toContain("starves");
  });
});
