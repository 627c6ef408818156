// Steps of a machine are kept from one network to the next, unless they depend on the network.

import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { check, costs, invariant, machine, rings, spec } from "ringleader";
import { expect, test } from "vitest";
import { play } from "../../../src/engine/systems/moves.ts";
import { Semantics } from "../../../src/engine/systems/semantics.ts";
import { START } from "../../../src/engine/systems/system.ts";
import { ring } from "../../../src/model/network/build.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { anything, saying } from "../../support/specs.ts";

const onRings = (next, properties = [anything]) =>
  spec({
    name: "test",
    automaton: machine({ start: () => [0], next }),
    scope: rings({ maxNodes: 4 }),
    properties,
  });
const upTo = (count, last) => (count < last ? [["up", count + 1]] : []);

function sizeOr(fallback, network) {
  try {
    return network.n;
  } catch {
    return fallback;
  }
}

test.each([
  ["in every state", (count, network) => upTo(count, 2 + network.n)],
  ["only in later states", (count, network) => upTo(count, count < 2 ? 2 : 2 + network.n)],
  ["through a rest parameter", (...given) => upTo(given[0], 2 + given[1].n)],
  ["and catches errors", (count, network) => upTo(count, 2 + sizeOr(0, network))],
  ["after asking what it has", (count, network) => upTo(count, "n" in network ? 2 + network.n : 0)],
])("a machine that reads the network %s is asked again on each", async (_, next) => {
  const { sizes } = await costs(onRings(next));
  expect(sizes.map(({ rounds }) => [rounds.min, rounds.max])).toEqual([3, 4, 5, 6].map((n) => [n, n]));
});

test("a kept step is still judged on each network, and told with its label", async () => {
  const small = invariant("small", ({ state, network }) => state + network.n < 6);
  const { properties } = await check(onRings((count) => upTo(count, 2), [small]));
  expect(properties[0].counterexample).toMatchObject({
    nodes: 4,
    story: { steps: [{ label: "start" }, { label: "up", state: 1 }, { label: "up", state: 2 }] },
  });
});

test("a machine that tells networks apart without reading them is impure", async () => {
  const sizes = new WeakMap();
  const automaton = machine({
    start: (network) => [sizes.set(network, network.n) && 0],
    next: (count, network) => upTo(count, sizes.get(network) ?? 0),
  });
  const result = await check({ ...onRings(() => []), automaton });
  expect(result).toMatchObject(saying("error", /impure/));
});

test("states that no two networks share are let go", async () => {
  const padding = "x".repeat(3_500_000);
  const automaton = machine({
    start: ({ uids }) => [padding + uids],
    next: (_, { n }) => (n < 0 ? [["never", ""]] : []),
  });
  const semantics = new Semantics(automaton, { knows: [] }, nodeHost(), "sorted", true);
  const tables = Array.from({ length: 12 }, (_, uid) => {
    const system = semantics.on(ring([uid], false), Infinity);
    system.events(play(system, new Int32Array(1), START, () => 0).effect.state);
    return new WeakRef(system.terms);
  });
  // A WeakRef holds its target until the current job ends.
  await setImmediate();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc()");
  // V8's own caches may keep any one of them alive.
  expect(tables.filter((table) => table.deref() === undefined).length).toBeGreaterThan(0);
  expect(semantics.bytes).toBeGreaterThan(0);
});
