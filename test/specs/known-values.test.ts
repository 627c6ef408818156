// Every figure here was computed by other programs: the counts of states by SPIN, from bench/spin.
import { check, costs, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import flood from "../../specs/async-flood/automaton.ts";
import lcr from "../../specs/async-lcr/automaton.ts";
import { inFull, sized } from "../support/size.ts";

const column = ({ sizes }, read) => sizes.map(read);

// The quick size leaves out the largest networks of those that take seconds. test/system/claims.test.ts has them.
const QUICK = { hs: 5, floodmax: 3, "opt-floodmax": 3, yoyo: 4, echo: 3, lcr: 6 };

describe("the bundled specs hold on their default scopes", () => {
  test.each([
    ["lcr", [1, 1, 2, 6, 24, 120, 720]],
    ["hs", [1, 2, 6, 24, 120, 720]],
    ["async-lcr", [1, 1, 2, 6, 24, 120]],
    ["floodmax", [1, 18, 1606]],
    ["opt-floodmax", [1, 18, 1606]],
    ["yoyo", [1, 1, 4, 38, 728]],
    ["async-flood", [1, 1, 4]],
    // Each graph with each root, and each cluster with each assignment of two inputs.
    ["echo", [1, 2, 12]],
    ["floodset", [4, 8, 16]],
    ["ricart-agrawala", [1, 1]],
    ["raft", [1, 1]],
  ])("%s", async (name, instances) => {
    const maxNodes = sized(QUICK[name], undefined);
    const result = await check(name, { maxNodes, workers: 1 });
    expect(result.verdict).toBe("holds");
    expect(column(result, (size) => size.instances)).toEqual(
      maxNodes ? instances.slice(0, result.sizes.length) : instances,
    );
    if (maxNodes) expect(result.sizes.at(-1).nodes).toBe(maxNodes);
  });
});

describe("costs", () => {
  test("lcr", async () => {
    const result = await costs("lcr");
    expect(column(result, ({ messages: { min, max, total } }) => [min, max, total])).toEqual([
      [1, 1, 1],
      [3, 3, 3],
      [5, 6, 11],
      [7, 10, 50],
      [9, 15, 274],
      [11, 21, 1764],
      [13, 28, 13068],
    ]);
    for (const { nodes, instances, rounds } of result.sizes) {
      expect(rounds).toMatchObject({ min: nodes, max: nodes, total: nodes * instances });
    }
  });

  test("hs", async () => {
    const result = await costs("hs");
    expect(column(result, ({ messages: { min, max, total } }) => [min, max, total])).toEqual([
      [10, 10, 10],
      [23, 23, 46],
      [28, 32, 176],
      [49, 55, 1264],
      [54, 68, 7344],
      [59, 78, 50448],
    ]);
    for (const bound of ["min", "max"])
      expect(column(result, ({ rounds }) => rounds[bound])).toEqual([4, 9, 10, 19, 20, 21]);
  });

  test.each([
    ["floodmax", "graphs", 5, [2, 8, 20, 36], [2, 30, 636, 20500]],
    ...inFull(
      ["opt-floodmax", "graphs", 5, [2, 7, 18, 33], [2, 25, 491, 15202]],
      ["floodmax", "digraphs", 4, [2, 10, 27], [2, 150, 29616]],
    ),
    ["opt-floodmax", "digraphs", 4, [2, 9, 23], [2, 119, 20942]],
    ["yoyo", "graphs", 4, [0, 4, 12, 28], [0, 4, 40, 664]],
    // Under any schedule, each uid goes as far as it does in rounds.
    ["async-lcr", "rings", 5, [1, 3, 6, 10, 15], [1, 3, 11, 50, 274]],
  ])("%s on %s", async (name, family, maxNodes, max, total) => {
    const result = await costs(name, { family, maxNodes });
    expect(column(result, ({ messages }) => messages.max)).toEqual(max);
    expect(column(result, ({ messages }) => messages.total)).toEqual(total);
  });
});

describe("states and transitions equal SPIN's", () => {
  test.each([
    ["lcr, 8 nodes", lcr, { ring: "8,7,6,5,4,3,2,1" }, 9932, 41_262],
    ...inFull(
      ["lcr, 12 nodes", lcr, { ring: "12,11,10,9,8,7,6,5,4,3,2,1" }, 1_604_664, 9_895_428],
      ["lcr, every ring of 7", lcr, { family: "rings", nodes: 7 }, 1_049_081, 3_877_275],
    ),
    ["flood, ring of 4", flood, { graph: "1-2 2-3 3-4 4-1" }, 4763, 19_611],
    ["flood, star of 5", flood, { graph: "1-2 1-3 1-4 1-5" }, 25_783, 105_788],
    ["flood, ring of 6", flood, { graph: "1-2 2-3 3-4 4-5 5-6 6-1" }, 1_101_895, 6_867_412],
  ])("%s", async (name, automaton, network, states, transitions) => {
    const result = await check(spec({ name, automaton, properties: [] }), { ...network, reduction: false });
    expect(result.sizes).toMatchObject([{ states, transitions, complete: true }]);
  });
});
