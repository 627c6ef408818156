import { check, inductive, minimize, replay, rings, simulatesInductively, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import lcr from "../../../specs/async-lcr/automaton.ts";
import { Random } from "../../../src/model/base/random.ts";
import { itfText } from "../../../src/report/itf.ts";
import { storyLines } from "../../../src/report/story-text.ts";
import { buildViewModel } from "../../../src/report/viewer/build-view-model.ts";
import { folderWith } from "../../support/cli.ts";
import { checked, inEvents, inRounds, saying } from "../../support/specs.ts";

const first = async (...args) => (await checked(...args)).properties[0];
const BITS = [0, 1];
const QUEUES = [[], [0], [1], [0, 0], [0, 1], [1, 0], [1, 1]];

/** On a one-way ring of two. A state is a [bit, awake, incoming queue] for each node. */
function successors(table, state) {
  return state.flatMap(([bit, awake, queue], node) => {
    if (awake && queue.length === 0) return [];
    const [next, sent] = table[bit][awake ? queue[0] : 2];
    const [otherBit, otherAwake, otherQueue] = state[1 - node];
    const pair = [
      [next, true, awake ? queue.slice(1) : queue],
      [otherBit, otherAwake, [...otherQueue, ...sent]],
    ];
    return [node === 0 ? pair : pair.reverse()];
  });
}

test("on random automata, verdicts and counts are those of the definition", async () => {
  const random = new Random(3);
  const seen = new Set();
  const ofNode = BITS.flatMap((bit) => [false, true].flatMap((awake) => QUEUES.map((q) => [bit, awake, q])));
  const all = ofNode.flatMap((one) => ofNode.map((other) => [one, other]));
  for (let trial = 0; trial < 24; trial++) {
    const table = BITS.map(() => [0, 1, 2].map(() => [random.below(2), QUEUES[(random.below(8) % 5) & 3]]));
    const banned = trial % 3 === 0 ? "" : JSON.stringify(ofNode[random.below(ofNode.length)]);
    const isTrue = (state) => state.every((node) => JSON.stringify(node) !== banned);
    const assumed = all.filter(isTrue);
    const bad = assumed.filter((state) => !successors(table, state).every(isTrue));
    const start = BITS.map(() => [0, false, []]);
    const reached = new Map([[JSON.stringify(start), start]]);
    let overflows = false;
    for (const state of reached.values()) {
      for (const next of successors(table, state)) {
        if (next.some(([, , queue]) => queue.length > 2)) overflows = true;
        else reached.set(JSON.stringify(next), next);
      }
    }
    const verdict = bad.length > 0 || !isTrue(start) ? "violated" : overflows ? "inconclusive" : "holds";

    const take = ([next, sent], { send }) => {
      for (const message of sent) send(0, message);
      return next;
    };
    const automaton = inEvents({
      start: () => 0,
      wake: (bit, node) => take(table[bit][2], node),
      receive: (bit, message, _, node) => take(table[bit][message], node),
    });
    const property = inductive("p", {
      domain: () => BITS,
      channels: { messages: () => BITS, maxLength: 2 },
      invariant: ({ states, awake, channels }) =>
        isTrue(
          states.map((bit, node) => [bit, awake[node], channels.find(({ to }) => to === node).messages]),
        ),
    });
    // A plain search comes first, and would never end.
    if (overflows && grows(table, start)) continue;
    expect(await first(automaton, [property], {}, { ring: "1,2" })).toMatchObject({
      verdict,
      induction: [{ preStates: assumed.length, counterexamples: bad.length }],
    });
    seen.add(verdict);
  }
  expect(seen).toEqual(new Set(["holds", "inconclusive", "violated"]));
});

function grows(table, start) {
  const reached = new Map([["", start]]);
  for (const state of reached.values()) {
    if (reached.size > 500) return true;
    for (const next of successors(table, state)) reached.set(JSON.stringify(next), next);
  }
  return false;
}

const domain = () => ({ status: ["unknown", "leader"] });
const channels = { messages: ({ network }) => network.uids, maxLength: 2 };
const largestLeads = ({ states, network }) =>
  states.every(({ status }, node) => status === "unknown" || network.uids[node] === network.maxUid);

describe("it says what was covered", () => {
  const trivial = (fields) =>
    first(lcr, [inductive("p", { domain, channels, invariant: () => true, ...fields })]);

  test("beside a pass", async () => {
    expect(await trivial()).toMatchObject({
      ...saying("holds", /only as far as 2 messages in a channel/),
      // Each node has 2 states, asleep or awake, and each channel 1 + n + n² contents.
      induction: [{ preStates: 4 * 3 }, { preStates: (4 * 7) ** 2 }],
    });
  });

  test.each([
    [{ channels: { ...channels, maxLength: 1 } }, /maxLength is too small for the 2 messages from node 1 to/],
    [{ channels: { ...channels, messages: () => [] } }, /channels.messages lacks 1 from node 1/],
    [{ domain: ({ awake }) => (awake ? domain() : []) }, /domain lacks .* \(asleep\)/],
    [{ channels: { ...channels, maxLength: 1e9 } }, /more than 2,000,000 states/],
  ])("%#: and proves nothing with a domain that does not fit", async (fields, message) => {
    expect(await trivial(fields)).toMatchObject(saying("inconclusive", message));
  });
});

describe("where the channels grow until the search gives up", () => {
  const doubler = inEvents({
    start: () => 0,
    wake: (_, { send }) => send(0, 0),
    receive(_, message, port, { send }) {
      send(port, message);
      send(port, message);
    },
  });
  const proving = (invariant) => {
    const proof = { domain: () => [0], channels: { messages: () => [0], maxLength: 2 }, invariant };
    return first(doubler, [inductive("p", proof)], {}, { ring: "1", maxStates: 100 });
  };

  test("a step that breaks the claim is still found", async () => {
    // Asleep or awake, with 0 to 2 messages. Each of the two with 2 messages goes on to 3.
    expect(await proving(({ channels }) => channels[0].messages.length <= 2)).toMatchObject({
      verdict: "violated",
      induction: [{ preStates: 6, counterexamples: 2 }],
    });
  });

  test("the bound that a run passes is still named", async () => {
    expect(await proving(() => true)).toMatchObject(saying("inconclusive", /maxLength is too small/));
  });
});

describe("a counterexample", () => {
  const weak = spec({
    name: "weak",
    automaton: lcr,
    scope: rings({ maxNodes: 3 }),
    properties: [
      inductive("p", { domain, channels: { ...channels, maxLength: 1 }, invariant: largestLeads }),
    ],
  });
  const found = async (ring) => (await check(weak, { ring, out: folderWith() })).properties[0].counterexample;

  test("opens with its sleepers and messages, in each way of showing it", async () => {
    const { story } = await found("1,2");
    expect(storyLines(story).join("\n")).toMatch(
      /No run reaches.*node 2 is asleep, and in flight is 1 from node 2 to node 1.*node 1 receives 1/s,
    );
    expect(buildViewModel(story, { title: "" })).toMatchObject({
      actors: [{ wakes: 0 }, { wakes: 2 }],
      messages: [{ sent: 0, received: 1 }],
    });
    const [{ awake }] = JSON.parse(itfText(story, "weak")).states;
    expect(awake["#map"].map(([, value]) => value)).toEqual([true, false]);
  });

  test("replays from its file, and is minimized", async () => {
    const { file, story } = await found("1,3,2");
    expect(await replay(file, { spec: weak })).toEqual(expect.objectContaining({ status: "fails", story }));
    expect((await minimize(file, { spec: weak })).properties[0].counterexample.nodes).toBe(2);
  });
});

describe("a simulation", () => {
  const short = { messages: () => [0], maxLength: 1 };
  const pinger = (sends) =>
    inEvents({
      start: () => false,
      wake: (_, { send }) => (sends ? send(0, 0) : undefined),
      receive: () => true,
    });
  const flight = ({ channels }) => JSON.stringify(channels);
  const relating = (other, relation) =>
    first(pinger(true), [
      simulatesInductively("p", other, {
        domain: () => [false, true],
        otherDomain: ({ awake }) => (awake ? [false, true] : [false]),
        channels: short,
        otherChannels: short,
        relation,
      }),
    ]);

  test("passes where the other can always answer", async () => {
    const mute = inEvents({ start: () => 0, output: () => 0 });
    const chatty = inEvents({ start: () => 0, wake: (_, { send }) => send(0, 0), output: () => 0 });
    const property = simulatesInductively("p", mute, {
      domain: () => [0],
      otherDomain: () => [0],
      channels: short,
      otherChannels: { ...short, maxLength: 0 },
      relation: { everyNode: (own, other) => own.awake === other.awake },
    });
    expect(await first(chatty, [property])).toMatchObject({
      ...saying("holds", /1 message in a channel \(0 in the other/),
      induction: [{ preStates: 4 }, { preStates: 16 }],
    });
  });

  test("fails where the other lacks the message, and tells its channels", async () => {
    const { counterexample } = await relating(pinger(true), { everyNode: (a, b) => a.awake === b.awake });
    expect(counterexample.story.failure.induction).toMatchObject({
      before: "unreachable",
      pending: { asleep: [], inFlight: [[0]] },
      otherPending: { asleep: [], inFlight: [[]] },
    });
  });

  test("fails in a run where the other never sends", async () => {
    const { counterexample } = await relating(pinger(false), { network: (a, b) => flight(a) === flight(b) });
    expect(counterexample.story.failure.induction.before).toBe("reachable");
  });
});

test("channels are needed under schedules, and only there", async () => {
  const withChannels = (automaton, channels) => () =>
    spec({ name: "s", automaton, properties: [inductive("p", { domain, channels, invariant: () => true })] });
  expect(withChannels(lcr, undefined)).toThrow(/must say what may be in flight/);
  expect(withChannels(inRounds(), channels)).toThrow(/only an asynchronous automaton/);
  expect(withChannels(lcr, { ...channels, maxLength: Infinity })).toThrow(/whole number/);
  expect(withChannels(lcr, { maxLength: 1 })).toThrow(/channels.messages must be a function/);
  for (const environment of [{ unordered: true }, { anyInitiators: true }]) {
    const { properties } = withChannels(lcr, channels)();
    expect(await first(lcr, properties, { environment })).toMatchObject(
      saying("error", /cannot be made with/),
    );
  }
});
