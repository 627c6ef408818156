import { readFileSync } from "node:fs";
import {
  alwaysReachable,
  asynchronous,
  atEnd,
  check,
  cluster,
  costs,
  eventually,
  fuzz,
  invariant,
  maxMessages,
  minimize,
  replay,
  roles,
  run,
  spec,
  terminates,
} from "ringleader";
import { expect, test } from "vitest";
import { Session } from "../../../src/apps/playground/drive/session.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { itfText } from "../../../src/report/itf.ts";
import { storyLines } from "../../../src/report/story-text.ts";
import { buildViewModel } from "../../../src/report/viewer/build-view-model.ts";
import { folderWith } from "../../support/cli.ts";
import { foundIn } from "../../support/saved.ts";
import { anything, checked, counter, inEvents, inRounds, saying, verdicts } from "../../support/specs.ts";
import closureCounts from "./cases/closure-counts.ts";
import closureDiverges from "./cases/closure-diverges.ts";
import endlessDuplicates from "./cases/endless-duplicates.ts";
import idle from "./cases/idle.ts";
import noRetry from "./cases/no-retry.ts";

const environment = { unreliable: true };

test.for([
  ["a duplicate that only sends is still a step of the history", closureCounts, ["violated"]],
  ["replies that grow for ever do not hide a short failure", closureDiverges, ["violated"]],
  ["a message that is sent once is not received for ever", endlessDuplicates, ["holds"]],
  ["a timeout does not wait for messages", idle, ["violated"]],
  ["a message that is sent once may be lost", noRetry, ["violated", "violated", "violated"]],
])("%s", async ([, model, expected]) => {
  for (const reduction of [true, false])
    expect(verdicts(await check(model, { keepGoing: true, reduction }))).toEqual(expected);
});

const isAcked = ({ outputs }) => outputs[0];

/** A client retries until it has an answer. A server that `answersOnce` ignores the retries. */
function retrying({ answersOnce = false, ...fields } = {}) {
  const client = inEvents({
    start: () => false,
    actions: { retry: { when: (acked) => !acked, run: (_, { sendTo }) => sendTo(2, "request") } },
    receive: () => true,
  });
  const server = inEvents({
    start: () => false,
    receive(hasAnswered, _message, _port, { sendTo }) {
      if (!(answersOnce && hasAnswered)) sendTo(1, "ack");
      return true;
    },
  });
  const properties = [
    eventually("acked", isAcked),
    alwaysReachable("can be acked", isAcked),
    atEnd("acked at the end", isAcked),
  ];
  const scope = cluster({ client: 1, server: 1 });
  return spec({
    name: "retrying",
    automaton: roles({ client, server }),
    scope,
    environment,
    properties,
    ...fields,
  });
}

test("retries get through, in a search and in random runs, which all end", async () => {
  expect(verdicts(await check(retrying()))).toEqual(["holds", "holds", "holds"]);
  expect(verdicts(await fuzz(retrying(), { seed: 1, runs: 60 }))).toEqual(["sampled", "sampled", "sampled"]);
  expect((await run(retrying())).story.steps.at(-1).actions[0].received[0].message).toBe("ack");
});

test("an answer that is given once may be lost, which leaves a trap", async () => {
  const broken = retrying({ answersOnce: true });
  const result = await check(broken, { keepGoing: true, out: folderWith() });
  expect(verdicts(result)).toEqual(["violated", "violated", "inconclusive"]);
  const { file, story } = foundIn(result);
  expect(JSON.parse(readFileSync(file, "utf8")).version).toBe(3);
  expect(await replay(file, { spec: broken })).toMatchObject({ status: "fails" });
  expect(await replay(file, { spec: retrying() })).toMatchObject({ status: "fixed" });
  const { states, loop } = JSON.parse(itfText(story, "test"));
  expect(states.at(-1).channels).toEqual(states[loop].channels);
  expect(foundIn(await fuzz(broken, { seed: 1, properties: ["acked"] })).story.loopsTo).toBeDefined();
});

/** Node 1 may send "a", and sends "b" and then "c". Node 2 keeps what it hears of those two. */
const listening = (heard) =>
  spec({
    name: "listening",
    scope: cluster(2),
    environment,
    automaton: inEvents({
      start: () => "",
      wake: (_, { uid, sendTo }) => void (uid === 1 && ["b", "c"].map((each) => sendTo(2, each))),
      actions: {
        noise: { optional: true, when: (_, { uid }) => uid === 1, run: (_, { sendTo }) => sendTo(2, "a") },
      },
      receive: (state, message) => (message === "a" ? state : (state + message).slice(0, 3)),
    }),
    properties: [
      heard.length === 1
        ? atEnd("not just that", ({ outputs }) => outputs[1] !== heard)
        : invariant("not that", ({ outputs }) => outputs[1] !== heard),
    ],
  });

test.for(["c", "cb", "bcb"])("random runs lose, reorder and repeat, so a node can hear %s", async (heard) => {
  expect(foundIn(await fuzz(listening(heard), { seed: 1, runs: 300 })).steps).toBe(2 + heard.length);
});

test("a receipt keeps its message when an earlier send is gone, and a repeat is told and drawn", async () => {
  const model = listening("bb");
  const out = folderWith();
  const { file, story } = foundIn(await check(model, { out }));
  expect(storyLines(story).join("\n")).toMatch(
    /"b" from node 1\n.*"b" from node 1 again.*lost, or still in flight\n.*: "c"/s,
  );
  const { messages, texts } = buildViewModel(story, { title: "" });
  expect(messages.map(({ text, received }) => [texts[text], received])).toEqual([
    ['"b"', 3],
    ['"b"', 4],
    ['"c"', undefined],
  ]);
  // Here "a" sorts before "b" and takes its place in the set.
  const wake = (_, { uid, sendTo }) => void (uid === 1 && ["a", "b", "c"].map((each) => sendTo(2, each)));
  const automaton = asynchronous({ ...model.automaton.handlers, wake });
  const replayed = await replay(file, { spec: { ...model, automaton } });
  expect([replayed.status, replayed.otherRuns]).toEqual(["fails", undefined]);
  expect(foundIn(await minimize(file, { spec: model })).steps).toBe(4);
});

test("Drive offers a message again, and searches on from a receipt", () => {
  const session = new Session(retrying({ answersOnce: true }), nodeHost());
  let { story } = session.start({}, 0);
  const offers = () => session.positionAt(story, story.steps.length - 1, new Map()).offers;
  for (const kind of ["wake", "wake", "action", "receive"])
    ({ story } = session.take(
      story,
      story.steps.length - 1,
      offers().find((offer) => offer.kind === kind).move,
    ));
  expect(offers().map(({ label }) => label)).toContain('"request" from node 1 to node 2');
  expect(session.failureFrom(story, 4)).toMatchObject({ story: { failure: { at: "loop" } } });
});

test("symmetry gives the verdicts of the full search, and finds a trap", async () => {
  const asksAll = (answersOnce) =>
    inEvents({
      start: () => ({ asked: false, acked: false }),
      actions: { retry: { when: ({ acked }) => !acked, run: (_, { broadcast }) => broadcast("request") } },
      receive(state, message, _, { sender, sendTo }) {
        if (message === "ack") return { ...state, acked: true };
        if (!(answersOnce && state.asked)) sendTo(sender, "ack");
        return { ...state, asked: true };
      },
    });
  const allAcked = atEnd("all acked", ({ outputs }) => outputs.every(({ acked }) => acked));
  for (const [answersOnce, verdict] of [
    [false, "holds"],
    [true, "inconclusive"],
  ]) {
    const model = spec({
      name: "test",
      automaton: asksAll(answersOnce),
      scope: cluster(3),
      environment,
      properties: [allAcked],
    });
    const [reduced, full] = [await check(model), await check(model, { reduction: false })];
    expect([reduced.verdict, full.verdict]).toEqual([verdict, verdict]);
    expect(reduced.sizes[0].states).toBeLessThan(full.sizes[0].states);
  }
});

test("what makes no sense on it is refused by name", async () => {
  const refused = saying("error", /unreliable network/);
  expect(await checked(inRounds(), [anything], { environment })).toMatchObject(refused);
  expect(await checked(counter(2), [anything], { environment })).toMatchObject(refused);
  expect(await costs(retrying())).toMatchObject(refused);
  expect(await check(retrying(), { environment: { duplication: 1 } })).toMatchObject(refused);
  expect(() => retrying({ environment: { unreliable: true, loss: 1 } })).toThrow(/loss must be 0/);
  const bounded = await check(retrying({ properties: [maxMessages("few", 9), terminates()] }), {
    keepGoing: true,
  });
  expect(bounded.properties).toMatchObject([refused, { verdict: "violated" }]);
});

test("it takes the place of unordered channels, and is suggested where channels grow", async () => {
  const unordered = retrying({ environment: { unordered: true }, properties: [anything] });
  expect((await check(unordered, { environment })).scope).toMatch(/with an unreliable network$/);
  expect(await check(unordered, { maxStates: 50 })).toMatchObject(
    saying("inconclusive", /try --channels unreliable/),
  );
});
