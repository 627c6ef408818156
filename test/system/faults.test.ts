import { expect, test } from "vitest";
import { everyFault, faultyRound } from "../support/stories.ts";
import { view } from "./browser.ts";

const story = await everyFault();
const when = (event) => story.steps.findIndex((step) => step.event === event);

test("the header names the environment, and nodes that share a uid get letters", async () => {
  const { texts } = await view(story);
  expect(await texts("#network .uid")).toEqual(["1a", "1b"]);
  expect((await texts("#setting"))[0]).toMatch(
    /^ring 1,1, root 1a · unordered channels · .*1 message lost · .*repeated uids · 7 events$/,
  );
  expect((await texts("#legend"))[0]).toMatch(/crashed.*lost.*duplicated/);
});

test("messages are lost, duplicated and overtaken, and a crash takes those that are left", async () => {
  const { seek, texts, nodes, count } = await view(story);
  const inFlight = async (step) => {
    await seek(step);
    return (await texts("#in-flight code")).join("").replaceAll('"', "");
  };
  expect(await inFlight(1)).toBe("abcd");
  expect(await nodes("asleep")).toEqual(["1b"]);
  // The first to arrive was sent third.
  expect(await inFlight(when("receive"))).toMatch(/^a+bd?$/);
  expect([await texts("#network .pill.delivered text"), await nodes("asleep")]).toEqual([["c"], []]);
  const before = await inFlight(when("duplicate") - 1);
  expect(await inFlight(when("duplicate"))).toBe(`a${before}`);
  expect(await texts("#time .says.copy")).toEqual(["×2"]);
  expect(await inFlight(when("lose"))).not.toContain("d");
  expect([await texts("#network .pill.lost text"), await nodes("acting")]).toEqual([["d"], []]);
  expect([await inFlight(6), await nodes("crashed")]).toEqual(["b", []]);
  expect([await inFlight(7), await nodes("crashed")]).toEqual(["", ["1b"]]);
  const marks = [".arrow", ".arrow.lost", ".arrow.unreceived", ".crash"];
  expect(await Promise.all(marks.map((mark) => count(`#time ${mark}`)))).toEqual([5, 2, 0, 1]);
});

test("a round shows who crashed, and which messages never arrived", async () => {
  const { page, texts, nodes, count, ways } = await view(await faultyRound(), {}, "#1");
  expect(await nodes("crashed")).toEqual(["1"]);
  expect((await texts("#network .pill.lost text")).sort()).toEqual(["u2p0", "u3p0", "u3p1"]);
  expect((await texts("#network .pill.sent text")).sort()).toEqual(["u1p0", "u2p1"]);
  expect(await ways(".lost")).toEqual(["2 1", "3 1", "3 2"]);
  expect(await ways(".unsent")).toEqual(["1 3"]);
  expect(await count("#network .pill .head")).toBe(6);
  expect([await count("#time .arrow.lost"), await count("#time .arrow.unsent")]).toEqual([3, 1]);
  expect((await texts("#step li p")).slice(0, 2)).toEqual([
    "node 1 crashes before sending to node 3",
    "the message from node 3 to node 2 is lost",
  ]);
  await page.click('#outputs [data-actor="2"]');
  expect((await texts("#step li p"))[0]).toMatch(/^node 3 sends/);
});
