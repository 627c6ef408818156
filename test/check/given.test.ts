import { check, falseClaim, fuzz, given, graphs, invariant, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import { anything, counter, saying, verdicts } from "../support/specs.ts";

const specOn = (scope, ...properties) => spec({ name: "test", automaton: counter(0), scope, properties });
const counts = ({ sizes }) => sizes.map(({ nodes, instances, relabelled }) => [nodes, instances, relabelled]);
const path = (n) => Array.from({ length: n }, (_, i) => i + 1).join("-");

const paths = given({ name: "paths", maxNodes: 4, networks: (n) => [path(n)] });
const few = given({ name: "a few", networks: ["1-2 2-3 3-1", "0-7-9-20-31", "1-3 2-3"] });
const small = invariant("small", ({ network }) => network.n < 5);

describe("given()", () => {
  test("a list runs as written, smallest first", async () => {
    const result = await check(specOn(few, anything));
    expect(result).toMatchObject({ verdict: "holds", scope: "a few of 3 to 5 nodes" });
    expect(counts(result)).toEqual([
      [3, 2, 0],
      [5, 1, 0],
    ]);
    const { properties } = await check(
      specOn(
        few,
        invariant("never", () => false),
      ),
    );
    expect(properties[0].counterexample).toMatchObject({ nodes: 3, links: 2 });
  });

  test.each([
    [{ nodes: 30 }, "paths of 30 nodes", 1],
    [{ maxNodes: 2 }, "paths of 1 to 2 nodes", 1],
    [{ family: "trees" }, "paths of 1 to 4 nodes", 1],
    [{ family: "graphs", nodes: 4 }, "graphs of 4 nodes", 38],
  ])("with the options %j", async (options, scope, instances) => {
    const result = await check(specOn(paths, anything), options);
    expect([result.scope, result.sizes.at(-1).instances]).toEqual([scope, instances]);
  });

  test("each network takes every root", async () => {
    const rooted = spec({
      name: "test",
      automaton: counter(0),
      scope: few,
      knows: ["isRoot"],
      properties: [anything],
    });
    expect(counts(await check(rooted))).toEqual([
      [3, 6, 0],
      [5, 5, 0],
    ]);
  });

  test("a false claim must fail on the whole list, but need not on a part", async () => {
    expect(verdicts(await check(specOn(few, falseClaim(small))))).toEqual(["refuted"]);
    expect(verdicts(await check(specOn(few, falseClaim(small)), { nodes: 3 }))).toEqual(["holds"]);
    expect(verdicts(await check(specOn(paths, falseClaim(small))))).toEqual(["violated"]);
  });

  test("fuzz draws from it, and minimizes within it", async () => {
    const isListed = invariant("listed", ({ network }) => network.n === 3 || network.minUid === 0);
    expect((await fuzz(specOn(few, isListed), { seed: 1 })).verdict).toBe("sampled");
    const hasThree = invariant("three", ({ network }) => network.n === 3);
    const { properties } = await fuzz(specOn(few, hasThree), { seed: 1 });
    expect(properties[0].counterexample.story.network.uids).toEqual([0, 7, 9, 20, 31]);
  });

  test("two scopes of one name are not taken for one", async () => {
    const stars = given({ name: "paths", maxNodes: 4, networks: () => [] });
    const other = invariant("other", () => true, { scope: stars });
    expect(await check(specOn(paths, anything, other))).toMatchObject(saying("error", /two scopes/));
  });

  test.each([
    ["gives nothing", () => [], /scope is empty/],
    ["gives another size", () => ["1-2"], /has 2 nodes/],
    ["gives a bare string", path, /must be a list/],
    ["throws", () => JSON.parse("{"), /in generating these of 1 node: it threw/],
    ["uses chance", (n) => (Math.random() < 2 ? [path(n)] : []), /impure/],
  ])("a function that %s is an error", async (_, networks, message) => {
    const scope = given({ name: "these", maxNodes: 3, networks });
    expect(await check(specOn(scope, anything))).toMatchObject(saying("error", message));
  });

  test.each([
    [{ networks: ["1-2"] }, /name/],
    [{ name: "these", networks: [] }, /no networks/],
    [{ name: "these", networks: ["1-2 3-4"] }, /not connected/],
    [{ name: "these", networks: () => [] }, /maxNodes/],
  ])("%j is refused", (options, message) => {
    expect(() => given(options)).toThrow(message);
  });
});

describe("a false claim's witness", () => {
  const claiming = (witness) => specOn(graphs({ maxNodes: 3 }), falseClaim(small, { witness }), anything);

  test("is checked in place of the scope, and must refute the claim", async () => {
    expect(await check(claiming(path(6)))).toMatchObject({
      scope: "graphs of 1 to 3 nodes",
      properties: [{ verdict: "refuted", counterexample: { nodes: 6 } }, { verdict: "holds" }],
    });
    expect(verdicts(await check(claiming(path(4))))).toEqual(["violated", "holds"]);
  });

  test("gives way to a search when options choose the networks", async () => {
    expect(verdicts(await check(claiming(path(6)), { maxNodes: 4 }))).toEqual(["holds", "holds"]);
    const { properties } = await check(claiming(path(6)), { maxNodes: 6, properties: ["small"] });
    expect(properties).toMatchObject([{ verdict: "refuted", counterexample: { nodes: 5 } }]);
  });
});
