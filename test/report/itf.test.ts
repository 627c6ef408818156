import { invariant, machine, synchronous, terminates } from "ringleader";
import { expect, test } from "vitest";
import lcr from "../../specs/lcr/automaton.ts";
import { itfText } from "../../src/report/itf.ts";
import { hasType } from "../support/itf-types.ts";
import {
  endlessToken,
  everyFault,
  failureOf,
  faultyRound,
  greeter,
  jugs,
  twoLeaders,
  wholeRun,
} from "../support/stories.ts";
import { liar, lyingRound, staleRead, twiceDown } from "./viewer/stories.ts";

const int = (value) => ({ "#bigint": String(value) });
const itf = (story) => JSON.parse(itfText(story, "test"));

function startThrows() {
  const start = () => {
    throw new Error("boom");
  };
  return failureOf(
    { automaton: synchronous({ ...greeter.handlers, start }), properties: [terminates()] },
    { ring: "1,2" },
  );
}

test.each([
  ["schedules", twoLeaders],
  ["rounds", () => wholeRun({ automaton: lcr }, { ring: "3,1,2" })],
  ["a machine", jugs],
  ["faults under schedules", everyFault],
  ["faults in rounds", faultyRound],
  ["restarts", twiceDown],
  ["lies", liar],
  ["operations", staleRead],
  ["a start that throws", startThrows],
])("%s: every state has its index and every variable, each of its type", async (_, make) => {
  const story = await make();
  const trace = itf(story);
  expect(Object.keys(trace)).toEqual(["#meta", "vars", "states"]);
  expect(trace["#meta"]).toMatchObject({ format: "ITF", source: "test" });
  expect(trace.states).toHaveLength(story.steps.length);
  for (const [index, { "#meta": meta, ...variables }] of trace.states.entries()) {
    expect(meta.index).toBe(index);
    expect(Object.keys(variables)).toEqual(trace.vars);
    expect(JSON.stringify(variables)).not.toMatch(/[:,[](-?\d|null)|#unserializable/);
    for (const name of trace.vars)
      expect(hasType(variables[name], trace["#meta"].varTypes[name]), name).toBe(true);
  }
});

test("nodes are keyed by uid, and channels hold what is in flight", async () => {
  const { states, "#meta": meta } = itf(await twoLeaders());
  expect(meta.property).toBe("at most one leader");
  const awake = (flag) => ({ "#map": [3, 2, 1].map((uid) => [int(uid), flag]) });
  expect([states[0].awake, states.at(-1).awake]).toEqual([awake(false), awake(true)]);
  expect(states.at(-1).channels[2]).toEqual({
    from: int(1),
    to: int(3),
    outPort: int(0),
    inPort: int(0),
    messages: [int(1)],
  });
  expect(states.at(-1).outputs["#map"][2]).toEqual([int(1), { status: "leader" }]);
});

test("faults change the channels and `crashed`, and nodes that share a uid are keyed by name", async () => {
  const { states } = itf(await everyFault());
  const flags = (...each) => ({ "#map": ["1a", "1b"].map((name, node) => [name, each[node]]) });
  const events = states.map((state) => state["#meta"].action);
  expect(events).toEqual(expect.arrayContaining(["lose at 1b", "duplicate at 1b", "crash at 1b"]));
  const count = (at) => states[at].channels[0].messages.length;
  const changeAt = (event) => count(events.indexOf(event)) - count(events.indexOf(event) - 1);
  expect([changeAt("lose at 1b"), changeAt("duplicate at 1b")]).toEqual([-1, 1]);
  expect(states.at(-2)).toMatchObject({
    awake: flags(true, true),
    crashed: flags(false, false),
    channels: [{ from: "1a", to: "1b", messages: ["b"] }, { messages: [] }],
  });
  expect(states.at(-1)).toMatchObject({
    crashed: flags(false, true),
    channels: [{ messages: [] }, { messages: [] }],
  });
  expect(itf(await faultyRound()).states[1]["#meta"].action).toBe("round, crash at 1, lose at 2");
});

const flagsOf = (variable) => variable["#map"].map(([, value]) => value);

test("actions go by name, and a node is down between each crash and restart", async () => {
  const { states } = itf(await twiceDown());
  expect(states.map((state) => state["#meta"].action)).toEqual([
    "start",
    "ping at 1, crash at 1",
    "restart at 1",
    "crash at 1",
    "restart at 1",
    "receive at 1",
  ]);
  expect(states.map(({ crashed }) => flagsOf(crashed)[0])).toEqual([false, true, false, true, false, false]);
  expect(flagsOf(states[0].awake)).toEqual([true, true, true]);
  expect(states.map(({ history }) => history)).toEqual([0, 1, 2, 2, 3, 4].map(int));
  const busy = states[4].channels.filter(({ messages }) => messages.length > 0);
  expect(busy).toMatchObject([
    { from: int(1), to: int(2), messages: ["ping"] },
    { from: int(1), to: int(1), messages: ["note"] },
  ]);
});

test("a lie is named in its step, and is never in flight", async () => {
  const [schedule, rounds] = [itf(await liar()).states, itf(await lyingRound()).states];
  expect([schedule[1], rounds[1]].map((state) => state["#meta"].action)).toEqual([
    "lie at 1",
    "round, lie at 1",
  ]);
  expect(flagsOf(schedule[0].byzantine)).toEqual([false, true]);
  expect(schedule[1].channels.flatMap(({ messages }) => messages)).toEqual([]);
});

test("operations appear when they are called, and get their results when they return", async () => {
  const { states } = itf(await staleRead());
  expect(flagsOf(states[0].roles)).toEqual(["client", "server"]);
  const write = { node: int(1), call: "write", from: int(1) };
  expect([0, 2, 3].map((step) => states[step].operations)).toEqual([
    [],
    [{ ...write, returned: [] }],
    [{ ...write, returned: [{ result: "ok", at: int(3) }] }],
  ]);
});

test("a lasso ends in the state that starts its loop", async () => {
  const { loop, states } = itf(await endlessToken());
  expect(loop).toBe(2);
  expect({ ...states.at(-1), "#meta": 0 }).toEqual({ ...states[loop], "#meta": 0 });
});

const entries = (...pairs) => ({ "#map": pairs });

test.each([
  [-3, "Int", int(-3)],
  [-0, "Int", int(0)],
  [1e21, "Int", int("1000000000000000000000")],
  [2n ** 70n, "Int", int(2n ** 70n)],
  [[true, "#set"], "<<Bool, Str>>", { "#tup": [true, "#set"] }],
  [new Set([1, 2]), "Set(Int)", { "#set": [int(1), int(2)] }],
  [new Map([[{ a: 1 }, []]]), "([a: Int] -> Seq(Int))", entries([{ a: int(1) }, []])],
  [{ "#set": 1, b: 2 }, "(Str -> Int)", entries(["#set", int(1)], ["b", int(2)])],
  [{ 7: true }, "(Str -> Bool)", entries(["7", true])],
  [{ tag: 1, value: 2 }, "(Str -> Int)", entries(["tag", int(1)], ["value", int(2)])],
  [{}, "(Int -> Int)", entries()],
  [[3, null, undefined], "Seq(Seq(Int))", [[int(3)], [], []]],
  [
    [{ a: "x" }, { a: "y", valueOf: true }],
    "Seq([a: Str, valueOf: Seq(Bool)])",
    [
      { a: "x", valueOf: [] },
      { a: "y", valueOf: [true] },
    ],
  ],
  [[0.5, Number.NaN, -Infinity], "Seq(Str)", ["0.5", "NaN", "-Infinity"]],
  [
    new Set([1, "a"]),
    "Set([int: Seq(Int), str: Seq(Str)])",
    {
      "#set": expect.arrayContaining([
        { int: [int(1)], str: [] },
        { int: [], str: ["a"] },
      ]),
    },
  ],
])("%o is a %s", async (value, type, expected) => {
  const automaton = machine({ start: () => [value], next: () => [] });
  const trace = itf(await failureOf({ automaton, properties: [invariant("never", () => false)] }));
  expect([trace["#meta"].varTypes.state, trace.states[0].state]).toEqual([type, expected]);
  expect(hasType(trace.states[0].state, type)).toBe(true);
  expect(hasType(trace.states[0].state, `Set(${type})`)).toBe(false);
});
