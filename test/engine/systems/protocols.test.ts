import { join } from "node:path";
import * as r from "ringleader";
import { describe, expect, test } from "vitest";
import { folderWith } from "../../support/cli.ts";
import { specFile } from "../../support/files.ts";
import { checked, inEvents, inRounds, saying, verdicts } from "../../support/specs.ts";

const three = { scope: r.cluster(3) };
const pair = r.roles({ client: inEvents(), server: inEvents() });
const acting = (action) => inEvents({ actions: { tick: action } });

describe("a mistake is an error with its line", () => {
  test.each([
    [
      "a stranger",
      inEvents({ wake: (_, { sendTo }) => sendTo(7, 0) }),
      three,
      /names 7, which is not the uid of a neighbour/,
    ],
    [
      "sendTo with no grant",
      inEvents({ wake: (_, { sendTo }) => sendTo(1, 0) }),
      {},
      /needs knows: \["neighbours"\]/,
    ],
    ["sender outside receive", inEvents({ wake: (_, node) => void node.sender }), three, /only in receive/],
    [
      "an unknown role",
      inEvents({ wake: (_, { members }) => void members("sever") }),
      { scope: r.cluster({ client: 1, server: 1 }) },
      /no role "sever".*Did you mean "server"/,
    ],
    [
      "a when that writes",
      acting({ when: (state) => Object.assign(state, { x: 1 }) && false, run() {} }),
      three,
      /in tick.when.*writes/,
    ],
    [
      "a when that sends",
      acting({ when: (_, node) => node.broadcast(0), run() {} }),
      three,
      /broadcast\(\) works only/,
    ],
    ["a within that throws", inEvents(), { within: ({ outputs }) => outputs[9].x }, /within threw/],
  ])("%s", async (_, automaton, fields, cause) => {
    const result = await checked(automaton, undefined, fields);
    expect(result).toMatchObject(saying("error", cause));
    expect(result.message).toMatch(/protocols\.test\.ts:\d+/);
  });

  // A wrong answer has no stack, so its line is that of the function in the user's file.
  test.each([
    ["actions: { tick: { when() {}, run() {} } }", "", /not true or false/],
    ["", "lies: () => 1, environment: { byzantine: 1 }", /in lies: it must give a list/],
    ["wake() {}", "history: { start: [], record: (log) => log.push(1) }", /would replace the history/],
  ])("%s%s", async (handlers, fields, cause) => {
    const automaton = `r.asynchronous({ start: () => 0, receive() {}, output: () => 0, ${handlers} })`;
    const folder = folderWith({
      "s.ts": specFile(`scope: r.cluster(2), properties: [], automaton: ${automaton}, ${fields}`),
    });
    const result = await r.check(join(folder, "s.ts"));
    expect(result).toMatchObject(saying("error", cause));
    expect(result.message).toMatch(/s\.ts:\d+/);
  });
});

describe("what does not fit together is refused by name", () => {
  test.each([
    [
      () => r.spec({ name: "t", automaton: pair, scope: r.cluster(2), properties: [] }),
      /roles needs a scope such as cluster/,
    ],
    [
      () => r.spec({ name: "t", automaton: pair, scope: r.cluster({ sever: 1 }), properties: [] }),
      /Did you mean "server"/,
    ],
    [() => r.roles({ a: inEvents(), b: inRounds() }), /"b" is synchronous/],
    [() => inEvents({ action: { tick: { run() {} } } }), /nothing would run "action"/],
    [() => inRounds({ actions: { tick: { run() {} } } }), /nothing would run "actions"/],
    [() => acting({ run() {}, optinal: true }), /no option "optinal"/],
    [() => r.cluster(0), /from 1 to/],
  ])("%#", (make, cause) => expect(make).toThrow(cause));

  test.each([
    [{ environment: { crashes: 1, restarts: 1 } }, /restarts need the automaton's recover/],
    [{ environment: { byzantine: 1 } }, /need the spec's lies/],
    [{ ...three, environment: { uids: "anonymous" } }, /need distinct uids/],
  ])("%j", async (fields, cause) =>
    expect(await checked(inEvents(), undefined, fields)).toMatchObject(saying("error", cause)),
  );
});

test("best-effort broadcast fails when the sender crashes between two sends", async () => {
  const automaton = inEvents({
    start: () => false,
    wake: (_, { uid, broadcast }) => (uid === 1 ? (broadcast("m") ?? true) : undefined),
    receive: () => true,
  });
  const agree = r.atEnd(
    "all or none",
    ({ outputs, crashed }) => new Set(outputs.filter((_, node) => !crashed[node])).size === 1,
  );
  expect(verdicts(await checked(automaton, [agree], three))).toEqual(["holds"]);
  expect(verdicts(await checked(automaton, [agree], { ...three, environment: { crashes: 1 } }))).toEqual([
    "violated",
  ]);
});

test("within is in the headline, and leaves termination open", async () => {
  const automaton = inEvents({
    start: () => 0,
    wake: undefined,
    actions: { up: { run: (count) => count + 1 } },
  });
  const properties = [
    r.everyNode("small", ({ output }) => output <= 3),
    r.everyNode("smaller", ({ output }) => output < 3),
    r.terminates(),
  ];
  const fields = { scope: r.cluster(1), within: ({ outputs }) => outputs[0] <= 2 };
  expect(verdicts(await checked(automaton, properties, fields, { keepGoing: true }))).toEqual([
    "holds",
    "violated",
    "inconclusive",
  ]);
  expect(await checked(automaton, [properties[0]], fields)).toMatchObject({
    qualifiers: ["runs cut by within"],
    sizes: [{ states: 3 }],
  });
});

test("messages are counted on the heavier of two equally long runs to one state", async () => {
  const step = (from, to, message) => ({
    when: (state) => state === from,
    run(_, { broadcast }) {
      if (message) broadcast(message);
      return to;
    },
  });
  // One gets ready quietly or by asking, and then announces it. Asking, the reply and the announcement make 3.
  const actions = {
    think: step("idle", "thinking"),
    ask: step("idle", "asked", "ask"),
    decide: step("thinking", "ready"),
    announce: step("ready", "done", "done"),
  };
  const asker = inEvents({ start: () => "idle", wake: undefined, actions, receive: () => "ready" });
  const replier = inEvents({
    start: () => "idle",
    wake: undefined,
    actions: { timeout: step("idle", "closed") },
    receive(state, message, _, { broadcast }) {
      if (message === "done" || state !== "idle") return message === "done" ? state : "late";
      broadcast("reply");
      return "closed";
    },
  });
  const bounds = [r.maxMessages("2", 2), r.maxMessages("3", 3)];
  const result = await checked(
    r.roles({ asker, replier }),
    bounds,
    { scope: r.cluster({ asker: 1, replier: 1 }) },
    { keepGoing: true },
  );
  expect(verdicts(result)).toEqual(["violated", "holds"]);
});

test("in rounds, a node at rest may still crash and restart", async () => {
  const automaton = inRounds({ start: () => false, trans: () => true, recover: () => false });
  const kept = r.everyNodeStep("kept", (before, after) => !before.output || after.output);
  const { properties } = await checked(automaton, [kept], { environment: { crashes: 1, restarts: 1 } });
  expect(properties).toMatchObject([{ verdict: "violated", counterexample: { steps: 3 } }]);
});

test("in rounds, a restart that keeps the state is a step, also where the order of keys is kept", async () => {
  const automaton = inRounds({
    start: ({ uid }) => ({ speaks: uid === 1, knows: uid === 1 }),
    msgs: ({ speaks }) => (speaks ? "news" : null),
    trans: ({ knows }, inbox) => ({ speaks: false, knows: knows || inbox.includes("news") }),
    output: (state) => Object.values(state)[1],
    recover() {},
  });
  const told = r.atEnd(
    "with nobody down, all know",
    ({ nodes }) => nodes.some(({ crashed }) => crashed) || nodes.every(({ output }) => output),
  );
  const options = { scope: r.cluster(2), environment: { crashes: 1, restarts: 1 } };
  const { properties } = await checked(automaton, [told], options);
  expect(properties).toMatchObject([{ verdict: "violated" }]);
});

test("a bound or a fault that leaves nothing to search says so", async () => {
  const outside = await checked(inEvents(), undefined, { within: () => false });
  expect(outside.properties).toMatchObject([saying("inconclusive", /within is false at the start/)]);
  const { qualifiers } = await checked(inEvents({ recover() {} }), undefined, {
    environment: { restarts: 1 },
  });
  expect(qualifiers).toContain("no restart, since no node may crash");
});
