import { expect, test } from "vitest";
import lcr from "../../../specs/async-lcr/automaton.ts";
import { drawIteration } from "../../../specs/yoyo/draw.ts";
import { fromOutputsAlone } from "../../../src/model/drawing.ts";
import { buildViewModel } from "../../../src/report/viewer/build-view-model.ts";
import { wholeRun } from "../../support/stories.ts";
import { falseLemma, staleRead, twiceDown } from "./stories.ts";

const modelOf = (story, draw?) => buildViewModel(story, { title: "", draw });

test("a node is down from each crash to its restart, and `recover` changes its output", async () => {
  const { actors, texts } = modelOf(await twiceDown());
  expect(actors.map(({ down }) => down.join(" "))).toEqual(["1,2 3,4", "", ""]);
  expect(actors[0].output.map(([step, text]) => `${step}: ${texts[text]}`)).toEqual([
    "0: { lives: 1 }",
    "2: { lives: 2 }",
    "4: { lives: 3 }",
  ]);
});

test("only a channel to itself that a node uses is a link", async () => {
  const { links } = modelOf(await twiceDown());
  expect(links.map(({ from, to }) => `${from}${to}`)).toEqual(["01", "02", "12", "00"]);
});

test("in LCR, the messages that are ignored are those smaller than their receivers", async () => {
  const { messages, links, actors, texts } = modelOf(await wholeRun({ automaton: lcr }, { ring: "3,1,2" }));
  const ignored = messages.filter((message) => message.ignored);
  expect(ignored.map(({ text, link }) => `${texts[text]} at ${actors[links[link].to].name}`).sort()).toEqual([
    "1 at 2",
    "2 at 3",
  ]);
});

test("draw is given each node's role", async () => {
  const { looks } = modelOf(await staleRead(), ({ uid, role }) => ({ label: `${role} ${uid}` }));
  expect(looks.flatMap(({ caption }) => caption)).toEqual(["client 1", "server 2"]);
});

test("a machine's draw is given a node, both states, and at the end what is broken", async () => {
  const seen = [];
  modelOf(await falseLemma(), ({ uid, index, neighbours, state, before, broken }) => {
    if (uid === 3) seen.push([index, neighbours, before?.sources, state.sources, broken]);
  });
  expect(seen).toEqual([
    [2, [2, 4], undefined, [1, 2], undefined],
    [2, [2, 4], [1, 2], [1, 3], "no internal node becomes a source"],
  ]);
});

test.each([
  ["throws", ({ before }) => ({ label: before.missing })],
  ["is for another machine", fromOutputsAlone(drawIteration)],
])("a machine whose draw %s shows its fields", async (_, draw) => {
  const { actors, places } = modelOf(await falseLemma(), draw);
  expect([actors.map(({ name }) => name), places]).toEqual([["counts", "links", "retired", "sources"], []]);
});
