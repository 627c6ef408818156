import {
  asynchronous,
  atEnd,
  atMostOne,
  everyNode,
  everyNodeAtEnd,
  everyNodeStep,
  invariant,
  maxMessages,
  reachable,
  step,
  terminates,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { onRing, passer } from "../../support/reducible.ts";
import { anything, inEvents, saying } from "../../support/specs.ts";

const failsIn = (steps) => ({ verdict: "violated", counterexample: { steps, shortest: true } });
const holdsBy = (...methods) => ({ verdict: "holds", methods });

test("a failure that needs two nodes to be late at once is found", async () => {
  // Delaying one node at a time, while the others run freely, never puts go between the two tokens.
  const automaton = asynchronous({
    start: () => ({ tokens: 0, holds: false, bad: false }),
    wake: (_, { send }) => send(1, "go"),
    receive(state, message, _, { send }) {
      if (message === "tok") state.tokens++;
      if (message === "go") {
        send(1, "rel");
        state.bad = state.tokens === 1;
        state.holds = state.tokens > 0;
      }
      if (message === "go" ? state.holds : message !== "rel" || !state.holds) return;
      state.holds = false;
      send(0, "tok");
      send(0, "tok");
    },
    output: ({ bad }) => ({ bad }),
  });
  const isGood = ({ output }) => !output.bad;
  const verdictOf = async (property) => (await onRing(3, automaton, [property], { twoWay: true })).properties;
  // Three wake, one takes go, and the node before it takes a token and then go.
  expect(await verdictOf(everyNode("p", isGood))).toMatchObject([failsIn(6)]);
  // Every run has three wakes and twelve receipts.
  expect(await verdictOf(everyNodeAtEnd("p", isGood))).toMatchObject([failsIn(15)]);
});

describe.each([
  ["fixed histories", false],
  ["persistent sets", true],
])("where %s cover the runs, two nodes that are busy only in passing", (method, chooses) => {
  const count = (list, has) => list.filter(has).length;
  const byOutput = ({ outputs }) => count(outputs, ({ busy }) => busy);
  const byState = ({ states }) => count(states, ({ taken }) => taken === 1);
  const byChannel = ({ channels }) => count(channels, ({ messages }) => messages.length === 1);

  test.each([
    ["outputs", true, invariant("p", (view) => byOutput(view) < 2)],
    ["states", false, invariant("p", (view) => byState(view) < 2)],
    ["channels", false, invariant("p", (view) => byChannel(view) < 2)],
    ["states, read only for some outputs", true, invariant("p", (v) => byOutput(v) < 2 || byState(v) < 2)],
    ["channels, read only for some states", false, invariant("p", (v) => byState(v) < 2 || byChannel(v) < 2)],
    ["at most one output", true, atMostOne("p", ({ output }) => output.busy)],
    ["at most one state", false, atMostOne("p", ({ state }) => state.taken === 1)],
    ["a step's outputs", true, step("p", (_, after) => byOutput(after) < 2)],
    ["a step's states", false, step("p", (_, after) => byState(after) < 2)],
  ])("break a property of %s", async (_, shows, property) => {
    const result = await onRing(4, passer({ shows, chooses }), [property, anything], { keepGoing: true });
    // Three in a row wake, and the last two take a message each.
    expect(result.properties).toMatchObject([failsIn(5), holdsBy(method)]);
  });

  test("are reached", async () => {
    const automaton = passer({ shows: false, chooses });
    const result = await onRing(4, automaton, [reachable("p", (view) => byState(view) === 4)]);
    expect(result.properties).toMatchObject([holdsBy("persistent sets")]);
  });
});

describe("a cycle does not starve the other nodes", () => {
  /** Nodes 1 and 2 of a two-way ring pass a ball for ever. Node 4 does `late` on hearing from node 3. */
  const rally = (late) =>
    inEvents({
      start: () => ({ late: false }),
      wake(_, { uid, send }) {
        if (uid === 1 || uid === 3) send(1, uid === 1 ? "ball" : "call");
      },
      receive: (_, message, port, { send }) => (message === "ball" ? send(port, message) : late()),
    });
  const run = (late, property) => onRing(4, rally(late), [property], { twoWay: true });

  test.each([
    everyNode("of a node", ({ output }) => !output.late),
    everyNodeStep("of a node's step", (_, after) => !after.output.late),
    invariant("of the network", ({ outputs }) => !outputs[3].late),
  ])("so a property $name fails", async (property) => {
    expect((await run(() => ({ late: true }), property)).properties).toMatchObject([failsIn(3)]);
  });

  test("so an exception is found", async () => {
    const result = await run(() => JSON.parse(""), anything);
    expect(result.properties[1]).toMatchObject({ name: "no handler throws", ...failsIn(3) });
  });

  test("and a true invariant is still proved by persistent sets", async () => {
    const property = everyNode("p", ({ uid, output }) => uid === 4 || !output.late);
    expect((await run(() => ({ late: true }), property)).properties).toMatchObject([
      holdsBy("persistent sets"),
    ]);
  });
});

describe("a step that the certificate explores", () => {
  /**
   * On a two-way ring of 2, node 2 asks, node 1 replies on both links, and node 2 thanks it for the first reply.
   * Neither reply is needed for that, so the certificate lets the thanks overtake the obligation. That happens in
   * a run only if node 2 is `hasty`.
   */
  const exchange = (overtaken, hasty = false) =>
    inEvents({
      start: () => ({ heard: 0, early: false }),
      wake(_, { uid, send }) {
        if (uid === 2) send(0, "question");
        if (uid === 2 && hasty) send(1, "thanks");
      },
      receive(state, message, _, node) {
        state.early = message === "thanks" && state.heard === 0;
        if (state.early) overtaken(node);
        if (message === "question") for (const port of [0, 1]) node.send(port, "reply");
        if (message === "reply" && state.heard === 0 && !hasty) node.send(1, "thanks");
        state.heard++;
      },
    });
  const inTurn = everyNode("in turn", ({ output }) => !output.early);
  const run = (automaton, properties) => onRing(2, automaton, properties, { twoWay: true });
  const nothing = () => {};
  const throwing = () => JSON.parse("");
  const ruleBreaking = ({ send }) => send(0, Symbol());

  test("but no run takes does not fail a property", async () => {
    const result = await run(exchange(nothing), [inTurn, terminates()]);
    expect(result.properties).toMatchObject([holdsBy("persistent sets"), holdsBy("fixed histories")]);
  });

  test("but no run takes does not count as reached", async () => {
    const early = reachable("early", ({ outputs }) => outputs[0].early);
    expect((await run(exchange(nothing), [early])).properties).toMatchObject([
      saying("inconclusive", /no run reaches it/),
    ]);
  });

  test("but no run takes may make a property throw", async () => {
    const picky = invariant("picky", ({ outputs }) => !outputs[0].early || throwing());
    expect((await run(exchange(nothing), [picky])).properties).toMatchObject([holdsBy("persistent sets")]);
  });

  test.each([
    ["throw", throwing],
    ["break a rule", ruleBreaking],
  ])("but no run takes may %s", async (_, overtaken) => {
    expect((await run(exchange(overtaken), [anything])).properties).toMatchObject([
      holdsBy("persistent sets"),
    ]);
  });

  test("and only some runs take counts in full", async () => {
    const outcome = (overtaken, property) => run(exchange(overtaken, true), [property]);
    expect((await outcome(nothing, inTurn)).properties).toMatchObject([failsIn(3)]);
    expect((await outcome(throwing, anything)).properties[1]).toMatchObject(failsIn(3));
    expect(await outcome(ruleBreaking, anything)).toMatchObject(saying("error", /message is a symbol/));
  });
});

describe("the recorded run does not speak for one that", () => {
  /** On a two-way ring of 2, node 2 sends on both links. `second` is node 1's step on the later arrival. */
  const race = (second) =>
    inEvents({
      start: () => ({ heard: 0 }),
      wake(_, { uid, send }) {
        if (uid === 2) for (const port of [0, 1]) send(port, "race");
      },
      receive(state, message, port, node) {
        if (message === "race" && ++state.heard === 2) second(state, port, node);
        if (message !== "race") state.heard = message;
      },
    });

  describe.each([0, 1])("has port %i last and", (last) => {
    const onlyThen = (act) => race((state, port, node) => void (port === last && act(state, node)));
    const otherwise = (act) => race((state, port, node) => void (port !== last && act(state, node)));
    const recordStory = (_, { send }) => send(0, "told");
    const saysWhich = race((_, port, { send }) => send(0, port === last ? "told" : "lied"));

    test.each([
      [
        "ends in another state",
        onlyThen((state) => state.heard++),
        atEnd("p", (v) => v.states[0].heard === 2),
        4,
      ],
      ["sends more", onlyThen(recordStory), maxMessages("p", 2), 4],
      ["sends less", otherwise(recordStory), atEnd("p", ({ states }) => states[1].heard === "told"), 4],
      ["sends something else", saysWhich, atEnd("p", ({ states }) => states[1].heard === "lied"), 5],
    ])("%s", async (_, automaton, property, steps) => {
      const result = await onRing(2, automaton, [property], { twoWay: true });
      expect(result.properties).toMatchObject([failsIn(steps)]);
    });
  });
});

test.each([0, 1])(
  "a node that stays silent when port %i comes last is found, though its state is the same",
  async (last) => {
    const automaton = inEvents({
      start: () => ({ heard: 0 }),
      wake: (_, { uid, send }) => void (uid !== 2 && send(uid === 1 ? 1 : 0, "race")),
      receive(state, _, port, { send }) {
        if (++state.heard === 2 && port !== last) send(0, "told");
      },
    });
    const told = atEnd("told", ({ states }) => states[0].heard === 1);
    expect((await onRing(3, automaton, [told], { twoWay: true })).properties).toMatchObject([failsIn(5)]);
  },
);

test("a predicate that first reads states during a search by outputs is not proved by it", async () => {
  // News goes from node 4 through node 1 to node 2. That node 3 wakes shows in no output.
  const automaton = inEvents({
    start: () => ({ awake: false, heard: false }),
    wake(state, { uid, send }) {
      state.awake = true;
      if (uid === 4) send(0, "news");
    },
    receive(state, news, _, { uid, send }) {
      state.heard = true;
      if (uid === 1) send(0, news);
    },
    output: ({ heard }) => heard,
  });
  // The local proof stops at a combination that no run shows, before the states are read.
  const property = invariant("p", (view) => !view.outputs[1] || (view.outputs[0] && view.states[2].awake));
  expect((await onRing(4, automaton, [property])).properties).toMatchObject([failsIn(5)]);
});
