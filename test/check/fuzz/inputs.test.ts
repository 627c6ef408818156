import fc from "fast-check";
import { asynchronous, check, cluster, costs, fuzz, invariant, rings, run, spec } from "ringleader";
import { describe, expect, test } from "vitest";

const automaton = asynchronous({ start: ({ input }) => input, receive() {}, output: (input) => input });
const specOf = (inputs, holds = () => true, scope = rings({ maxNodes: 3 })) =>
  spec({
    name: "inputs",
    automaton,
    scope,
    knows: ["input"],
    inputs,
    properties: [invariant("p", ({ outputs }) => holds(outputs))],
  });
const shrunk = async (target, options) => {
  const { properties, message } = await fuzz(target, { seed: 1, ...options });
  expect(properties[0]?.verdict, message).toBe("violated");
  return properties[0].counterexample;
};
const areSmall = (inputs) => inputs.every((input) => input < 1000);

describe("inputs from an arbitrary", () => {
  test("are shrunk with the network, which is then not said to be the smallest", async () => {
    const { story, minimality } = await shrunk(specOf(fc.nat(), areSmall), { nodes: 8 });
    expect([story.network.inputs, minimality]).toEqual([[1000], "local"]);
  });

  test("are shrunk on a cluster, when given as an option", async () => {
    const target = specOf([0], (inputs) => inputs.length < 3 || inputs[1] < 1000, cluster(3));
    expect((await shrunk(target, { inputs: fc.nat() })).story.network.inputs).toEqual([0, 1000, 0]);
  });

  test("are shrunk through a map, and stay among its values", async () => {
    const inputs = fc.record({ size: fc.nat() }).map(({ size }) => ({ even: 2 * size }));
    const target = specOf(inputs, (all) => all.every(({ even }) => even < 101));
    expect((await shrunk(target, { nodes: 1 })).story.network.inputs).toEqual([{ even: 102 }]);
  });

  test("are shrunk together where they must be equal", async () => {
    const differ = (inputs) => new Set(inputs).size === inputs.length;
    const target = specOf(fc.integer({ min: 5, max: 20 }), differ, cluster(2));
    expect((await shrunk(target)).story.network.inputs).toEqual([5, 5]);
  });

  test("are named in the headline", async () => {
    const { qualifiers } = await fuzz(specOf(fc.record({ a: fc.nat() })), { seed: 1, runs: 3, nodes: 2 });
    expect(qualifiers).toEqual(["3 runs", "inputs from an arbitrary"]);
  });

  test.each([check, costs])("are refused by %o, unless a list takes their place", async (command) => {
    const refusal = {
      verdict: "error",
      message: expect.stringContaining("inputs is a fast-check arbitrary"),
    };
    expect(await command(specOf(fc.nat()))).toMatchObject(refusal);
    expect(await command(specOf([0]), { inputs: fc.nat() })).toMatchObject(refusal);
    expect((await command(specOf(fc.nat()), { inputs: [0] })).verdict).toBe("holds");
  });

  test.each([
    [/the arbitrary of inputs threw SyntaxError/, fc.nat().map(() => JSON.parse("{"))],
    [/an input.* function/, fc.func(fc.nat())],
  ])("give the error %s", async (message, inputs) => {
    expect(await fuzz(specOf(inputs))).toMatchObject({
      verdict: "error",
      message: expect.stringMatching(message),
    });
  });
});

describe("run with an input for each node", () => {
  test.each([
    [{ ring: "3,1,2" }, { 3: "a", 1: "b", 2: "c" }],
    [
      { graph: "3>1 1>2 2>3", family: "digraphs" },
      { 1: "a", 2: "b", 3: "c" },
    ],
  ])("gives them out on %o", async (network, expected) => {
    const { story } = await run(specOf(fc.string()), { ...network, nodeInputs: ["a", "b", "c"] });
    const { uids, inputs } = story.network;
    expect(Object.fromEntries(uids.map((uid, node) => [uid, inputs[node]]))).toEqual(expected);
  });

  test.each([
    ["gives 2 inputs, but the network has 3 nodes", { nodeInputs: [0, 1] }],
    ["give only one of --inputs and --node-inputs", { nodeInputs: [0, 1, 1], inputs: [0] }],
  ])("refuses: %s", async (message, options) => {
    const result = await run(specOf([0, 1]), { ring: "1,2,3", ...options });
    expect(result).toMatchObject({ verdict: "error", message: expect.stringContaining(message) });
  });
});
