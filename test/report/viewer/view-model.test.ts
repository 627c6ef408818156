import { asynchronous, machine, run, spec, terminates } from "ringleader";
import { expect, test } from "vitest";
import lcr from "../../../specs/async-lcr/automaton.ts";
import { drawIteration } from "../../../specs/yoyo/draw.ts";
import { fromOutputsAlone } from "../../../src/model/drawing.ts";
import { buildViewModel } from "../../../src/report/viewer/build-view-model.ts";
import { everyFault, wholeRun } from "../../support/stories.ts";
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

test("a node's label may have several lines", async () => {
  const { looks } = modelOf(await staleRead(), ({ uid, role }) => ({ label: `${role}\n${uid}` }));
  expect(looks.map(({ caption }) => caption)).toEqual([
    ["client", "1"],
    ["server", "2"],
  ]);
});

const voter = asynchronous({
  start: () => 0,
  wake(_, { uid, send }) {
    if (uid === 2) for (const port of [0, 1]) send(port, { yes: true, port });
  },
  receive: (count) => count + 1,
  output: (count) => count,
});
const votes = () => wholeRun({ automaton: voter }, { graph: "1-2 2-3 1-3" });

function wordsOf(story, drawMessage) {
  const { frames, messages, texts, heading } = buildViewModel(story, { title: "", drawMessage });
  return {
    sentences: frames.flatMap(({ sentences }) => sentences.map((parts) => parts.map((part) => texts[part]))),
    messages: messages.map(({ brief, text }) => [texts[brief], texts[text]]),
    notes: heading.notes,
  };
}

test("a message goes by its label, and a detail keeps its value and port", async () => {
  const { sentences, messages } = wordsOf(await votes(), ({ port }) => (port === 0 ? "YES" : undefined));
  const [first, second] = [0, 1].map((port) => `{ yes: true, port: ${port} }`);
  expect(messages[0]).toEqual(["YES", first]);
  expect(sentences).toContainEqual(["node 2 wakes", "sends YES to node 1", `sends ${second} to node 3`]);
  expect(sentences.find(([text]) => text.startsWith("node 1 receives")).slice(0, 2)).toEqual([
    "node 1 receives YES from node 2",
    `YES (port 0) is ${first}`,
  ]);
  expect(sentences.map(([text]) => text).join()).toContain(`node 3 receives ${second} from node 2 (port `);
});

test("a message that is lost or duplicated goes by its label", async () => {
  const { sentences } = wordsOf(await everyFault(), (letter) => letter.toUpperCase());
  expect(sentences).toContainEqual(["D from node 1a to node 1b is lost", 'D is "d"']);
  expect(sentences).toContainEqual(["A from node 1a to node 1b is duplicated", 'A is "a"']);
});

test.each([
  [({ port }) => (port === 0 ? "YES" : port.no.such), "drawMessage threw TypeError"],
  [({ port }) => port, "drawMessage must return a string, not 0"],
  [() => Promise.reject(new Error("late")), "drawMessage must return a string, not a promise"],
])("after a mistake in drawMessage no message has a label: %#", async (drawMessage, cause) => {
  const story = await votes();
  const { notes, ...words } = wordsOf(story, drawMessage);
  expect(notes).toEqual([
    expect.stringMatching(`^Drawn without hints: for the message .* in step \\d, ${cause}`),
  ]);
  expect(wordsOf(story, undefined)).toMatchObject(words);
});

test("drawMessage is for the spec's own messages", async () => {
  const drawMessage = () => "YES";
  const own = spec({ name: "own", automaton: voter, properties: [terminates()], drawMessage });
  expect((await run(own, { graph: "1-2 2-3" })).drawMessage).toBe(drawMessage);
  expect((await run(own, { ring: "1,2", automaton: lcr })).drawMessage).toBeUndefined();
  expect(() => spec({ name: "text", automaton: voter, properties: [], drawMessage: "YES" })).toThrow(
    /drawMessage must be a function/,
  );
  const automaton = machine({ start: () => [0], next: () => [] });
  expect(() => spec({ name: "none", automaton, properties: [], drawMessage })).toThrow(
    "a machine does not have",
  );
});
