import { expect, test } from "vitest";
import * as r from "../../src/api/index.ts";

const automaton = r.asynchronous({
  start: () => null,
  wake: (_, { send }) => send(0, 1),
  receive() {},
  output: () => null,
});
const definition = { name: "once", automaton, scope: r.rings({ maxNodes: 4 }), properties: [] };
const once = r.spec({ ...definition, knows: ["input"], inputs: [0] });

test.each([
  ["schedule must be { kind, seed }", () => r.run(once, { nodes: 2, schedule: ["ask 0"] })],
  ["schedule must be", () => r.run(once, { nodes: 2, schedule: { kind: "fifo", seed: 1 } })],
  ["inputs must be a list", () => r.fuzz(once, { inputs: new Set([0]) })],
  ["inputs must be a list", () => r.fuzz({ ...once, inputs: new Set([0]) })],
  ['a spec has no option "invariants"', () => r.check({ ...once, invariants: [] })],
  ["properties must be a list of names", () => r.check(once, { properties: [r.terminates()] })],
  ["an environment needs an object", () => r.check(once, { environment: new Map([["loss", 1]]) })],
  ["exhaustive must be true or false", () => r.minimize("a.json", { exhaustive: "no" })],
  ['replay() has no option "nodes"', () => r.replay("a.json", { nodes: 3 })],
  ["expected the path of a saved run", () => r.replay({ steps: [] })],
  ["maxMemory must be", () => r.lowerBound("lcr", { nodes: 4, maxMemory: "1G" })],
])("a call gives the error: %s", async (message, call) => {
  const result = await call();
  expect([result.verdict ?? result.status, result.message]).toEqual([
    "error",
    expect.stringContaining(message),
  ]);
});

test.each([
  ["description must be a string", () => r.spec({ ...definition, description: 1 })],
  ["a scope comes from", () => r.spec({ ...definition, scope: { family: "rings", maxNodes: 3 } })],
  ["a scope comes from", () => r.arbitraryNetwork("rings")],
  ["twoWay must be true or false", () => r.rings({ maxNodes: 3, twoWay: "no" })],
  ["the bound of maxRounds() must be", () => r.maxRounds("fast", "n")],
  ["workers must be", () => r.grade("lcr", [], { workers: "2" })],
])("a definition is refused: %s", (message, call) => expect(async () => call()).rejects.toThrow(message));

test("fuzz keeps a property's own scope, unless it is given a size", async () => {
  const few = (name, scope) => r.maxMessages(name, 3, { scope });
  const properties = [r.terminates(), few("rings", r.rings({ maxNodes: 3 })), few("cluster", r.cluster(3))];
  const scoped = r.spec({ ...definition, properties });
  const result = await r.fuzz(scoped, { runs: 10, seed: 1 });
  expect(result).toMatchObject({ verdict: "sampled", scope: "one-way rings of 1 to 100 nodes" });
  expect((await r.fuzz(scoped, { runs: 10, seed: 1, family: "rings" })).verdict).toBe("sampled");
  expect((await r.fuzz(scoped, { runs: 10, seed: 1, nodes: 4 })).verdict).toBe("violated");
});
