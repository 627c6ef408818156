import { asynchronous, cluster, costs, rings, roles, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import { inEvents, inRounds, saying } from "../../support/specs.ts";

const ring = (nodes) => rings({ minNodes: nodes, maxNodes: nodes });
const measured = (automaton, fields = {}, options = {}) =>
  costs(spec({ name: "test", automaton, properties: [], scope: ring(1), ...fields }), options);
const sizeOf = async (...given) => (await measured(...given)).sizes[0];
const near = (value) => (value === null ? null : expect.closeTo(value, 7));
const between = (least, greatest) => ({ least: { min: near(least) }, greatest: { max: near(greatest) } });
const exactly = (value) => between(value, value);
const sum = (list) => list.reduce((a, b) => a + b, 0);

describe("Itai and Rodeh's election", () => {
  /** Each phase leaves the nodes that drew 2, or all if none did. Two of the draws change nothing, and are solved for. */
  function untilOneIsLeft(active, price) {
    const draws = Array.from({ length: 2 ** active.length - 2 }, (_, bits) =>
      active.filter((_, place) => ((bits + 1) >> place) & 1),
    );
    const later = (left) => (left.length === 1 ? 0 : untilOneIsLeft(left, price));
    const totals = draws.map((left) => price(active, left) + later(left));
    return (2 * price(active, active) + sum(totals)) / draws.length;
  }

  test.each([
    [2, 2],
    [3, 7 / 3],
  ])("in rounds, on %i nodes, takes n rounds a phase", async (n, phases) => {
    const draw = (choose) => {
      const ticket = choose([1, 2]);
      return { status: "unknown", ticket, passing: ticket, rivals: [], hops: 0 };
    };
    const automaton = inRounds({
      start: ({ choose }) => draw(choose),
      msgs: ({ passing }) => passing,
      trans(state, [seen], { choose, n }) {
        if (seen === null) return state;
        if (state.hops < n - 1)
          return { ...state, passing: seen, rivals: [...state.rivals, seen].sort(), hops: state.hops + 1 };
        const top = Math.max(state.ticket, ...state.rivals);
        const winners = [state.ticket, ...state.rivals].filter((ticket) => ticket === top).length;
        if (winners === 1) return { status: state.ticket === top ? "leader" : "not-leader", passing: null };
        return state.ticket === top ? draw(choose) : { ...state, ticket: 0, passing: 0, rivals: [], hops: 0 };
      },
      output: ({ status }) => status,
    });
    expect(untilOneIsLeft([...Array(n).keys()], () => 1)).toBeCloseTo(phases, 12);
    const size = await sizeOf(automaton, { scope: ring(n), knows: ["n"] });
    expect(size.expected).toMatchObject({
      rounds: { ...exactly(n * phases), worstCase: { max: null } },
      messages: exactly(n * n * phases),
    });
    expect(Object.keys(size)).not.toContain("rounds");
  });

  test("under schedules, a winning ticket goes round, and a losing one as far as the next winner", async () => {
    const { verdict, sizes } = await costs("examples/itai-rodeh/spec.ts", { maxNodes: 3, workers: 1 });
    expect(verdict).toBe("holds");
    expect(sizes[0]).toMatchObject({ messages: { max: 1 }, expected: { messages: exactly(1) } });
    for (const n of [2, 3]) {
      const price = (active, winners) =>
        sum(
          active.map((node) =>
            winners.includes(node) ? n : Math.min(...winners.map((winner) => (winner - node + n) % n)),
          ),
        );
      expect(sizes[n - 1].messages).toBeUndefined();
      expect(sizes[n - 1].expected.messages).toMatchObject(
        exactly(untilOneIsLeft([...Array(n).keys()], price)),
      );
    }
  });
});

/** Each round it succeeds with one chance in `sides`, and shows that. It sends only if it is `loud`. */
const retry = (sides, loud = true) =>
  inRounds({
    start: () => ({ done: false }),
    msgs: ({ done }) => (loud && !done ? "try" : null),
    trans: ({ done }, _, { choose }) => ({ done: done || choose([...Array(sides).keys()]) === 0 }),
  });

describe("in rounds", () => {
  test.each([3, 1000])("a retry with a die of %i sides takes that many tries", async (sides) => {
    expect((await sizeOf(retry(sides))).expected).toMatchObject({
      messages: exactly(sides),
      rounds: exactly(sides),
    });
  });

  test("outcomes that need more choices are less likely", async () => {
    const automaton = inRounds({
      start: ({ choose }) => ({ left: choose([0, 1]) && choose([1, 2, 9]) }),
      msgs: ({ left }) => left || null,
      trans: ({ left }) => ({ left: Math.max(0, left - 1) }),
    });
    expect(await sizeOf(automaton)).toMatchObject({
      rounds: { max: 9 },
      expected: { rounds: exactly(12 / 6) },
    });
  });

  test("silent rounds count only before an active one", async () => {
    // It gives up unseen as often as it succeeds: the sum of t (1/3)^t.
    const automaton = inRounds({
      start: () => "waits",
      trans: (state, _, { choose }) => (state === "waits" ? choose(["waits", "quits", "wins"]) : state),
      output: (state) => state === "wins",
    });
    expect(await sizeOf(automaton)).toMatchObject({
      messages: { max: 0 },
      expected: { rounds: exactly(3 / 4) },
    });
  });

  test("a crash can cut a silent wait short, but not prolong it", async () => {
    // The later of two geometric waits takes 2 + 2 - 4/3 rounds. Crashing the node that is left waiting leaves the
    // earlier, which takes 4/3.
    const { expected } = await sizeOf(retry(2, false), { scope: ring(2), environment: { crashes: 1 } });
    expect(expected.rounds).toMatchObject(between(4 / 3, 8 / 3));
  });

  test("a traitor and its lies are the scheduler's", async () => {
    // A node that hears anything in the first round tosses a coin, and on heads it answers.
    const automaton = inRounds({
      start: () => "listens",
      msgs: (state) => (state === "answers" ? "yes" : null),
      trans: (state, [heard], { choose }) =>
        state === "listens" && heard ? choose(["answers", "done"]) : "done",
      output: () => null,
    });
    const fields = { scope: cluster(2), environment: { byzantine: 1 }, lies: () => ["ask"] };
    expect((await sizeOf(automaton, fields)).expected).toMatchObject({
      messages: between(0, 1 / 2),
      rounds: between(0, 1),
    });
  });

  test("a horizon gives lower bounds", async () => {
    const result = await measured(retry(2), { horizon: 3 });
    expect(result).toMatchObject(saying("inconclusive", /active at the horizon/));
    expect(result.sizes[0]).toMatchObject({
      rounds: { max: 3 },
      expected: { cut: true, rounds: exactly(1 + 1 / 2 + 1 / 4) },
    });
  });

  test("an instance that never chooses counts with the others", async () => {
    const automaton = inRounds({
      start: (node) => ({ left: node.input ? node.choose([1, 2]) : 4 }),
      msgs: ({ left }) => left || null,
      trans: ({ left }) => ({ left: Math.max(0, left - 1) }),
    });
    const fields = { knows: ["input"], inputs: [false, true] };
    expect((await sizeOf(automaton, fields)).expected).toMatchObject({
      instances: 2,
      choosing: 1,
      messages: { greatest: { min: 1.5, max: 4, total: 5.5 } },
    });
    const certain = await sizeOf(automaton, { ...fields, inputs: [false] });
    expect(certain).toMatchObject({ messages: { max: 4 }, rounds: { max: 4 } });
    expect(Object.keys(certain)).not.toContain("expected");
  });
});

describe("under schedules", () => {
  /** It tosses until it has heads, and sends itself a message for each toss. */
  const toss = (_, node) => node.send(0, node.choose(["heads", "tails"]));
  const tossing = {
    wake: toss,
    receive: (state, side, _, node) => void (side === "tails" && toss(state, node)),
  };

  test("the scheduler sees a coin once it has fallen, and not before", async () => {
    // It picks a guess by the action that it runs. A right guess costs 8 messages.
    const guessing = (tossesFirst) => {
      const guess = (side) => ({
        when: ({ over }) => !over,
        run(state, node) {
          if ((state.coin ?? node.choose([0, 1])) === side) for (let i = 0; i < 8; i++) node.send(0, i);
          state.over = true;
        },
      });
      return inEvents({
        start: ({ choose }) => ({ coin: tossesFirst ? choose([0, 1]) : null, over: false }),
        actions: { heads: guess(0), tails: guess(1) },
      });
    };
    expect((await sizeOf(guessing(true))).expected.messages).toMatchObject(between(0, 8));
    expect((await sizeOf(guessing(false))).expected.messages).toMatchObject(exactly(4));
  });

  test("a silent action cannot starve the rest", async () => {
    const automaton = inEvents({ ...tossing, actions: { poll: { run() {} } } });
    expect((await sizeOf(automaton)).expected.messages).toMatchObject(exactly(2));
  });

  test("an optional action need never happen, and may happen for ever", async () => {
    const automaton = inEvents({
      start: () => ({ busy: false }),
      actions: {
        request: {
          optional: true,
          when: ({ busy }) => !busy,
          run(state, node) {
            toss(state, node);
            state.busy = true;
          },
        },
      },
      receive: () => ({ busy: false }),
    });
    expect((await sizeOf(automaton)).expected.messages).toMatchObject(between(0, null));
  });

  test("a run that surely goes on for ever has no bound under any scheduler", async () => {
    const automaton = inEvents({ wake: toss, receive: (state, _, __, node) => toss(state, node) });
    expect((await sizeOf(automaton)).expected.messages).toMatchObject(exactly(null));
  });

  test("a crash and a restart are the scheduler's", async () => {
    // At worst it crashes after heads, and tosses all over again.
    const automaton = inEvents({ ...tossing, recover: toss });
    const { expected } = await sizeOf(automaton, { environment: { crashes: 1, restarts: 1 } });
    expect(expected.messages.least.min).toBe(0);
    expect(expected.messages.greatest.max).toBeCloseTo(4, 7);
  });

  test("within gives lower bounds, and may read a history", async () => {
    const result = await measured(inEvents(tossing), {
      history: { start: 0, record: (count, _, __, { sent }) => count + sent.length },
      within: ({ history }) => history < 3,
    });
    expect(result).toMatchObject(saying("inconclusive", /within cuts/));
    expect(result.sizes[0].expected).toMatchObject({ cut: true, messages: exactly(1 + 1 / 2 + 1 / 4) });
  });

  test("each role's choices count", async () => {
    const base = { start: () => ({}), output: () => null };
    const automaton = roles({
      client: asynchronous({ ...base, wake: (_, node) => node.broadcast("ask"), receive() {} }),
      server: asynchronous({
        ...base,
        receive: (_, __, ___, node) => void (node.choose([0, 1, 2, 3]) && node.sendTo(node.sender, "yes")),
      }),
    });
    expect(await sizeOf(automaton, { scope: cluster({ client: 1, server: 2 }) })).toMatchObject({
      messages: { max: 4 },
      expected: { messages: exactly(2 + 2 * 0.75) },
    });
  });

  test("too many states are a limit, not a figure", async () => {
    const automaton = inEvents({ wake: (_, { choose }) => void choose([1]) });
    const result = await measured(automaton, { scope: ring(6) }, { maxStates: 40 });
    expect(result).toMatchObject(saying("inconclusive", /expected costs need every state: more than 40/));
    expect(result.sizes[0].expected).toBeUndefined();
  });
});

describe("with no choices", () => {
  const traitor = { scope: cluster(2), environment: { byzantine: 1 }, lies: () => ["ask"] };
  const once = { start: () => ({ told: false }), msgs: ({ told }) => (told ? null : "hello") };

  test("lies are not counted, but the answers are", async () => {
    const answering = (times) =>
      inEvents({
        start: () => ({ left: times }),
        receive(state, _, __, node) {
          if (state.left === 0) return;
          node.broadcast("answer");
          state.left--;
        },
      });
    expect(await sizeOf(answering(3), traitor)).toMatchObject({ messages: { max: 3 } });
    expect(await measured(answering(Infinity), traitor)).toMatchObject(
      saying("inconclusive", /Byzantine node may lie/),
    );
  });

  test("a restart or a lie that may come in any round needs a horizon", async () => {
    const restarting = inRounds({ ...once, trans: () => ({ told: true }), recover: () => ({ told: false }) });
    const environment = { crashes: 1, restarts: 1 };
    expect(await measured(restarting, { environment })).toMatchObject(
      saying("inconclusive", /A restart may come after any number of rounds/),
    );
    expect(await sizeOf(restarting, { scope: ring(2), environment, horizon: 6 })).toMatchObject({
      messages: { max: 3 },
      rounds: { max: 6 },
    });
    const gullible = inRounds({ start: () => false, trans: (heard, [lie]) => heard || lie !== null });
    expect(await measured(gullible, traitor)).toMatchObject(saying("inconclusive", /A lie may come/));
  });
});
