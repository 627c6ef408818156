import { run } from "ringleader";
import { expect, test } from "vitest";
import yoyo from "../../specs/yoyo/spec.ts";
import lazy from "../../specs/yoyo-lazy/spec.ts";
import { withAutomaton } from "../../src/model/spec.ts";
import { falseLemma } from "../report/viewer/stories.ts";
import { view } from "./browser.ts";

// Sources 1 and 2 meet at 3, so 2 loses and its links flip.
const { story } = await run(yoyo, { graph: "1-3 2-3 2-4 3-4" });
const whenAllAreIn = (iteration) =>
  Math.max(
    ...story.network.uids.map((_, node) =>
      story.steps.findIndex(({ actions }) =>
        actions.some((action) => action.node === node && action.output?.roles.length >= iteration),
      ),
    ),
  );

test("Yo-Yo shows sources, sinks, and flipped and pruned links", async () => {
  const { seek, nodes, links, texts } = await view(story, { draw: yoyo.draw });
  expect(await links(":has(.head)")).toEqual([]);
  await seek(whenAllAreIn(1));
  expect(await nodes("square")).toEqual(["1", "2"]);
  await seek(whenAllAreIn(2));
  expect([await nodes("square"), await nodes("diamond")]).toEqual([["1"], ["2"]]);
  expect(await links(":has(.head)")).toEqual(["1 3", "3 2", "4 2", "3 4"]);
  expect(await links(".flipped")).toEqual(["3 2", "4 2"]);
  await seek(story.steps.length - 1);
  expect(await links(".pruned")).toHaveLength(4);
  expect(await nodes("leader")).toEqual(["1"]);
  expect(await texts("#legend li")).toEqual(
    expect.arrayContaining(["source", "internal", "sink", "flipped", "pruned"]),
  );
});

test("another automaton keeps the hints from outputs, and loses those from states", async () => {
  const { draw } = withAutomaton(yoyo, yoyo.automaton);
  const { nodes, links, texts } = await view(story, { draw }, `#${whenAllAreIn(2)}`);
  expect(await nodes("square")).toEqual(["1"]);
  expect(await links(":has(.head)")).toEqual([]);
  expect(await texts(".note")).toEqual([]);
});

test("a draw that throws late costs all the hints, and nothing else", async () => {
  const draw = ({ output }) => {
    if (output.status === "leader") throw new Error("no crown");
    return { shape: "square" };
  };
  const { nodes, texts } = await view(story, { draw });
  expect(await texts(".note")).toEqual([
    expect.stringMatching(/at node 1 in step \d+, draw threw Error: no crown/),
  ]);
  expect(await nodes("circle")).toHaveLength(4);
});

test("the false lemma is drawn as a directed graph, with the node that became a source marked", async () => {
  // 2 loses to 1 at node 4, so its links flip. 4 keeps only one link that brought a 2, which leaves 3 no in-link.
  const { seek, nodes, links, texts } = await view(await falseLemma(), { draw: lazy.draw });
  expect(await links(":has(.head)")).toEqual(["1 4", "2 3", "2 4", "3 4"]);
  expect([await nodes("square"), await nodes("guilty")]).toEqual([["1", "2"], []]);
  await seek(1);
  expect([await links(".flipped"), await links(".pruned")]).toEqual([["3 2", "4 2"], ["3 4"]]);
  expect([await nodes("square"), await nodes("guilty")]).toEqual([["1", "3"], ["3"]]);
  expect(await texts("#network .caption")).toContain("internal → source");
  expect((await texts("#conclusion"))[0]).toContain("node 3 breaks");
  expect(await texts("#globals tr:last-child > *")).toEqual(["■ sources", "[1, 3]sources[1] = 3"]);
});
