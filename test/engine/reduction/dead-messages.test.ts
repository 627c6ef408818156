import * as r from "ringleader";
import { beforeEach, expect, test } from "vitest";
import { paxos } from "../../../bench/specs/paxos.ts";
import { raft } from "../../../bench/specs/raft.ts";
import { useBudgets } from "../../support/budgets.ts";
import { verdicts } from "../../support/specs.ts";

// Even the smallest search drops dead messages here, and tells its own stories.
beforeEach(() => useBudgets({ small: 0, medium: 0, shortestRun: 1 }));

const checked = (spec, options = {}) => r.check(spec, { keepGoing: true, ...options });

// Each file says why a careless reduction would go wrong on it.
test.for([
  ["choose-within", ["violated"]],
  ["first-pass-lies", ["holds"]],
  ["many-passes", ["violated"]],
  ["optional-loop", ["violated", "violated"]],
  ["probe-throws", ["holds"]],
  ["seen-by-properties", ["violated", "violated", "violated", "violated"]],
  ["unordered-starves", ["violated"]],
  ["wakes", ["violated"]],
])("%s", async ([name, expected]) => {
  const { default: spec } = await import(`./cases/${name}.ts`);
  expect(verdicts(await checked(spec, { maxStates: 2000 }))).toEqual(expected);
});

test("properties that see an ignored message do so without a history too", async () => {
  const { default: spec } = await import("./cases/seen-by-properties.ts");
  for (const property of spec.properties.slice(0, 3)) {
    const alone = r.spec({
      name: "alone",
      automaton: spec.automaton,
      scope: spec.scope,
      properties: [property],
    });
    expect(verdicts(await checked(alone)), property.name).toEqual(["violated"]);
  }
});

test("a predicate that reads the channels only in a late state is not shown a pruned one", async () => {
  const { automaton, scope } = raft(3, 1);
  const isStale = ({ to, messages }, outputs) => outputs[to].role === "leader" && messages.length > 0;
  const late = r.invariant(
    "a leader has no mail",
    (view) =>
      view.outputs.every(({ role }) => role !== "leader") ||
      !view.channels.some((each) => isStale(each, view.outputs)),
  );
  expect(verdicts(await checked(r.spec({ name: "late", automaton, scope, properties: [late] })))).toEqual([
    "violated",
  ]);
});

// The counts are those of a separate implementation. Liveness keeps symmetry out.
test.for([
  ["Raft, 3 servers and 4 terms", raft(3, 4), 4733],
  ["Raft, 5 and 1", raft(5, 1), 2127],
  ["Raft, 4 and 2", raft(4, 2), 7705],
])("%s has the known number of states", async ([, { automaton, scope }, states]) => {
  const properties = [r.eventually("stands", ({ outputs }) => outputs.some(({ term }) => term > 0))];
  expect(await checked(r.spec({ name: "counted", automaton, scope, properties }))).toMatchObject({
    properties: [{ verdict: "holds", methods: ["dropping dead messages"] }],
    sizes: [{ states }],
  });
});

test("a failure under symmetry is told as a real run", async () => {
  const { automaton, scope } = paxos(3, 2);
  const first = r.invariant("the first proposer wins", ({ outputs }) =>
    outputs.every((value) => value !== 5),
  );
  const { properties } = await checked(r.spec({ name: "first", automaton, scope, properties: [first] }));
  // The second proposer wakes, and needs two promises and two acceptances, each after a receipt.
  expect(properties).toMatchObject([{ verdict: "violated", counterexample: { steps: 9, shortest: false } }]);
});

const node = (handlers) =>
  r.asynchronous({ start: () => 0, receive() {}, output: (state) => state, ...handlers });
const fine = r.invariant("fine", () => true);

function among(members, sizes, properties, more = {}) {
  return checked(
    r.spec({ name: "case", automaton: r.roles(members), scope: r.cluster(sizes), properties, ...more }),
  );
}

test("a run that spends its one loss on a dead message may be left with no way to an end", async () => {
  const a = node({
    wake(_, { sendTo }) {
      sendTo(2, "noise");
      sendTo(2, "ball");
    },
    receive: (_, message, _port, { sendTo }) => sendTo(2, message),
  });
  const b = node({
    receive: (_, message, _port, { sendTo }) => void (message === "ball" && sendTo(1, message)),
  });
  const result = await among({ a, b }, { a: 1, b: 1 }, [r.atEnd("at end", () => true)], {
    environment: { loss: 1 },
  });
  expect(result.properties).toMatchObject([{ verdict: "inconclusive", trap: {} }]);
});

/** One of three equal servers counts past where a symmetry is looked for, and then sends itself these messages. */
function lateMail(mail, receive, property) {
  const boss = node({
    wake(_, { sendTo, choose }) {
      const to = choose([2, 3, 4]);
      sendTo(to, "noise");
      sendTo(to, "go");
    },
  });
  const count = {
    when: (state) => state > 0 && state < 150,
    run(state, { sendTo, uid }) {
      for (const message of state === 149 ? mail : []) sendTo(uid, message);
      return state + 1;
    },
  };
  const server = node({
    actions: { count },
    receive: (state, message, _port, self) =>
      message === "go" && state === 0 ? 1 : receive(state, message, self),
  });
  return among({ boss, server }, { boss: 1, server: 3 }, [property]);
}

test("a rule that only the mirror of an ignored receipt breaks is still an error", async () => {
  const receive = (_, message, { uid, sendTo }) => void (message === "late" && uid === 4 && sendTo(99, "x"));
  expect(await lateMail(["late"], receive, fine)).toMatchObject({
    verdict: "error",
    message: expect.stringContaining("99"),
  });
});

test("a failure is told where nodes differ only in a call that no run makes", async () => {
  const receive = (state, message, { uid }) =>
    message === "end" ? 200 : message === "early" && state === 200 && uid !== 4 ? 300 : state;
  const property = r.invariant("4 never ends", ({ outputs }) => outputs[3] !== 200);
  expect(verdicts(await lateMail(["early", "end"], receive, property))).toEqual(["violated"]);
});

const UNRELIABLE = { environment: { unreliable: true } };

test("an exception's run has the heartbeat that causes it", async () => {
  const a = node({ actions: { beat: { run: (_, { sendTo }) => sendTo(2, "x") } } });
  const b = node({
    receive() {
      throw new Error("planted");
    },
  });
  const { properties } = await among({ a, b }, { a: 1, b: 1 }, [fine], UNRELIABLE);
  expect(properties.at(-1)).toMatchObject({ verdict: "violated", counterexample: { steps: 2 } });
});

test("a rule that is broken only outside within is no error", async () => {
  const actions = {
    count: { run: (state) => state + 1 },
    beat: { run: (state, { sendTo }) => sendTo(state < 9 ? 1 : 99, "x") },
  };
  const within = ({ outputs }) => outputs[0] < 9;
  expect(
    verdicts(await among({ a: node({ actions }) }, { a: 1 }, [fine], { ...UNRELIABLE, within })),
  ).toEqual(["holds"]);
});
