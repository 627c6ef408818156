import { readFileSync } from "node:fs";
import * as r from "ringleader";
import { describe, expect, test } from "vitest";
import { Session } from "../../../src/apps/playground/drive/session.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { storyLines } from "../../../src/report/story-text.ts";
import { buildViewModel } from "../../../src/report/viewer/build-view-model.ts";
import { parseFile } from "../../../src/trace/file-schema.ts";
import { folderWith } from "../../support/cli.ts";
import { checked, inEvents, saying, verdicts } from "../../support/specs.ts";

/** Node 1 sends these numbers to node 2, which takes them only in the order 0, 1, 2. */
function inOrder(numbers, environment = {}, handlers = {}) {
  const automaton = inEvents({
    start: () => 0,
    wake(_, { uid, sendTo }) {
      for (const number of uid === 1 ? numbers : []) sendTo(2, number);
    },
    accepts: (next, number, { sender }) => number === next && sender === 1,
    receive: (next) => next + 1,
    ...handlers,
  });
  const properties = [r.atEnd("all arrive", ({ outputs }) => outputs[1] === numbers.length)];
  return r.spec({ name: "order", automaton, scope: r.cluster(2), environment, properties });
}

describe("a message that is refused waits", () => {
  test("with those behind it on a FIFO channel, and the report, the file and the viewer say so", async () => {
    const spec = inOrder([0, 2, 1]);
    const { file } = (await r.check(spec, { out: folderWith() })).properties[0].counterexample;
    const { story } = parseFile(readFileSync(file, "utf8"));
    expect(storyLines(story).join("\n")).toMatch(
      /node 2: 1\nwaiting to be accepted\n +node 1 to node 2: 2, 1\nThe run ends here/,
    );
    const { messages, texts } = buildViewModel(story, { title: "" });
    expect(messages.filter(({ waits }) => waits).map(({ text }) => texts[text])).toEqual(["2", "1"]);
    const position = new Session(spec, nodeHost()).positionAt(story, story.steps.length - 1, new Map());
    expect(position).toMatchObject({
      offers: [],
      ending: expect.stringMatching(/ended, with messages waiting/),
    });
    expect(await r.replay(file, { spec })).toMatchObject({ status: "fails" });
    const deaf = inOrder([0, 2, 1], {}, { accepts: () => false });
    expect(JSON.stringify(await r.replay(file, { spec: deaf }))).toContain("or does not accept it");
  });

  test("alone on an unordered channel, until a step of its node lets it in", async () => {
    const spec = inOrder([2, 1, 0], { unordered: true });
    expect(await r.check(spec)).toMatchObject({ verdict: "holds" });
  });

  test("until an action lets it in, in random runs too", async () => {
    const actions = { open: { when: (next) => next < 0, run: () => 0 } };
    const spec = inOrder([0, 1], {}, { start: () => -1, actions });
    expect(await r.fuzz(spec, { seed: 1, runs: 20 })).toMatchObject({ verdict: "sampled" });
  });

  test("and does not keep the network from being idle", async () => {
    const actions = {
      skip: { whenIdle: true, when: (next, { uid }) => uid === 2 && next < 0, run: () => 0 },
    };
    expect(await r.check(inOrder([0], {}, { start: () => -1, actions }))).toMatchObject({ verdict: "holds" });
  });

  test("and is counted by costs, though what it would have caused is not", async () => {
    const receive = (next, _number, _port, { sendTo }) => sendTo(1, "thanks") ?? next + 1;
    const { sizes } = await r.costs(inOrder([0, 2, 1], {}, { receive }));
    expect(sizes[0].messages).toMatchObject({ min: 4, max: 4 });
  });
});

test("fairness owes nothing to a channel whose message is refused in each lap", async () => {
  const flips = (accepts) =>
    inEvents({
      start: () => ({ open: false, heard: false }),
      wake: (_, { uid, sendTo }) => sendTo(uid, 0),
      actions: { flip: { run: (state) => ({ ...state, open: !state.open }) } },
      accepts,
      receive: (state) => ({ ...state, heard: true }),
    });
  const heard = [r.eventually("heard", ({ outputs }) => outputs[0].heard)];
  const checkOf = (accepts) => checked(flips(accepts), heard, { scope: r.cluster(1) });
  const { story } = (await checkOf(({ open }) => open)).properties[0].counterexample;
  expect(story.failure.detail).toMatch(/starves 0 from node 1 to node 1: weak fairness owes nothing/);
  const always = await checkOf(() => true);
  expect(always.verdict).toBe("holds");
  expect(JSON.stringify(always)).toContain("accepts never made a message wait");
});

describe("on an unreliable network", () => {
  test("a message that is refused is never received", async () => {
    const spec = inOrder([1, 0], { unreliable: true });
    const twice = r.invariant("each once", ({ outputs }) => outputs[1] <= 2);
    const both = r.reachable("both", ({ outputs }) => outputs[1] === 2);
    expect(verdicts(await r.check({ ...spec, properties: [twice, both] })).slice(0, 2)).toEqual([
      "holds",
      "holds",
    ]);
  });

  test.each([
    ["in each lap excuses it from fair loss", ({ open }) => open, "violated"],
    ["only another message does not", (_, message) => message === "wanted", "holds"],
  ])("refusing %s", async (_, accepts, verdict) => {
    const automaton = r.asynchronous({
      start: () => ({ open: false, heard: false }),
      actions: {
        flip: { run: (state) => ({ ...state, open: !state.open }) },
        retry: { run: (_, { sendTo }) => sendTo(1, "other") ?? sendTo(1, "wanted") },
      },
      accepts,
      receive: (state, message) => ({ ...state, heard: state.heard || message === "wanted" }),
      output: ({ heard }) => heard,
    });
    const heard = r.eventually("heard", ({ outputs }) => outputs[0]);
    const result = await checked(automaton, [heard], {
      scope: r.cluster(1),
      environment: { unreliable: true },
    });
    expect(result.verdict).toBe(verdict);
    if (verdict === "violated")
      expect(result.properties[0].counterexample.story.failure.detail).toMatch(
        /"wanted".*: fair loss owes nothing/,
      );
  });
});

test.each([1, 2])("nodes are not interchangeable if only node %i accepts one rare message", async (odd) => {
  const numbers = [...Array(120).keys()];
  const automaton = r.asynchronous({
    start: () => "idle",
    actions: {
      draw: {
        when: (phase) => phase === "idle",
        run: (_, { uid, sendTo, choose }) => sendTo(uid, choose(numbers)) ?? "drawn",
      },
    },
    accepts: (_, number, { uid }) => number === 119 && uid === odd,
    receive: () => "heard",
    output: (phase) => phase,
  });
  const result = await checked(automaton, [r.everyNode("deaf", ({ output }) => output !== "heard")], {
    scope: r.cluster(2),
    // Outside the plain model, even a group of two elements is used.
    environment: { unordered: true },
    within: ({ outputs }) => outputs.includes("idle"),
  });
  expect(verdicts(result)[0]).toBe("violated");
});

describe("accepts may only read", () => {
  const sending = (accepts) => inEvents({ wake: (_, { send }) => send(0, { hops: 0 }), accepts });

  test.each([
    [(state) => (state.seen = true), /writes to the state or the message/],
    [(_, message) => message.hops++ > 0, /writes to the state or the message/],
    [(_, message, { send }) => send(0, message), /send\(\) works only in/],
    [(_state, _message, { choose }) => choose([true, false]), /choose\(\) works only.*not in accepts/],
    [(_, { hops }) => hops, /not true or false/],
  ])("%s", async (accepts, cause) => {
    const result = await checked(sending(accepts));
    expect(result).toMatchObject(saying("error", cause));
    expect(result.message).toContain("in accepts at node");
  });

  test("and must be pure", async () => {
    let calls = 0;
    expect(await checked(sending(() => calls++ % 2 === 0))).toMatchObject(saying("error", /impure/));
  });

  test("and an exception in it is a violation", async () => {
    const { properties } = await checked(sending((state) => state.missing.field));
    const { failure } = properties.find(({ counterexample }) => counterexample).counterexample.story;
    expect(failure).toMatchObject({
      at: "exception",
      detail: expect.stringMatching(/^accepts threw TypeError/),
    });
  });
});

test("an induction is refused by name", async () => {
  const domains = { domain: () => [{}], channels: { messages: () => [0], maxLength: 1 } };
  const claim = r.inductive("true", { ...domains, invariant: () => true });
  const { properties } = await checked(inEvents({ accepts: () => true }), [claim]);
  expect(properties[0]).toMatchObject(saying("error", /cannot be made with accepts/));
});
