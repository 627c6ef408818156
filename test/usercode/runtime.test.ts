import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { check, synchronous } from "ringleader";
import { asynchronous, instantiate } from "ringleader/runtime";
import { expect, test } from "vitest";
import { folderWith, ROOT } from "../support/cli.ts";

const gate = asynchronous({
  start: () => [],
  wake() {},
  accepts: (heard, message) => message !== "late" || heard.includes("key"),
  receive(heard, message) {
    heard.push(message);
    if (message === "bomb") throw new Error("boom");
  },
  output: (heard) => heard,
});
const OPTIONS = { uid: 1, neighbours: [2, 3], send() {} };

test.each([
  [false, ["key", "late", "behind"]],
  [true, ["behind", "key", "late"]],
])("messages wait for a node to wake and accept them (unordered: %s)", (unordered, order) => {
  const node = instantiate(gate, { ...OPTIONS, unordered });
  node.receive(2, "late");
  node.receive(2, "behind");
  node.receive(3, "key");
  expect(node.output).toEqual([]);
  node.wake();
  expect(node.output).toEqual(order);
});

test("under anyInitiators, a message that is accepted wakes the node in place of its wake", () => {
  const lines = [];
  const node = instantiate(gate, { ...OPTIONS, anyInitiators: true, log: (line) => lines.push(line.event) });
  node.receive(2, "late");
  expect(node.output).toEqual([]);
  node.receive(3, "key");
  node.wake();
  expect([node.output, ...lines]).toEqual([["key", "late"], "receive", "receive"]);
});

test("a handler that throws leaves the node as it was", () => {
  const node = instantiate(gate, { ...OPTIONS, state: ["saved"] });
  expect(() => node.receive(2, "bomb")).toThrow("in receive at node 1: Error: boom");
  node.receive(2, "next");
  expect(node.state).toEqual(["saved", "next"]);
});

test("a transport that delivers at once keeps a channel's order, and needs no deep stack", () => {
  const automaton = asynchronous({
    start: () => 0,
    wake: (_, { sendTo }) => [1, 2].forEach((number) => void sendTo(1, number)),
    receive(last, number, _, { sendTo }) {
      if (number < 5000) sendTo(1, number + 2);
      return number === last + 1 ? number : Number.NaN;
    },
    output: (last) => last,
  });
  const node = instantiate(automaton, { ...OPTIONS, send: (_, message) => node.receive(1, message) });
  node.wake();
  expect(node.output).toBe(5001);
});

test.each([
  [
    "cannot run rounds",
    () => instantiate(synchronous({ start() {}, msgs() {}, trans() {}, output() {} }), OPTIONS),
  ],
  ['no option "neighbors"', () => instantiate(gate, { ...OPTIONS, neighbors: [] })],
  ["uids of other nodes", () => instantiate(gate, { ...OPTIONS, neighbours: [1, 2] })],
  ['not "2"', () => instantiate(gate, OPTIONS).receive("2", "key")],
  ['no enabled action "jump"', () => instantiate(gate, OPTIONS).fire("jump")],
  ["needs the automaton's recover", () => instantiate(gate, OPTIONS).recover()],
])("a mistake is named: %s", (message, call) => {
  expect(call).toThrow(message);
});

test("the bundle is small, has none of the engine, and runs without Node", async () => {
  const options = { bundle: true, minify: true, write: false, metafile: true, globalName: "runtime" };
  const { outputFiles, metafile } = await build({ ...options, entryPoints: [`${ROOT}src/api/runtime.ts`] });
  expect(
    Object.keys(metafile.inputs).filter((file) => /src\/(?!model|usercode|api)|acorn/.test(file)),
  ).toEqual([]);
  expect(outputFiles[0].text.length).toBeLessThan(55_000);
  const use = `const it = runtime.asynchronous({ start: ({ n }) => ({ n }), receive(s, m) { s.n += m; }, output: (s) => s.n });
    const node = runtime.instantiate(it, { uid: 1, neighbours: [2], send() {} });
    node.receive(2, 5);
    node.output`;
  expect(runInNewContext(outputFiles[0].text + use)).toBe(7);
});

test("an automaton that takes its imports from the runtime can still be checked", async () => {
  const source = readFileSync(`${ROOT}specs/async-lcr/automaton.ts`, "utf8").replace(
    '"ringleader"',
    '"ringleader/runtime"',
  );
  const automaton = `${folderWith({ "lcr.ts": source })}/lcr.ts`;
  expect((await check("async-lcr", { automaton, maxNodes: 2 })).verdict).toBe("holds");
});
