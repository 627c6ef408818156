import { cluster, run, spec, terminates } from "ringleader";
import { expect, test } from "vitest";
import paxos from "../../examples/paxos/spec.ts";
import raft from "../../examples/raft/spec.ts";
import ghs from "../../specs/ghs/spec.ts";
import yoyo from "../../specs/yoyo/spec.ts";
import lazy from "../../specs/yoyo-lazy/spec.ts";
import { range } from "../../src/model/base/arrays.ts";
import { falseLemma, staleRead, twiceDown } from "../report/viewer/stories.ts";
import { across, inFull } from "../support/size.ts";
import { faultyRound, sparseGraph } from "../support/stories.ts";
import { PHONE, view } from "./browser.ts";

const LECTURE = "1-4 2-4 2-5 3-5 3-6 4-6";
const EIGHT = "1-6 2-6 2-7 3-7 3-8 4-8 4-5 5-6 7-8";
const clique = (n) => range(n).flatMap((a) => range(a).map((b) => `${b + 1}-${a + 1}`));
const runOf = (spec, graph) => async () => (await run(spec, { graph, seed: 1 })).story;

/**
 * Runs in the page, at every step. `covered` has the labels that the browser lays over another label, a node, an event
 * or the pane's edge. `cut` has what is shortened, left out or must be scrolled to. `least` is the smallest text.
 */
function audit() {
  const slider = document.querySelector("input");
  const all = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const boxes = (selector) =>
    all(selector).map((each) => ({
      name: each.textContent || each.getAttribute("class"),
      box: each.getBoundingClientRect(),
    }));
  const shared = (a, b) =>
    Math.min(a.right - b.left, b.right - a.left, a.bottom - b.top, b.bottom - a.top) > 0.5;
  const isInside = (a, b) =>
    Math.min(a.left - b.left, b.right - a.right, a.top - b.top, b.bottom - a.bottom) > -1;
  const { actors, looks, messages, kind } = JSON.parse(document.getElementById("view-model").textContent);
  const isLecture = document.querySelector("#lecture").ariaPressed === "true";
  const seen = { covered: [], cut: [], labels: 0, least: Infinity, heights: new Set() };
  for (let step = 0; step <= Number(slider.max); step++) {
    slider.value = String(step);
    slider.dispatchEvent(new Event("input"));
    const pane = document.querySelector("#network").getBoundingClientRect();
    const note = (list, text) => list.push(`step ${step}: ${text}`);
    seen.heights.add(pane.height);
    for (const [words, marks, edge] of [
      ["#network :is(.caption, .message, .weight, .port)", "#network :is(.body, .halo, .badge)", pane],
      ["#time :is(.says, .tick)", "#time :is(.event, .badge, .restart, .crash)"],
    ]) {
      const [own, others] = [boxes(words), boxes(marks)];
      seen.labels += own.length;
      for (const [i, { name, box }] of own.entries()) {
        if (edge && !isInside(box, edge)) note(seen.covered, `${name} is over the edge`);
        for (const other of [...own.slice(0, i), ...others])
          if (shared(box, other.box)) note(seen.covered, `${name} covers ${other.name}`);
      }
    }
    const written = all("#network :is(.caption, .pill) text").map(({ textContent }) => textContent);
    for (const text of written) if (text.includes("…")) note(seen.cut, text);
    const captions = actors.flatMap(
      ({ look }) => looks[look.findLast(([at]) => at <= step)?.[1]]?.caption ?? [],
    );
    for (const line of captions) {
      if (written.includes(line)) written.splice(written.indexOf(line), 1);
      else note(seen.cut, `no caption says ${line}`);
    }
    const carried = messages.filter(
      ({ sent, copied = sent, received, lost }) =>
        copied + Number(kind === "synchronous") <= step && step <= (received ?? lost ?? step),
    );
    if (all("#network .pill text").length < carried.length) note(seen.cut, "a message is not written out");
    if (!isLecture) continue;
    const sentence = document.querySelector("#step");
    if (sentence.scrollHeight > sentence.clientHeight) note(seen.cut, "the sentence");
    for (const each of all("body *")) {
      if (![...each.childNodes].some((child) => child instanceof Text && child.data.trim())) continue;
      if (each.localName === "title" || each.getClientRects().length === 0) continue;
      const size = Number.parseFloat(getComputedStyle(each).fontSize) * (each.getScreenCTM?.().a ?? 1);
      seen.least = Math.min(seen.least, size);
    }
  }
  return { ...seen, heights: seen.heights.size };
}

/** An example's algorithm on a larger cluster than its own. */
function clusterRun({ automaton, within }, members, environment, seed) {
  const larger = spec({
    name: "test",
    automaton,
    within,
    scope: cluster(members),
    environment,
    properties: [terminates()],
  });
  return async () => (await run(larger, { seed })).story;
}

const WHOLE = [
  [
    "Yo-Yo on 8 nodes",
    async () => (await run(yoyo, { graph: EIGHT, seed: 5 })).story,
    yoyo.draw,
    yoyo.drawMessage,
  ],
  ["Paxos on 7 nodes", clusterRun(paxos, { acceptor: 5, proposer: 2 }, {}, 2), paxos.draw],
  ["Raft on 6 nodes, with faults", clusterRun(raft, 6, { crashes: 1, restarts: 1, loss: 2 }, 8), raft.draw],
  ["Bellman-Ford's rounds on 8 nodes", runOf("bellman-ford", EIGHT)],
  ...inFull(["GHS on 8 nodes", runOf(ghs, EIGHT), ghs.draw, ghs.drawMessage]),
];

test.each(WHOLE)(
  "at 1280x720 no label of %s is cut or covered, and a lecture's are 20 px",
  async (_, make, draw, drawMessage) => {
    const story = await make();
    const { page } = await view(story, { draw, drawMessage, notes: ["A note."] });
    expect(await page.evaluate(audit)).toMatchObject({ covered: [], cut: [] });
    await page.keyboard.press("l");
    const lecture = await page.evaluate(audit);
    expect(lecture).toMatchObject({ covered: [], cut: [], heights: 1 });
    expect(lecture.labels).toBeGreaterThan(6 * story.steps.length);
    expect(lecture.least).toBeGreaterThanOrEqual(20);
    expect(lecture.least).toBeLessThan(24);
  },
);

const SCREENS = [
  ["1280x720", {}],
  ["1920x1080", { viewport: { width: 1920, height: 1080 } }],
  ["a phone", PHONE],
];

const RUNS = [
  ...inFull(["Yo-Yo", runOf(yoyo, LECTURE), yoyo.draw]),
  ...inFull(["Yo-Yo on a path", runOf(yoyo, "1-5 2-4 3-4 3-5"), yoyo.draw]),
  ...inFull(["Yo-Yo on a complete graph of 6", runOf(yoyo, clique(6).join(" ")), yoyo.draw]),
  ...inFull(["Yo-Yo on 20 nodes", runOf(yoyo, sparseGraph(20)), yoyo.draw]),
  ["the false lemma", falseLemma, lazy.draw],
  ["FloodMax on a complete graph of 6", runOf("floodmax", clique(6).join(" "))],
  ["weights", runOf("bellman-ford", clique(5).join(" "))],
  ["faults in a round", faultyRound],
  ["restarts", twiceDown],
  ["operations", staleRead],
];

for (const [[name, make, draw], [where, screen]] of across(RUNS, SCREENS)) {
  test(`on ${where}, no label covers another or a node in ${name}`, async () => {
    const story = await make();
    const { page } = await view(story, { draw }, "", screen);
    // The second time, a node is chosen, which adds its ports and messages.
    for (const _ of range(2)) {
      const { covered, labels } = await page.evaluate(audit);
      expect(covered).toEqual([]);
      expect(labels).toBeGreaterThan(3 * story.steps.length);
      await page.keyboard.press("n");
    }
  });
}

test("a receipt stands at its receiver, and an output that changes is in view", async () => {
  const { story } = await run(yoyo, { graph: EIGHT, seed: 5 });
  const { page } = await view(story, { draw: yoyo.draw });
  const seen = await page.evaluate(() => {
    const slider = document.querySelector("input");
    const box = (selector) => document.querySelector(selector)?.getBoundingClientRect();
    const gap = (a, b) =>
      Math.hypot(a.left + a.right - b.left - b.right, a.top + a.bottom - b.top - b.bottom);
    const uids = [...document.querySelectorAll("#network .uid")].map(({ textContent }) => textContent);
    const [receipts, outputs] = [new Set(), new Set()];
    for (let step = 1; step <= Number(slider.max); step++) {
      slider.value = String(step);
      slider.dispatchEvent(new Event("input"));
      const [row, pane] = [box("#outputs .changed"), box("#details")];
      if (row) outputs.add(row.top >= pane.top && row.bottom <= pane.bottom);
      const way = document.querySelector("#network .message:not([data-in-flight])")?.dataset.way.split(" ");
      const [from, to] = way?.map((uid) => box(`#network [data-actor="${uids.indexOf(uid)}"] .body`)) ?? [];
      const dot = box("#network .tether:is(.delivered, .ignored) circle");
      if (way) receipts.add(gap(dot, to) < gap(dot, from));
    }
    return [[...receipts], [...outputs]];
  });
  expect(seen).toEqual([[true], [true]]);
});

test("on a phone, the step's text and the picture are on the first screen", async () => {
  const { page } = await view(await runOf(yoyo, LECTURE)(), { draw: yoyo.draw }, "#14", PHONE);
  const controls = await page.locator("nav").boundingBox();
  for (const selector of ["#step li", "#network"]) {
    const { y, height } = await page.locator(selector).boundingBox();
    expect(y + height).toBeLessThan(controls.y);
  }
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
