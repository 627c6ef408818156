import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as r from "ringleader";
import { expect, test } from "vitest";
import { replaySummary } from "../../src/apps/commands/replay.ts";
import { judgementOf } from "../../src/report/viewer/headline.ts";
import { folderWith, ringleader } from "../support/cli.ts";
import { edit, foundIn, SAVED } from "../support/saved.ts";

/** Counts to `last`, and stops. */
const counter = (last) =>
  r.synchronous({ start: () => 0, msgs: () => null, trans: (n) => Math.min(n + 1, last), output: (n) => n });
const fine = r.invariant("fine", () => true);
const below = (limit) => r.everyNode(`below ${limit}`, ({ output }) => output < limit);
const specOf = (fields) =>
  r.spec({ name: "count", scope: r.rings({ maxNodes: 2 }), automaton: counter(3), ...fields });
const endless = counter(Infinity);

test.each([
  ["a pass", { properties: [fine, below(9)] }, {}, "passes", "2 properties hold in this run", /^$/],
  ["no property", { properties: [] }, {}, "undecided", "no property was checked", /^$/],
  [
    "a selection",
    { properties: [fine, below(2)] },
    { properties: ["fine"] },
    "passes",
    "1 property holds in this run, 1 not checked here",
    /Not checked: "below 2"/,
  ],
  [
    "a refuted claim",
    { properties: [fine, r.falseClaim(below(2))] },
    {},
    "fails",
    "1 claim refuted, 1 property holds in this run",
    /"below 2" is false, as expected, after 2 rounds/,
  ],
  [
    "a horizon",
    { automaton: endless, horizon: 4, properties: [below(9)] },
    {},
    "passes",
    "1 property holds in the first 4 rounds",
    /horizon cut/,
  ],
  [
    "a limit on steps",
    { automaton: endless, properties: [below(9)] },
    { maxStates: 5 },
    "passes",
    "1 property holds in the first 5 rounds",
    /had not ended/,
  ],
  [
    "an open question",
    { automaton: endless, properties: [fine, r.terminates()] },
    { maxStates: 5 },
    "undecided",
    "Inconclusive: 1 undecided, 1 property holds in the first 5 rounds",
    /"terminates": undecided/,
  ],
])("the page of a run with %s says what was judged", async (_, fields, options, tone, text, note) => {
  const result = await r.run(specOf(fields), { ring: "1,2", ...options });
  const { headline, notes } = judgementOf(result, result.story);
  expect(headline).toEqual({ tone, text });
  expect(notes.join("\n")).toMatch(note);
});

test("a property with a scope of its own is not said to hold in the run that is shown", async () => {
  const own = r.invariant("own", () => true, { scope: r.trees({ maxNodes: 3 }) });
  const result = await r.run(specOf({ properties: [fine, own] }), { nodes: 3 });
  expect(result.story.network.shape).toBe("ring");
  expect(judgementOf(result, result.story)).toEqual({
    headline: { tone: "passes", text: "1 property holds in this run, 1 not checked here" },
    notes: ['Judged on another network: "own" (sampled).'],
  });
});

const headlineIn = (folder) =>
  /id="verdict"[^>]*>(.*)<\//.exec(readFileSync(join(folder, "p.html"), "utf8"))[1];

test("the page counts the claims that the terminal lists as refuted", async () => {
  const folder = folderWith();
  const { stdout } = await ringleader(
    ["run", "yoyo-lazy", "--graph", "1-4 2-3 2-4 3-4", "--html", "p.html"],
    folder,
  );
  expect(stdout.match(/^ {2}refuted/gm)).toHaveLength(5);
  expect(headlineIn(folder)).toMatch(/^✗ 5 claims refuted/);
});

test.each([
  ["is fixed", "seen >= uid", "seen === uid", /^✓ Fixed: this run no longer breaks/, /recorded. Fixed/],
  ["diverges", "send: uid", "send: null", /^\? The code now diverges/, /recorded. .*diverges at step 1/],
])("the page and the ITF of a replay that %s say so", async (_, from, to, headline, description) => {
  const folder = folderWith(SAVED);
  edit(join(folder, "rounds.ts"), from, to);
  const { stdout } = await ringleader("replay rounds.json --format itf --html p.html".split(" "), folder);
  expect(headlineIn(folder)).toMatch(headline);
  expect(JSON.parse(stdout)["#meta"].description).toMatch(description);
});

test("a fixed replay claims nothing past the horizon", async () => {
  const { file } = foundIn(await r.check(specOf({ properties: [below(2)] }), { out: folderWith() }));
  const spec = specOf({ automaton: endless, horizon: 4, properties: [r.everyNode("below 2", () => true)] });
  expect(replaySummary(await r.replay(file, { spec })).at(-1)).toMatch(/now, within the horizon/);
});
