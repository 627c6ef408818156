import { asynchronous, cluster, conforms, invariant, machine, rings, spec, synchronous } from "ringleader";
import { expect, onTestFinished, test, vi } from "vitest";

const specOf = (automaton, more) =>
  spec({ name: "it", automaton, properties: [invariant("true", () => true)], ...more });
const FEW = { runs: 6 };

/** Each of two nodes pings once, and notes the other's ping. That makes a start and four more steps for each. */
const pinging = specOf(
  asynchronous({
    start: () => ({ pinged: false, heard: false }),
    actions: {
      ping: {
        when: ({ pinged }) => !pinged,
        run(state, { broadcast }) {
          state.pinged = true;
          broadcast("ping");
        },
      },
    },
    receive: (state) => ({ ...state, heard: true }),
    output: ({ heard }) => heard,
  }),
  { scope: cluster(2) },
);

const pinger = (onPing) => ({
  create: (node) => ({ node, heard: false }),
  apply(own, { kind }) {
    own.heard ||= kind === "receive";
    return kind === "action" && onPing(own.node);
  },
  observe: ({ heard }) => heard,
});

test("every local step is covered and counted", async () => {
  const result = await conforms(
    pinging,
    pinger((node) => node.broadcast("ping")),
    FEW,
  );
  expect(result).toMatchObject({ verdict: "sampled", steps: 10, covered: 10, complete: true });
});

test("a send from a timer with no delay belongs to its event", async () => {
  const late = pinger((node) => void setTimeout(() => node.broadcast("ping")));
  expect((await conforms(pinging, late, FEW)).verdict).toBe("sampled");
});

test("the node itself may be the instance", async () => {
  const idle = specOf(asynchronous({ start: () => 0, receive() {}, output: () => 0 }), { scope: cluster(1) });
  const result = await conforms(idle, { create: (node) => node, apply() {}, observe: () => 0 }, FEW);
  expect(result.verdict).toBe("sampled");
});

test("a hidden choice is steered in any order of options, and else the step behind it is untested", async () => {
  const automaton = asynchronous({
    start: ({ choose }) => choose([1, 2], "coin"),
    actions: { spend: { when: (coin) => coin === 1, run: () => 0 } },
    receive() {},
    output: (coin) => coin === 0,
  });
  const choosing = (toss, price = 1) =>
    conforms(
      specOf(automaton, { scope: cluster(1) }),
      {
        create: (node) => ({ coin: toss(node) }),
        apply: (own) => (own.coin -= price),
        observe: ({ coin }) => coin === 0,
      },
      FEW,
    );
  for (const options of [
    [1, 2],
    [2, 1],
  ]) {
    const toss = (node) => node.choose(options);
    expect(await choosing(toss)).toMatchObject({ verdict: "sampled", covered: 3 });
    expect((await choosing(toss, 5)).verdict).toBe("violated");
  }
  expect(await choosing(() => 1, 5)).toMatchObject({
    verdict: "inconclusive",
    message: expect.stringContaining('not tested where node 1 takes the action "spend"'),
  });
});

test("a bug behind a choice with very many hidden outcomes is found, or flagged", async () => {
  const automaton = asynchronous({
    start: ({ choose }) => choose([...Array(201).keys()]),
    actions: { end: { when: (count) => count >= 0, run: () => -1 } },
    receive() {},
    output: (count) => count < 0,
  });
  const stuck = async (create) =>
    (
      await conforms(
        specOf(automaton, { scope: cluster(1) }),
        { create, apply() {}, observe: () => false },
        FEW,
      )
    ).verdict;
  expect(await stuck((node) => node.choose([...Array(201).keys()]))).toBe("violated");
  expect(await stuck(() => 0)).toBe("inconclusive");
});

test("a timer that outlives its sequence is waited for, unless dispose clears it", async () => {
  const timers = [];
  const clear = () => timers.splice(0).forEach(clearTimeout);
  onTestFinished(clear);
  const repeating = (delay) =>
    pinger((node) => {
      node.broadcast("ping");
      timers.push(setTimeout(() => node.broadcast("ping"), delay));
    });
  expect(await conforms(pinging, repeating(300), FEW)).toMatchObject({
    verdict: "violated",
    failure: { actual: expect.stringContaining("sends later") },
  });
  clear();
  expect((await conforms(pinging, repeating(60_000), { ...FEW, patience: 50 })).verdict).toBe("inconclusive");
  clear();
  expect((await conforms(pinging, { ...repeating(60_000), dispose: clear }, FEW)).verdict).toBe("sampled");
});

test("it works under fake timers", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const later = (node) =>
    setTimeout(() => node.broadcast("ping"), 60_000) && vi.advanceTimersByTimeAsync(60_000);
  expect((await conforms(pinging, pinger(later), FEW)).verdict).toBe("sampled");
  const stuck = pinger(() => new Promise((resolve) => setTimeout(resolve, 1)));
  expect((await conforms(pinging, stuck, { ...FEW, patience: 20 })).failure.actual).toContain(
    "apply does not settle",
  );
});

test.each([
  ["sends nothing", () => {}],
  ['sends "pong" to node 2', (node) => node.broadcast("pong")],
  [
    '"ping" to node 2 and "ping" to node 2',
    (node) => void Promise.resolve(node.broadcast("ping")).then(() => node.send(0, "ping")),
  ],
  ['"late" to node 2', (node) => void setTimeout(() => node.send(0, "late"), 0, node.broadcast("ping"))],
  ["apply throws Error: no disk", () => Promise.reject(new Error("no disk"))],
  ["sendTo() names 9", (node) => node.sendTo(9, "ping")],
  ...[
    (node) => node.sendTo(9, "ping"),
    (node) => node.send(5, "ping"),
    (node) => node.broadcast(() => {}),
  ].map((send) => [
    "makes a bad send",
    (node) => Promise.allSettled([node.broadcast("ping"), Promise.resolve(node).then(send)]),
  ]),
])("a failure has one event, and says: %s", async (actual, onPing) => {
  expect(await conforms(pinging, pinger(onPing), FEW)).toMatchObject({
    verdict: "violated",
    failure: {
      node: 1,
      events: [{ kind: "action", name: "ping" }],
      expected: ['shows false and sends "ping" to node 2'],
      actual: expect.stringContaining(actual),
    },
  });
});

test("where the model flips, any of its outcomes will do, even if only a later event shows which", async () => {
  const automaton = asynchronous({
    start: ({ flip }) => ({ coin: flip([1, 2]), shown: 0 }),
    actions: { show: { when: ({ shown }) => shown === 0, run: ({ coin }) => ({ coin, shown: coin }) } },
    receive() {},
    output: ({ shown }) => shown,
  });
  const tossing = (toss) =>
    conforms(
      specOf(automaton, { scope: cluster(1) }),
      {
        create: (node) => ({ coin: toss(node), shown: 0 }),
        apply: (own) => Object.assign(own, { shown: own.coin }),
        observe: ({ shown }) => shown,
      },
      FEW,
    );
  expect(await tossing((node) => node.flip([1, 2]))).toMatchObject({
    verdict: "sampled",
    steps: 4,
    covered: 4,
  });
  const fixed = await tossing(() => 2);
  expect([fixed.verdict, fixed.covered < 4]).toEqual(["sampled", true]);
  expect((await tossing(() => 3)).failure.expected).toEqual([
    "shows 1 and sends nothing",
    "shows 2 and sends nothing",
  ]);
});

test("in rounds, a node may send in the round or one ahead, but not the wrong way round the ring", async () => {
  const automaton = synchronous({
    start: ({ uid }) => uid,
    msgs: (largest, port) => (port === 1 ? largest : null),
    trans: (largest, [heard]) => Math.max(largest, heard),
    output: (largest) => largest,
  });
  const flooding = async (port, isAhead) => {
    const implementation = {
      create(node) {
        if (isAhead) node.send(port, node.uid);
        return { node, largest: node.uid };
      },
      apply(own, { inbox }) {
        const largest = Math.max(own.largest, inbox[0]);
        own.node.send(port, isAhead ? largest : own.largest);
        own.largest = largest;
      },
      observe: ({ largest }) => largest,
    };
    return (
      await conforms(
        specOf(automaton, { scope: rings({ maxNodes: 2, twoWay: true }), horizon: 3 }),
        implementation,
        FEW,
      )
    ).verdict;
  };
  expect([await flooding(1, false), await flooding(1, true), await flooding(0, false)]).toEqual([
    "sampled",
    "sampled",
    "violated",
  ]);
});

test.each([
  ["next", { next: (count) => [1, 2].map((item) => [`add ${item}`, (count + item) % 3]) }],
  ["actions", { actions: { add: { each: [1, 2], run: (count, item) => (count + item) % 3 } } }],
])("long runs find hidden state in a machine with %s, and are shrunk", async (_, steps) => {
  const counting = (limit) =>
    conforms(
      specOf(machine({ start: () => [0, 1], ...steps })),
      {
        create: ({ start }) => ({ count: start, twos: 0 }),
        apply(own, { label }) {
          if (label === "add 2") own.twos++;
          if (own.twos < limit) own.count = (own.count + Number(label.at(-1))) % 3;
        },
        observe: ({ count }) => count,
      },
      FEW,
    );
  expect(await counting(Infinity)).toMatchObject({ verdict: "sampled", steps: 8, covered: 8 });
  expect((await counting(7)).failure.events).toEqual(Array(7).fill({ kind: "step", label: "add 2" }));
});

test("a cut search says so, and bad input is an error", async () => {
  const right = pinger((node) => node.broadcast("ping"));
  expect(await conforms(pinging, right, { ...FEW, maxStates: 2 })).toMatchObject({
    verdict: "sampled",
    complete: false,
  });
  expect((await conforms(pinging, { ...right, observe: 1 })).message).toContain("observe must be a function");
  expect((await conforms(pinging, right, { run: 1 })).message).toContain('has no option "run"');
});
