// Every figure here was computed by other programs, or follows from a formula that is given beside it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check, costs, fuzz, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import * as claims from "../../specs/yoyo/claims.ts";
import { keepAny, keepSmallest, yoyoMachine } from "../../specs/yoyo/iterations.ts";
import { fibonacciTree } from "../../specs/yoyo-fibonacci/trees.ts";
import { FAMILIES } from "../../src/model/network/families.ts";
import { parseGraph } from "../../src/model/network/notation.ts";
import { ROOT } from "../support/cli.ts";
import { inFull } from "../support/size.ts";

const PAGE = readFileSync(join(ROOT, "docs/lectures/claims.md"), "utf8").split("\n");

/** The source counts a ring's n rotations apart. */
const byRotation = ({ sizes }, measure) =>
  sizes.slice(1).map(({ nodes, [measure]: { min, max, total } }) => [min, max, total * nodes]);

test("timeslice, with uids from 1 to 6", async () => {
  const result = await costs("timeslice");
  expect(result.sizes.slice(1).map(({ nodes, instances }) => nodes * instances)).toEqual([
    30, 120, 360, 720, 720,
  ]);
  expect(byRotation(result, "messages")).toEqual([
    [2, 2, 60],
    [3, 3, 360],
    [4, 4, 1440],
    [5, 5, 3600],
    [6, 6, 4320],
  ]);
  expect(byRotation(result, "rounds")).toEqual([
    [2, 10, 140],
    [3, 12, 630],
    [4, 12, 2016],
    [5, 10, 4200],
    [6, 6, 4320],
  ]);
});

test("variable-speeds, with uids from 1 to 6", async () => {
  const result = await costs("variable-speeds");
  expect(byRotation(result, "messages")).toEqual([
    [2, 2, 60],
    [3, 4, 390],
    [4, 5, 1600],
    [5, 7, 4310],
    [6, 9, 5400],
  ]);
  expect(byRotation(result, "rounds")).toEqual([
    [4, 64, 456],
    [6, 48, 1512],
    [8, 32, 4224],
    [10, 20, 8400],
    [12, 12, 8640],
  ]);
});

test("lcr-halting sends LCR's n!·H(n) messages and n more a ring, in exactly 2n rounds", async () => {
  const { sizes } = await costs("lcr-halting", { maxNodes: 5 });
  expect(sizes.map(({ messages }) => messages.total)).toEqual([1 + 1, 3 + 2, 11 + 6, 50 + 24, 274 + 120]);
  expect(sizes.map(({ rounds }) => [rounds.min, rounds.max])).toEqual(
    [1, 2, 3, 4, 5].map((n) => [2 * n, 2 * n]),
  );
});

// For graphs of 2 to 5 nodes: the most iterations, the most messages, and the sum of each graph's most.
const EAGER = { iterations: [1, 2, 2, 3], max: [4, 12, 28, 48] };
const LAZY = { iterations: [1, 3, 5, 6] };
// The number of graphs of 4 and of 5 nodes that break each claim. No smaller graph breaks any.
const LAZY_BREAKS = {
  sourcesFall: [1, 40],
  sourcesNeverRise: [0, 3],
  noInternalSource: [1, 45],
  sourcesHalve: [1, 47],
  sourcesHalveRoundingUp: [1, 40],
  logBound: [1, 40],
};
const EAGER_BREAKS = { noInternalSource: [0, 2], sourcesHalve: [0, 4] };
const DISPUTED = Object.entries(claims).filter(([name]) => name in LAZY_BREAKS);
const JUST_HALVING = { sourcesHalve: [0, 2] };

describe.each([
  [
    "none",
    "any",
    { iterations: [0, 1, 1, 2], max: [2, 8, 20, 36], total: [2, 22, 406, 12_682] },
    JUST_HALVING,
  ],
  ["lazy", "any", { ...LAZY, max: [4, 18, 40, 68], total: [4, 50, 908, 28_008] }, LAZY_BREAKS],
  ["eager", "any", { ...EAGER, total: [4, 40, 670, 19_704] }, EAGER_BREAKS],
  ["repaired", "any", { ...EAGER, total: [4, 40, 670, 19_688] }, JUST_HALVING],
  ...inFull(
    ["lazy", "the smallest", { ...LAZY, max: [4, 16, 36, 58], total: [4, 48, 848, 25_538] }, LAZY_BREAKS],
    ["eager", "the smallest", { ...EAGER, total: [4, 40, 664, 19_414] }, EAGER_BREAKS],
  ),
  ["repaired", "the smallest", { ...EAGER, total: [4, 40, 664, 19_398] }, JUST_HALVING],
])("Yo-Yo with pruning %s, keeping %s link", (pruning, kept, figures, breaks) => {
  const automaton = yoyoMachine(pruning, kept === "any" ? keepAny : keepSmallest);

  test("costs", async () => {
    const own = kept === "any" && `yoyo-${pruning.replace("none", "unpruned")}`;
    const target = own || spec({ name: "test", automaton, properties: [] });
    const sizes = (await costs(target, { family: "graphs", maxNodes: 5 })).sizes.slice(1);
    expect({
      iterations: sizes.map(({ rounds }) => rounds.max),
      max: sizes.map(({ messages }) => messages.max),
      total: sizes.map(({ messages }) => messages.total),
    }).toEqual(figures);
    if (own) expect(costsOnThePage(own).slice(0, 4)).toEqual(sizes.map(figuresOf));
  });

  // A check stops at a claim's first witness, so this walks each graph's runs itself.
  test("the graphs that break each claim", () => {
    const found = {};
    for (const n of [2, 3, 4, 5]) {
      for (const network of graphsOf(n)) {
        const steps = stepsOf(automaton, network);
        for (const [name, { checks }] of DISPUTED) {
          const [{ when, predicate }] = checks;
          if (
            steps.every(([before, after]) => (when === "step" ? predicate(before, after) : predicate(after)))
          )
            continue;
          found[name] ??= [0, 0];
          found[name][n - 4]++;
        }
      }
    }
    expect(found).toEqual(breaks);
  });
});

// The whole sweeps take minutes, so only the worst graphs are run.
test.each([
  ["unpruned", 80, 66_625_578, 2, "1-2"],
  ["lazy", 142, 144_082_196, 10, "1-2"],
  ["eager", 104, 97_718_072, 4, "1-2 1-3 1-4 2-3"],
  ["repaired", 100, 97_318_076, 3, "1-2"],
])("the page has the costs of yoyo-%s on 7 nodes", async (pruning, max, total, iterations, missing) => {
  const name = `yoyo-${pruning}`;
  expect(costsOnThePage(name).at(-1)).toEqual([7, 1_866_256, max, total, iterations]);
  expect(PAGE.join(" ")).toContain(`without \`${missing}\``);
  const uids = [1, 2, 3, 4, 5, 6, 7];
  const complete = uids.flatMap((from) => uids.slice(from).map((to) => `${from}-${to}`));
  const dearest = complete.filter((link) => !missing.includes(link)).join(" ");
  expect((await costs(name, { graph: dearest })).sizes[0].messages.max).toBe(max);
  const [, longest] = PAGE.find((line) => new RegExp(`^- [\\w ]*${pruning}[\\w ]*: `).test(line)).split("`");
  expect((await costs(name, { graph: longest })).sizes[0].rounds.max).toBe(iterations);
});

const figuresOf = ({ nodes, instances, messages, rounds }) => [
  nodes,
  instances,
  messages.max,
  messages.total,
  rounds.max,
];

/** The table has a row for each size, and a column of three figures for each variant. */
function costsOnThePage(name) {
  const start = PAGE.findIndex((line) => line.startsWith("| Nodes "));
  const [header, , ...rows] = PAGE.slice(start, PAGE.indexOf("", start)).map((line) =>
    line.replace(/[, ]/g, "").split("|"),
  );
  const column = header.indexOf(name.replace("yoyo-", ""));
  return rows.map((row) => [row[1], row[2], ...row[column].split(";")].map(Number));
}

function* graphsOf(n) {
  for (const { links, candidates } of FAMILIES.graphs.groups(n)) {
    for (let rank = 0; rank < candidates; rank++) {
      const network = FAMILIES.graphs.candidate(n, links, rank);
      if (network) yield network;
    }
  }
}

function stepsOf({ handlers: { start, next } }, network) {
  const from = (state) =>
    [...next(state, network)].flatMap(([, after]) => [
      [
        { state, network },
        { state: after, network },
      ],
      ...from(after),
    ]);
  return start(network).flatMap(from);
}

test.each([
  [3, [2, 1], "1-3 2-3"],
  [5, [3, 2, 1], "1-4 2-5 3-4 3-5"],
  [8, [5, 3, 2, 1], "1-6 2-7 3-8 4-6 4-8 5-7 5-8"],
  [13, [8, 5, 3, 2, 1], "1-9 2-10 3-11 4-12 5-13 6-9 6-12 7-10 7-13 8-11 8-12 8-13"],
  [
    21,
    [13, 8, 5, 3, 2, 1],
    "1-14 2-15 3-16 4-17 5-18 6-19 7-20 8-21 9-14 9-19 10-15 10-20 11-16 11-21 12-17 12-19 12-21 13-18 13-20 13-21",
  ],
  [
    34,
    [21, 13, 8, 5, 3, 2, 1],
    "1-22 2-23 3-24 4-25 5-26 6-27 7-28 8-29 9-30 10-31 11-32 12-33 13-34 14-22 14-30 15-23 15-31 16-24 16-32 17-25 17-33 18-26 18-34 19-27 19-30 19-33 20-28 20-31 20-34 21-29 21-32 21-33 21-34",
  ],
])("the Fibonacci tree of %i nodes has sources %j", async (n, counts, edges) => {
  expect(fibonacciTree(n).split(" ").sort()).toEqual(edges.split(" ").sort());
  const [, last] = stepsOf(yoyoMachine("none"), parseGraph(edges)).at(-1);
  expect(last.state.counts).toEqual(counts);
  expect((await costs("yoyo-fibonacci", { nodes: n })).sizes[0].rounds.max).toBe(counts.length - 1);
});

test("Yo-Yo by messages follows the repaired machine where the eager one differs", async () => {
  expect((await check("yoyo-roles", { graph: "1-5 2-4 2-5 3-4 4-5" })).verdict).toBe("holds");
});

test.each(["yoyo", "yoyo-roles"])("%s copes with the loops and double links of small rings", async (name) => {
  expect((await check(name, { family: "rings", maxNodes: 3 })).verdict).toBe("holds");
});

test("random runs of a machine stop at 10 nodes by default", async () => {
  expect(await fuzz("yoyo-repaired", { seed: 1, runs: 5 })).toMatchObject({
    verdict: "sampled",
    scope: "graphs of 1 to 10 nodes",
  });
});
