import fc from "fast-check";
import { asynchronous, check, cluster, invariant, spec } from "ringleader";
import { expect, test } from "vitest";
import { describeNetwork, parseGraph, parseRing } from "../../../src/model/network/notation.ts";

const uidLists = fc.uniqueArray(fc.nat(10_000), { minLength: 2, maxLength: 8 });

test.each([
  ["1-2 2-3", "graph 1-2 2-3"],
  ["3-2, 2-1", "graph 1-2 2-3"],
  ["1-2-3", "graph 1-2 2-3"],
  ["1 - 2; 2 -- 3", "graph 1-2 2-3"],
  ["1-2 2-1 1-2", "graph 1-2"],
  ["9-10 0-9", "graph 0-9 9-10"],
  ["1>2 2->1", "graph 1>2 2>1"],
  ["1-2 2>3 3>1", "graph 1>2 2>1 2>3 3>1"],
  ["\uFEFF# a path\r\n1-2 # first\r\n2-3\r\n", "graph 1-2 2-3"],
  ["7", "graph 7"],
])("%j is %s", (text, description) => {
  expect(describeNetwork(parseGraph(text).wiring)).toBe(description);
});

test.each([
  ["", /no nodes/],
  ["1-2 3-4", /not connected: node 1 cannot reach node 3/],
  ["1>2", /not strongly connected: node 2 cannot reach node 1/],
  ["1-1", /node 1 to itself/],
  ["1-", /needs a uid at both ends/],
  ["1-2\n2-\n3-4", /"2-" is not a link/],
  ["a-b", /"a" is not a uid/],
  ["1.5-2", /"1.5" is not a uid/],
  ["1-2 3", /3 is not a link/],
])("the graph %j is refused", (text, reason) => {
  expect(() => parseGraph(text)).toThrow(reason);
});

test.each([
  ["", /no nodes/],
  ["1,2,1", /uid 1 twice/],
  ["1,-2", /"-2" is not a uid/],
])("the ring %j is refused", (text, reason) => {
  expect(() => parseRing(text, false)).toThrow(reason);
});

test("a ring is in sending order", () => {
  const inOrder = fc.property(uidLists, (uids) => {
    const ring = parseRing(uids.join(), false);
    expect(uids.map((_, node) => ring.uids[ring.neighbour(node, 0)])).toEqual([...uids.slice(1), uids[0]]);
    expect(ring.diam).toBe(uids.length - 1);
  });
  fc.assert(inOrder, { seed: 1 });
});

test("a path has its distances, and its description reads back as the same network", () => {
  const readsBack = fc.property(uidLists, (uids) => {
    const path = parseGraph(uids.join("-"));
    const index = (uid) => path.uids.indexOf(uid);
    expect(uids.map((uid) => path.distance(index(uids[0]), index(uid)))).toEqual([...uids.keys()]);
    expect(parseGraph(describeNetwork(path.wiring).replace("graph ", "")).wiring).toEqual(path.wiring);
  });
  fc.assert(readsBack, { seed: 1 });
});

test.each([
  [3, "a cluster of 3 nodes"],
  [1, "a cluster of 1 node"],
  [{ server: 2, writer: 1 }, "a cluster of 2 servers and 1 writer"],
  [{ clients: 2, proxy: 2, process: 3 }, "a cluster of 2 clients, 2 proxies and 3 processes"],
])("a run on cluster(%j) is on %s", async (size, description) => {
  const automaton = asynchronous({ start: () => 0, receive() {}, output: () => 0 });
  const failing = spec({
    name: "test",
    automaton,
    scope: cluster(size),
    properties: [invariant("no", () => false)],
  });
  const { story } = (await check(failing)).properties[0].counterexample;
  expect(describeNetwork(story.network)).toBe(description);
});

test("what has lost a link or its uids is no cluster", () => {
  for (const links of ["1-2 2-3", "1-2 1-4 2-4"])
    expect(describeNetwork({ ...parseGraph(links).wiring, cluster: true })).toBe(`graph ${links}`);
});
