import { asynchronous, invariant, machine, rings, synchronous, terminates } from "ringleader";
import { expect, test } from "vitest";
import lcr from "../../specs/lcr/automaton.ts";
import { buildViewModel } from "../../src/report/viewer/build-view-model.ts";
import { failureOf, greeter, jugs, twoLeaders, wholeRun } from "../support/stories.ts";
import { view } from "./browser.ts";

test("a failure shows the property, the guilty nodes, the changes and the messages", async () => {
  const { seek, texts, nodes } = await view(await twoLeaders());
  expect(await texts("#verdict")).toEqual(["✗ Broken: at most one leader"]);
  expect(await nodes("asleep")).toEqual(["3", "2", "1"]);
  expect(await nodes("guilty")).toEqual([]);
  await seek(5);
  expect(await nodes("guilty")).toEqual(["2", "1"]);
  expect(await nodes("acting")).toEqual(["1"]);
  expect(await texts("#network .caption")).toEqual(["unknown", "leader", "leader"]);
  expect(await texts("#step li > *")).toEqual([
    "node 1 receives 2 from node 2",
    'status: "unknown" → "leader"',
  ]);
  expect(await texts("#network .message.delivered text")).toEqual(["2"]);
  expect(await texts("#network .message.waiting text")).toEqual(["1"]);
  expect(await texts("#in-flight tr > *")).toEqual(["1 → 3", "1"]);
});

test("a passing run in rounds shows each round's messages on directed arcs", async () => {
  const { seek, texts, links, nodes } = await view(await wholeRun({ automaton: lcr }, { ring: "3,1,2" }));
  expect(await texts("#verdict")).toEqual(["? No property was checked"]);
  expect(await links(":has(.head)")).toEqual(["3 1", "1 2", "2 3"]);
  const carried = [];
  for (const round of [0, 1, 2, 3]) {
    await seek(round);
    carried.push((await texts("#network .message text")).sort());
  }
  expect(carried).toEqual([[], ["1", "2", "3"], ["3"], ["3"]]);
  expect(await nodes("leader")).toEqual(["3"]);
  expect(await texts("#conclusion")).toEqual([]);
});

test("a two-way ring of two has two links, with its root, weights and inputs", async () => {
  const scope = rings({ minNodes: 2, maxNodes: 2, twoWay: true });
  const properties = [invariant("deaf", ({ outputs }) => outputs[0].heard === null)];
  const knowledge = { knows: ["isRoot", "weights", "input"], weights: [7], inputs: ["a"] };
  const { page, texts } = await view(
    await failureOf({ automaton: greeter, scope, properties, ...knowledge }),
    {},
    "#end",
  );
  const [upper, lower] = await Promise.all(
    (await page.locator("#network .weight").all()).map((weight) => weight.boundingBox()),
  );
  expect(lower.y - upper.y).toBeGreaterThan(80);
  expect(await texts("#network .weight")).toEqual(["7", "7"]);
  expect((await texts("#network .message text")).sort()).toEqual(["u1p0", "u1p1", "u2p0", "u2p1"]);
  expect(await texts("#network .caption text:last-child")).toEqual(['root, input "a"', 'input "a"']);
});

test("a ring of one sends to itself", async () => {
  const { page, links, texts } = await view(await wholeRun({ automaton: lcr }, { ring: "5" }), {}, "#1");
  expect(await links(":has(.head)")).toEqual(["5 5"]);
  expect((await page.locator("#network .link").boundingBox()).height).toBeGreaterThan(50);
  expect(await texts("#network .message text")).toEqual(["5"]);
});

test("a long queue shows its oldest messages", async () => {
  const automaton = asynchronous({
    start: () => 0,
    wake(_, { send }) {
      for (const message of [0, false, "", null, 4, 5, 6]) send(0, message ?? "x");
    },
    receive() {},
    output: () => null,
  });
  const { texts } = await view(await wholeRun({ automaton }, { ring: "1" }), {}, "#1");
  expect(await texts("#network .message text")).toEqual(["0", "false", '""', "x", "4", "+2 more"]);
  expect(await texts("#in-flight code")).toEqual(["0", "false", '""', '"x"', "4", "5", "6"]);
});

test("a label wraps, and only one that no picture could hold is cut", async () => {
  const long = "a label that is much too long for one line, by far";
  const draw = ({ uid }) => ({ label: uid === 1 ? long : "word ".repeat(11).trim() });
  const story = await wholeRun({ automaton: lcr }, { ring: "1,2" });
  const model = buildViewModel(story, { title: "", draw });
  model.looks[1].caption = ["word ".repeat(700)];
  const { page, texts } = await view(story);
  await page.evaluate((run) => showRun(run, 0), model);
  expect(await texts("#network .caption")).toEqual([long, expect.stringMatching(/^(word )+word…$/)]);
  expect(await page.locator("#network .caption").first().locator("tspan").count()).toBeGreaterThan(1);
});

test("a machine shows its state and what changed", async () => {
  const { texts, count } = await view(await jugs(), {}, "#end");
  expect(await texts("#fields :is(th, code)")).toEqual(["■ big", "4", "was 5", "■ small", "3", "was 2"]);
  expect(await texts("#step li > *")).toEqual(["pour", "big: 5 → 4", "small: 2 → 3"]);
  expect(await count("#network .node")).toBe(0);
});

const fail = () => {
  throw new Error("boom");
};
const quiet = { start: () => 0, msgs: () => 1, trans() {}, output: () => 0 };
const eager = { start: () => 0, wake: (_, { send }) => send(0, 1), output: () => 0 };

test.each([
  ["start", synchronous({ ...quiet, start: fail }), 1],
  ["msgs", synchronous({ ...quiet, msgs: fail }), 1],
  ["trans", synchronous({ ...quiet, trans: fail }), 1],
  ["receive", asynchronous({ ...eager, receive: fail }), 1],
  ["start", machine({ start: fail, next: () => [] }), 0],
  ["next", machine({ start: () => [0], next: fail }), 0],
])("an exception in %s is shown at its node", async (handler, automaton, guilty) => {
  const story = await failureOf({ automaton, properties: [terminates()] }, { ring: "1,2" });
  const { texts, nodes } = await view(story, { draw: () => ({ label: "hinted" }) }, "#end");
  expect(await texts("#conclusion")).toEqual([expect.stringContaining(`${handler} threw Error: boom`)]);
  expect(await nodes("guilty")).toHaveLength(guilty);
});

test("users' strings stay text", async () => {
  const markup = "</script><!--<script><b id=mine>&amp;\"'$&";
  const text = `${markup}\u0000\u001b\u202e`;
  const spelt = `${markup}\\u0000\\u001b\\u202e`;
  const automaton = synchronous({
    start: () => ({ [text]: text }),
    msgs: () => text,
    trans: () => ({ [text]: 1 }),
    output: (state) => state,
  });
  const properties = [invariant(text, ({ outputs }) => outputs[0][text] !== 1)];
  const story = await failureOf({ automaton, properties }, { ring: "1,2" });
  const options = { title: `</title>${text}`, notes: [text], draw: () => ({ label: text, legend: text }) };
  const { page, texts, count } = await view(story, options, "#end");
  expect(await page.title()).toBe(`</title>${spelt}`);
  expect(await texts("#verdict b, .note, #legend li:first-child")).toEqual([spelt, spelt, spelt]);
  expect(await texts("#outputs code")).toEqual(Array(2).fill(expect.stringContaining("</script><!--")));
  expect(await page.textContent("main")).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
  expect([await count("#mine"), await count("script")]).toEqual([0, 2]);
});

test("the values that matter are marked, and on request the other events are dimmed", async () => {
  const automaton = synchronous({
    start: () => 0,
    msgs: () => "hello",
    trans: (round) => round + 1,
    output: (round, { uid }) => ({ done: round === 2 && uid === 3, round }),
  });
  const properties = [invariant("nobody is done", ({ outputs }) => outputs.every(({ done }) => !done))];
  const story = await failureOf({ automaton, properties }, { ring: "1,2,3" });
  const { page, texts, count, nodes } = await view(story, {}, "#end");
  expect([await nodes("guilty"), await texts("#details mark")]).toEqual([["3"], ["output.done = true"]]);
  const dimmed = async () => [await count(".event.aside"), await count(".arrow.aside")];
  await page.keyboard.press("c");
  // Node 3's two rounds and node 2's first are left, with the message that each of them received.
  expect([await dimmed(), await texts(".note")]).toEqual([
    [3, 3],
    ["What is dimmed did not lead to the failure."],
  ]);
  await page.click("#causes");
  expect([await dimmed(), await texts(".note")]).toEqual([[0, 0], []]);
  const passing = await view({ ...story, failure: undefined });
  expect(await passing.page.isVisible("#causes")).toBe(false);
});
