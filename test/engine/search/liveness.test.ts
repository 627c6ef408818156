import {
  alwaysReachable,
  asynchronous,
  check,
  cluster,
  eventually,
  eventuallyAlways,
  leadsTo,
  machine,
  roles,
  spec,
  terminates,
} from "ringleader";
import { expect, test } from "vitest";
import { checked, inEvents, inRounds, saying, verdicts } from "../../support/specs.ts";

const never = () => false;
const everyForm = (predicate) => [
  eventually("eventually", predicate),
  eventuallyAlways("eventuallyAlways", predicate),
  leadsTo("leadsTo", () => true, predicate),
  alwaysReachable("alwaysReachable", predicate),
];

test.for([0, 2])("a run that stops in round %i, just at the horizon, stays there", async (horizon) => {
  const automaton = inRounds({ start: () => 0, trans: (count) => Math.min(count + 1, horizon) });
  const result = await checked(automaton, everyForm(never), { horizon }, { keepGoing: true });
  expect(verdicts(result)).toEqual(["violated", "violated", "violated", "violated"]);
});

test("a loop that closes only after the horizon is left undecided", async () => {
  // Every state is within a round of a start, but the loop takes four.
  const automaton = inRounds({
    start: ({ choose }) => choose([0, 2]),
    trans: (count) => (count + 1) % 4,
  });
  const { properties } = await checked(automaton, [eventually("never", never)], { horizon: 3 });
  expect(properties).toMatchObject([saying("inconclusive", /horizon, round 3/)]);
});

test("a limit in the middle of a layer leaves no stray edge to make a loop of", async () => {
  // The edge from 1 back to 0 is still in the batch when 2 meets the limit.
  const automaton = machine({
    start: () => [0],
    *next(place) {
      if (place === 0)
        yield* [
          ["a", 1],
          ["b", 2],
        ];
      if (place === 1) yield ["back", 0];
      if (place === 2) yield ["huge", "x".repeat(5_000_000)];
    },
  });
  const result = await checked(automaton, [eventually("leaves", ({ state }) => state !== 0)]);
  expect(result).toMatchObject(saying("inconclusive", /characters/));
});

test("a wake-up that throws is still waiting, so a loop that starves it is not fair", async () => {
  const automaton = inEvents({
    wake(_, { uid, send }) {
      if (uid === 2) throw new Error("boom");
      if (uid === 1) send(0, "ping");
    },
    receive: (_, message, port, { send }) => send(port, message),
  });
  const options = { graph: "1-3 2-3", keepGoing: true };
  expect(verdicts(await checked(automaton, everyForm(never), {}, options))).toEqual([
    ...Array(4).fill("inconclusive"),
    "violated",
  ]);
});

test.for([
  ["a second wake-up", inEvents({ start: () => false, wake: () => true }), { anyInitiators: true }],
  ["a crash", inEvents({ start: () => false }), { crashes: 2 }],
  ["a crash in rounds", inRounds({ start: () => false, msgs: () => "ping" }), { crashes: 2 }],
])("alwaysReachable does not count on %s, which need never happen", async ([, automaton, environment]) => {
  const done = alwaysReachable("done", ({ outputs, crashed }) =>
    outputs.every((flag, node) => flag || crashed[node]),
  );
  expect(verdicts(await checked(automaton, [done], { environment }, { ring: "1,2" }))).toEqual(["violated"]);
});

test("a loop that starves a wake-up or a channel breaks terminates(), but not liveness", async () => {
  // Nodes 1 and 3 bounce a ping for ever, while node 2 has one word for node 3.
  const automaton = inEvents({
    start: () => false,
    wake(_, { uid, send }) {
      if (uid < 3) send(0, uid === 1 ? "ping" : "done");
    },
    receive: (_, message, port, { send }) => (message === "done" ? true : send(port, message)),
  });
  const properties = [...everyForm(({ outputs }) => outputs[2]), terminates()];
  const result = await checked(automaton, properties, {}, { graph: "1-3 2-3", keepGoing: true });
  expect(verdicts(result)).toEqual(["holds", "holds", "holds", "holds", "violated"]);
});

test("under any initiators, a node that ticks for ever cannot starve the first wake-up", async () => {
  const node = (handlers) =>
    asynchronous({ start: () => 0, receive() {}, output: (state) => state, ...handlers });
  const automaton = roles({
    waker: node({ wake: () => 1 }),
    clock: node({ actions: { tick: { run: (state) => 1 - state } } }),
  });
  const properties = [eventually("wakes", ({ outputs }) => outputs[0] === 1)];
  const scope = cluster({ waker: 1, clock: 1 });
  const first = spec({ name: "first", automaton, scope, environment: { anyInitiators: true }, properties });
  expect((await check(first)).verdict).toBe("holds");
});
