import { atEnd, check, everyNode, graphs, invariant, machine, rings, step, terminates } from "ringleader";
import { expect, test } from "vitest";
import { resultLines } from "../../src/report/result-text.ts";
import lastPortOnly from "../mutants/floodmax/last-port-only.ts";
import anyLargerElects from "../mutants/lcr/any-larger-elects.ts";
import { anything, checked, counter, inEvents, inRounds } from "../support/specs.ts";

const printed = async (result) =>
  resultLines(await result, false)
    .map((line) => line.trim())
    .join("\n");
const lines = (...all) => all.join("\n");

test("a story in rounds says who received what, what changed, and who broke which property", async () => {
  const text = await printed(
    check("lcr", { automaton: anyLargerElects, properties: ["at most one leader"] }),
  );
  expect(text).toContain('"at most one leader" fails on ring 1,2, after 2 rounds.');
  expect(text).toContain(
    lines(
      "round 1",
      "node 1 sends 1 to node 2; receives 2 from node 2",
      "send: 1 → 2",
      'status: "unknown" → "leader"',
      "node 2 sends 2 to node 1; receives 1 from node 1",
      "send: 2 → null",
      "round 2",
      "node 1 sends 2 to node 2; receives nothing",
      "send: 2 → null",
      "node 2 receives 2 from node 1",
      'status: "unknown" → "leader"',
    ),
  );
  expect(text).toContain('nodes 1 and 2 break "at most one leader"');
});

test("a story under schedules has events, choices and what is still in flight", async () => {
  const automaton = inEvents({
    start: () => ({ got: null }),
    wake(_, { choose, send }) {
      send(0, choose(["good", "bad"]));
      send(0, "spare");
    },
    receive(state, message) {
      state.got = message;
    },
  });
  const text = await printed(
    checked(automaton, [everyNode("fine", ({ state }) => state.got !== "bad")], {}, { ring: "7" }),
  );
  expect(text).toContain(
    lines(
      "1. node 7 wakes",
      'chooses "bad"',
      'sends "bad" to node 7',
      'sends "spare" to node 7',
      '2. node 7 receives "bad" from node 7',
      'got: null → "bad"',
    ),
  );
  expect(text).toContain(lines("still in flight", 'node 7 to node 7: "spare"', 'Now node 7 breaks "fine"'));
});

test("a story keeps the order in which messages were sent", async () => {
  const automaton = inEvents({
    wake(_, { send }) {
      for (const message of ["a", "b", "a"]) send(0, message);
    },
  });
  const text = await printed(checked(automaton, [everyNode("asleep", ({ awake }) => !awake)]));
  expect(text).toContain(lines('sends "a" to node 1', 'sends "b" to node 1', 'sends "a" to node 1'));
});

test("a loop is marked where it begins", async () => {
  const automaton = machine({ start: () => [0], next: (at) => [[`leave ${at}`, at === 1 ? 2 : 1]] });
  expect(await printed(checked(automaton, [terminates()]))).toMatch(
    /1\. leave 0\n.*\n.*repeats for ever:\n2\. leave 1\n.*\n3\. leave 2\n/,
  );
});

test("a failure that needs other ports says so, and shows them", async () => {
  const text = await printed(check("floodmax", { automaton: lastPortOnly }));
  expect(text).toMatch(/passes with uids 1\.\.n and ports in uid order/);
  expect(text).toMatch(/node \d+'s in-ports face \d+, \d+, in that order/);
});

test("a long story keeps both its ends", async () => {
  const text = await printed(checked(counter(5000), [atEnd("never", () => false)]));
  expect(text).toMatch(/\n1\. up\n.*… 4,800 steps ….*\n5000\. up\n/s);
});

test("the report says through which round a cut run holds", async () => {
  const endless = inRounds({ start: () => 0, trans: (count) => count + 1 });
  expect(await printed(checked(endless, [anything], { horizon: 5 }))).toContain("holds through round 5");
});

test("control characters in users' strings stay text", async () => {
  const odd = "\u001b[2J\r\nforged\u009b\u202e";
  const never = invariant(odd, ({ state }) => state === 0);
  const thrower = () => {
    throw new Error(odd);
  };
  const results = [
    checked(machine({ start: () => [0], next: () => [[odd, { [odd]: odd }]] }), [never], { name: odd }),
    checked(inEvents({ wake: thrower }), [anything], { scope: graphs({ maxNodes: 1 }) }),
    checked(inRounds(), [invariant(odd, thrower)]),
    checked(inRounds({ start: () => ({ [odd]: thrower }) })),
    check(odd),
  ];
  for (const result of results) {
    const text = resultLines(await result, false).join(" ");
    expect(text).toContain("forged");
    expect(text).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test("a machine with no scope is reported with no network", async () => {
  const failing = await printed(checked(counter(2), [invariant("small", ({ state }) => state < 2)]));
  expect(failing).toContain(lines('"small" fails after 2 steps.', "No run fails in fewer steps."));
  const holding = await printed(checked(counter(2)));
  expect(holding).toContain("3 states and 2 transitions.");
  const limited = await printed(checked(counter(9), [anything], {}, { maxStates: 3 }));
  expect(failing + holding + limited).not.toMatch(/graph|node/);
});

test("where both ports face one node, a send names its port", async () => {
  const automaton = inRounds({ msgs: (_, port, { uid }) => (uid === 1 || port === 1 ? "hi" : null) });
  const scope = rings({ minNodes: 2, maxNodes: 2, twoWay: true });
  const text = await printed(checked(automaton, [step("still", () => false)], { scope }));
  expect(text).toContain('node 1 sends "hi" to node 2 on both ports;');
  expect(text).toContain('node 2 sends "hi" to node 1 on port 1;');
});
