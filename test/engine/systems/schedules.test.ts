import {
  atEnd,
  costs,
  everyNode,
  everyNodeAtEnd,
  graphs,
  invariant,
  maxMessages,
  reachable,
  rings,
  spec,
  step,
  terminates,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { anything, checked, inEvents, saying, verdicts } from "../../support/specs.ts";

const ALONE = { scope: rings({ maxNodes: 1 }) };
const logger = (wake) =>
  inEvents({
    start: () => ({ log: [] }),
    wake,
    receive({ log }, message) {
      log.push(message);
    },
  });
const echo = inEvents({
  wake: (_, { send }) => send(0, "ball"),
  receive: (_, ball, __, { send }) => send(0, ball),
});
const doubler = inEvents({
  ...echo.handlers,
  receive(_, ball, __, { send }) {
    send(0, ball);
    send(0, ball);
  },
});

test("channels are FIFO and reliable, each node wakes once, and a sleeping node receives nothing", async () => {
  const automaton = logger(({ log }, { send }) => {
    log.push("woke");
    for (const message of [0, false, ""]) send(0, message);
  });
  const inOrder = everyNodeAtEnd(
    "in order",
    ({ state }) => JSON.stringify(state.log) === '["woke",0,false,""]',
  );
  expect((await checked(automaton, [inOrder, terminates()])).verdict).toBe("holds");
  const result = await checked(automaton, [inOrder, terminates()], {}, { reduction: false });
  // On two nodes: both asleep, one awake, or both awake with 0 to 3 receipts each.
  expect(result).toMatchObject({ verdict: "holds", sizes: [{ states: 5 }, { states: 1 + 2 + 16 }] });
});

test("a predicate sees the channels by node index", async () => {
  const automaton = logger((_, { uid, send }) => {
    send(0, uid);
    send(0, "more");
  });
  const full = reachable("full", ({ channels }) =>
    channels.some(({ from, to, messages }) => from === 2 && to === 0 && messages.join() === "5,more"),
  );
  expect(verdicts(await checked(automaton, [full], {}, { ring: "7,6,5" }))).toEqual(["holds"]);
});

test("send returns nothing", async () => {
  const automaton = logger((state, { send }) => {
    state.returned = typeof send(0, 1);
  });
  expect(
    verdicts(
      await checked(automaton, [everyNodeAtEnd("nothing", ({ state }) => state.returned === "undefined")]),
    ),
  ).toEqual(["holds"]);
});

describe("a message", () => {
  test("is a snapshot, also when it is part of the draft", async () => {
    const automaton = logger((state, { send }) => {
      state.box = { items: [1] };
      send(0, state.box);
      state.box.items.push(2);
      send(0, state.log);
      state.log.push("woke");
    });
    const asSent = everyNodeAtEnd(
      "as sent",
      ({ state }) => JSON.stringify(state.log) === '["woke",{"items":[1]},[]]',
    );
    expect(verdicts(await checked(automaton, [asSent]))).toEqual(["holds"]);
  });

  test("is the receiver's own to edit", async () => {
    const automaton = inEvents({
      start: () => [],
      wake(_, { outDegree, send }) {
        const message = { hops: [] };
        for (let port = 0; port < outDegree; port++) send(port, message);
      },
      receive(lengths, { hops }) {
        lengths.push(hops.push("here"));
      },
    });
    const unseen = [
      everyNode("by receivers", ({ state }) => state.every((length) => length === 1)),
      invariant("in flight", ({ channels }) =>
        channels.every(({ messages }) => messages.every(({ hops }) => hops.length === 0)),
      ),
    ];
    expect(verdicts(await checked(automaton, unseen, { scope: graphs({ maxNodes: 3 }) }))).toEqual([
      "holds",
      "holds",
    ]);
  });
});

describe("two events with the same successor", () => {
  const either = inEvents({
    wake(_, { choose }) {
      choose(["a", "b"]);
    },
  });

  test("are two transitions", async () => {
    const { sizes } = await checked(either, [anything], ALONE, { reduction: false });
    expect(sizes).toMatchObject([{ states: 2, transitions: 2 }]);
  });

  test("are both counted against a message bound", async () => {
    // Dropping the ball at once and passing it to oneself first end in the same state.
    const automaton = inEvents({
      wake(_, { choose, send }) {
        if (choose([false, true])) send(0, "ball");
      },
    });
    expect(verdicts(await checked(automaton, [maxMessages("none", 0)], ALONE))).toEqual(["violated"]);
    const { sizes } = await costs(spec({ name: "either", automaton, properties: [], ...ALONE }));
    expect(sizes).toMatchObject([{ messages: { min: 1, max: 1 } }]);
  });

  test("are both judged by a step property", async () => {
    // Only when node 1 wakes second does this fail, and the other order has reached that state already.
    for (const first of [0, 1]) {
      const automaton = inEvents({ start: () => 0, wake: () => 1 });
      const order = step(
        "order",
        ({ states }, after) => !(states[first] === 1 && after.states[1 - first] === 1),
      );
      expect(verdicts(await checked(automaton, [order], {}, { nodes: 2 }))).toEqual(["violated"]);
    }
  });
});

describe("a livelock", () => {
  test("breaks terminates, with its loop counted once", async () => {
    expect((await checked(echo, [terminates()])).properties).toMatchObject([
      { verdict: "violated", counterexample: { nodes: 1, steps: 2 } },
    ]);
  });

  test("breaks it too where it could be left", async () => {
    const mayStop = inEvents({
      ...echo.handlers,
      receive(_, ball, __, { choose, send }) {
        if (choose([false, true])) send(0, ball);
      },
    });
    expect(verdicts(await checked(mayStop, [terminates()]))).toEqual(["violated"]);
  });

  test("breaks any message bound", async () => {
    expect(verdicts(await checked(echo, [maxMessages("many", 500)]))).toEqual(["violated"]);
  });

  test("leaves atEnd nothing to judge", async () => {
    const result = await checked(echo, [atEnd("never", () => false)]);
    expect(result).toMatchObject({ verdict: "inconclusive", properties: [saying("inconclusive", /end/)] });
  });

  test("has no costs", async () => {
    expect(await costs(spec({ name: "echo", automaton: echo, properties: [], ...ALONE }))).toMatchObject(
      saying("inconclusive", /for ever/),
    );
  });
});

describe.each([
  ["a channel", doubler],
  [
    "a state",
    inEvents({
      start: () => 0,
      wake: echo.handlers.wake,
      receive(count, ball, _, { send }) {
        send(0, ball);
        return count + 1;
      },
    }),
  ],
])("%s that grows for ever", (_, automaton) => {
  test("is convicted by a message bound", async () => {
    expect((await checked(automaton, [maxMessages("twenty", 20)])).properties).toMatchObject([
      { verdict: "violated", counterexample: { nodes: 1 } },
    ]);
  });

  test("leaves the rest inconclusive", async () => {
    const result = await checked(
      automaton,
      [anything, terminates(), atEnd("end", () => true)],
      {},
      { maxStates: 200 },
    );
    expect(verdicts(result)).toEqual(["inconclusive", "inconclusive", "inconclusive"]);
  });
});
