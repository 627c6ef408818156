import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  almostSurely,
  alwaysReachable,
  eventually,
  invariant,
  machine,
  maxMessages,
  replay,
  rings,
  spec,
  synchronous,
} from "ringleader";
import { expect, test } from "vitest";
import firstBug from "../../../examples/first-bug/spec.ts";
import swappedWrites from "../../../examples/peterson-lock/swapped-writes.ts";
import tooManyTraitors from "../../../examples/phase-king/too-many-traitors.ts";
import raft from "../../../examples/raft/spec.ts";
import asyncLcr from "../../../specs/async-lcr/spec.ts";
import yoyoLazy from "../../../specs/yoyo-lazy/spec.ts";
import { Session } from "../../../src/apps/playground/drive/session.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { fileText } from "../../../src/trace/file.ts";
import { parseFile } from "../../../src/trace/file-schema.ts";
import { folderWith, ROOT, ringleader } from "../../support/cli.ts";

/** Makes moves by their words, as a user does. */
function driver(of, selection = {}) {
  const session = new Session(of, nodeHost());
  const self = {
    session,
    story: session.start(selection, 0).story,
    position: (picks = new Map()) => session.positionAt(self.story, self.story.steps.length - 1, picks),
    moves: () => self.position().offers.map(({ verb, label }) => `${verb} ${label}`),
    seek: () => session.failureFrom(self.story, self.story.steps.length - 1),
    take(...wanted) {
      for (const words of wanted) {
        expect(self.moves()).toContain(words);
        const { move } = self.position().offers[self.moves().indexOf(words)];
        self.story = session.take(self.story, self.story.steps.length - 1, move).story;
      }
      return self;
    },
  };
  return self;
}

const TO_ONE_LEADER = ["Wake node 1", "Wake node 2", "Deliver 2 from node 2 to node 1"];
const TO_TWO_LEADERS = [
  ...TO_ONE_LEADER,
  "Deliver 1 from node 1 to node 2",
  "Deliver 2 from node 1 to node 2",
];

test("a labelled message's move lists what it does, and not the message's value", () => {
  const labelled = { ...firstBug, drawMessage: (uid) => `hello(${uid})` };
  const { offers } = driver(labelled, { ring: "1,2" }).take("Wake node 1", "Wake node 2").position();
  const { details } = offers.find(({ label }) => label === "hello(2) from node 2 to node 1");
  expect(details).toContain("sends hello(2) to node 2");
  expect(details).not.toContain("hello(2) is 2");
});

test("the moves are those that the environment allows", () => {
  const environment = { loss: 1, duplication: 1, crashes: 1 };
  expect(
    driver(firstBug, { ring: "1,2", environment }).take("Wake node 1", "Wake node 2").moves().sort(),
  ).toEqual([
    "Crash node 1",
    "Crash node 2",
    ...["Deliver", "Duplicate", "Lose"].flatMap((verb) => [
      `${verb} 1 from node 1 to node 2`,
      `${verb} 2 from node 2 to node 1`,
    ]),
  ]);
  expect(driver(raft).moves()).toContain("Fire timeout at node 2");
});

test("a message for a node that is down can be dropped, or delivered after the restart", () => {
  const request = "RequestVote(1) from node 2 to node 1";
  const down = () => driver(raft).take("Crash node 1", "Fire timeout at node 2");
  expect(down().moves()).not.toContain(`Deliver ${request}`);
  expect(down().take("Restart node 1").moves()).toContain(`Deliver ${request}`);
  expect(down().take(`Drop ${request}`, "Restart node 1").moves()).not.toContain(`Deliver ${request}`);
});

test("properties show their state at each step", () => {
  const { session, story } = driver(firstBug, { ring: "1,2" }).take(...TO_TWO_LEADERS);
  const texts = (step) => session.positionAt(story, step, new Map()).properties.map(({ text }) => text);
  expect(texts(4)).toEqual(["holds so far", "judged at the end", "judged at the end"]);
  expect(texts(5)).toEqual(["broken at step 5", "holds in this run", "holds in this run"]);
  expect(story.failure).toMatchObject({ property: "at most one leader", nodes: [0, 1] });
});

test("a choice and a round's fault are picked, and the search from there keeps them", () => {
  const automaton = synchronous({
    start: () => ({ coin: "none", rounds: 0 }),
    msgs: ({ rounds }) => (rounds < 2 ? 1 : null),
    trans(state, _, node) {
      if (state.rounds === 0) state.coin = node.choose(["heads", "tails"]);
      state.rounds = Math.min(state.rounds + 1, 2);
    },
    output: (state) => state,
  });
  const properties = [
    invariant("no late tails", ({ outputs: [{ coin, rounds }] }) => coin !== "tails" || rounds < 2),
  ];
  const coins = spec({
    name: "coins",
    automaton,
    scope: rings({ maxNodes: 1 }),
    environment: { loss: 1 },
    properties,
  });
  const { session, story, position } = driver(coins);
  const [{ choices, move }] = position().offers;
  expect(choices.map(({ label, options }) => [label, options])).toEqual([
    ["the message from 1 to 1 is lost", ["no", "yes"]],
    ["node 1 chooses", ['"heads"', '"tails"']],
  ]);
  const [heads, tails] = [0, 1].map((coin) => {
    const picks = new Map([
      [choices[0].key, 1],
      [choices[1].key, coin],
    ]);
    return session.failureFrom(session.take(story, 0, { ...move, picks }).story, 1);
  });
  expect(heads).toMatch(/^No run from here/);
  expect(tails.story.steps).toMatchObject([
    {},
    { faults: { lost: [0] }, actions: [{ chose: ['"tails"'] }] },
    {},
  ]);
});

test("a failure from here counts the messages that were sent before", () => {
  const bounded = (bound) => ({ ...asyncLcr, proof: [], properties: [maxMessages("few", bound)] });
  // On two nodes, each sends its uid and the smaller passes one on.
  const [two, three] = [2, 3].map((bound) =>
    driver(bounded(bound), { ring: "1,2" }).take("Wake node 1", "Wake node 2").seek(),
  );
  expect(two.story.failure.detail).toMatch(/3 messages/);
  expect(three).toMatch(/^No run from here/);
});

test.each([eventually, alwaysReachable, almostSurely])(
  "a failure from here finds a loop on one branch only: %o",
  (form) => {
    const STEPS = { fork: ["left", "right"], left: ["done"], right: ["spin"], spin: ["right"], done: [] };
    const automaton = machine({ start: () => ["fork"], next: (state) => STEPS[state].map((to) => [to, to]) });
    const forked = spec({
      name: "fork",
      automaton,
      properties: [form("done", ({ state }) => state === "done")],
    });
    expect(driver(forked).take("Take left").seek()).toMatch(/^No run from here/);
    const { story } = driver(forked).take("Take right").seek();
    expect([story.failure?.property, story.steps[1].label]).toEqual(["done", "right"]);
  },
);

test("a machine's actions are offered by their labels, and a failure is sought from there", () => {
  expect(driver(swappedWrites).moves()).toEqual(["Take ask 0", "Take ask 1"]);
  const { story } = driver(swappedWrites).take("Take ask 1").seek();
  expect([story.failure?.property, story.steps[1].label]).toEqual(["mutual exclusion", "ask 1"]);
});

test("a run that is saved with no failure replays, and is judged by every property", async () => {
  const saved = (story) =>
    fileText({ spec: { name: "async-lcr" }, story: { ...story, failure: undefined } }).text;
  const folder = folderWith({
    "early.json": saved(driver(asyncLcr, { ring: "1,2" }).take(...TO_ONE_LEADER).story),
    "whole.json": saved(driver(asyncLcr, { ring: "1,2" }).take(...TO_TWO_LEADERS).story),
  });
  expect(await ringleader(["replay", "early.json", "--html", "run.html"], folder)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("breaks no property"),
  });
  expect(readFileSync(join(folder, "run.html"), "utf8")).toContain("No property is broken so far");
  const whole = join(folder, "whole.json");
  expect(await replay(whole)).toMatchObject({ status: "passes", ended: true });
  expect(await replay(whole, { spec: firstBug })).toMatchObject({
    status: "fails",
    property: "at most one leader",
  });
  const wake = (_, node) => void (node.uid === 1 && node.send(0, 1));
  const silent = { ...firstBug.automaton, handlers: { ...firstBug.automaton.handlers, wake } };
  expect(await replay(whole, { spec: firstBug, automaton: silent })).toMatchObject({
    status: "diverges",
    step: 3,
  });
});

test("a run that is driven past a false claim is broken for the page and for replay alike", async () => {
  const name = readdirSync(join(ROOT, "counterexamples")).find((each) => each.startsWith("yoyo-lazy"));
  const { story: found } = parseFile(readFileSync(join(ROOT, "counterexamples", name), "utf8"));
  const session = new Session(yoyoLazy, nodeHost());
  const last = found.steps.length - 1;
  const { story, headline } = session.take(
    found,
    last,
    session.positionAt(found, last, new Map()).offers[0].move,
  );
  expect(headline.text).toBe(`Broken at step ${last}: ${found.failure.property}`);
  const folder = folderWith({ "run.json": fileText({ spec: { name: "yoyo-lazy" }, story }).text });
  expect(await replay(join(folder, "run.json"))).toMatchObject({
    status: "fails",
    property: found.failure.property,
  });
});

test("a start that nobody chose hides no failure, and a chosen one stays chosen", () => {
  const user = driver(tooManyTraitors);
  expect(user.seek().story.steps[0].faults.byzantine).toHaveLength(1);
  const [{ move, choices }] = user.position().offers;
  const { key } = choices.find(({ label }) => label === "node 2 is Byzantine");
  user.story = user.session.take(user.story, 0, { ...move, picks: [[key, 1]] }).story;
  expect(
    user
      .position()
      .offers[0].choices.filter(({ picked }) => picked)
      .map(({ label }) => label),
  ).toEqual(["node 2 is Byzantine"]);
  expect(user.take("Play round 1").story.steps[0].faults.byzantine).toEqual([1]);
  expect(driver(tooManyTraitors).take("Play round 1").seek()).toMatch(
    /^No run from here.*start in other ways/,
  );
});

test("a run's headline says whether it has ended", () => {
  const headlineAfter = (moves) => {
    const { session, story } = driver(asyncLcr, { ring: "1,2" }).take(...moves);
    return session.adopt(story).headline.text;
  };
  expect([TO_ONE_LEADER, TO_TWO_LEADERS].map(headlineAfter)).toEqual([
    "No property is broken so far",
    "The run has ended, and no property is broken",
  ]);
});
