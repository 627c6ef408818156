import { expect, test } from "vitest";
import lcr from "../../specs/async-lcr/automaton.ts";
import { liar, lyingRound, staleRead, twiceDown } from "../report/viewer/stories.ts";
import { wholeRun } from "../support/stories.ts";
import { view } from "./browser.ts";

/** For each match, the steps nearest to its left and right edges. */
function spans(page, selector) {
  return page.locator(selector).evaluateAll((all) => {
    const ticks = [...document.querySelectorAll("#time .tick")].map((tick) => {
      const { x, width } = tick.getBoundingClientRect();
      return { step: Number(tick.dataset.step), x: x + width / 2 };
    });
    const nearest = (x) => ticks.toSorted((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x))[0].step;
    return all
      .map((each) => each.getBoundingClientRect())
      .map(({ left, right }) => [left, right].map(nearest));
  });
}

test("an action, a crash inside it, two restarts, a message to oneself and the history", async () => {
  const { page, seek, texts, nodes, links, ways } = await view(await twiceDown());
  expect([await nodes("asleep"), await texts("#legend li:has(.asleep)")]).toEqual([[], []]);
  expect(await links("")).toEqual(["1 2", "1 3", "2 3", "1 1"]);
  expect(await texts("#time .says.action")).toEqual(["ping"]);
  expect((await spans(page, "#time .down")).join(" ")).toBe("1,2 3,4");
  expect((await spans(page, "#time .restart")).join(" ")).toBe("2,2 4,4");
  const seen = [];
  for (const step of [1, 2, 3, 4, 5]) {
    await seek(step);
    const marks = await Promise.all([".sent", ".unsent", ".delivered"].map(ways));
    seen.push([await nodes("crashed"), ...marks, await texts("#globals code")].join("|"));
  }
  expect(seen).toEqual(["1|1 2|1 3||1", "||||2", "1||||2", "|1 1|||3", "|||1 1|4"]);
});

test.each([
  ["under schedules", liar, "what?"],
  ["in rounds", lyingRound, "hello"],
])("a Byzantine node and its lie, %s", async (_, make, honest) => {
  const { texts, nodes, ways, count } = await view(await make(), {}, "#1");
  expect([await nodes("byzantine"), await nodes("asleep")]).toEqual([["2"], []]);
  expect([await ways(".lie"), await texts("#network .lie text")]).toEqual([["2 1"], ["lie: boo"]]);
  expect(await texts("#network .message.sent:not(.lie) text")).toEqual([expect.stringContaining(honest)]);
  expect(await texts("#outputs code")).toEqual(['"boo"', "Byzantine"]);
  expect([await count("#time .arrow.lie"), await count("#time .lane.byzantine")]).toEqual([1, 1]);
});

test("roles are named, and operations are intervals with the reason that no order fits", async () => {
  const { page, texts } = await view(await staleRead(), {}, "#end");
  expect(await texts("#network .caption text:first-child")).toEqual(["client", "server"]);
  expect(await texts("#time .name")).toEqual([expect.stringContaining("client 1"), "server 2"]);
  expect((await spans(page, "#time .operation")).join(" ")).toBe("1,3 4,6");
  expect(await texts("#time .says.call")).toEqual(["write → ok", "read → old"]);
  expect(await texts("#operations :is(code, title)")).toEqual([
    '"write" → "ok"',
    "events 1 to 3",
    '"read" → "old"',
    "events 4 to 6",
  ]);
  expect((await texts("#why"))[0]).toMatch(/"read" returns "old".*"new"/);
});

test("a message that is ignored has words and a mark that say so", async () => {
  const story = await wholeRun({ automaton: lcr }, { ring: "2,1" });
  const receipts = (message) =>
    story.steps.findIndex(({ actions }) => actions[0].received?.[0].message === message);
  const { seek, texts, ways } = await view(story);
  await seek(receipts(1));
  expect([await ways(".ignored"), await texts("#step code")]).toEqual([
    ["1 2"],
    ["ignores it: no change, no reply"],
  ]);
  await seek(receipts(2));
  expect([await ways(".ignored"), await ways(".delivered")]).toEqual([[], ["2 1"]]);
});
