import { readFileSync } from "node:fs";
import {
  cluster,
  digraphs,
  everyNode,
  fuzz,
  graphs,
  invariant,
  machine,
  minimize,
  replay,
  rings,
  spec,
  terminates,
  trees,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { MUTANTS } from "../mutants/index.js";
import { publicFace } from "../naive/networks.ts";
import { enterFolder, foundIn } from "../support/saved.ts";
import { inFull } from "../support/size.ts";
import { inEvents, inRounds } from "../support/specs.ts";

const specOf = (automaton, properties, scope, fields = {}) =>
  spec({ name: "test", automaton, properties, scope, ...fields });

const shrunk = async (target, options = {}) =>
  foundIn(await fuzz(target, { seed: 1, nodes: 20, ...options }));

const BOTH_WAYS = [{ exhaustive: true }, { exhaustive: false }];

test.each([
  ...inFull("lcr/forwards-everything"),
  "lcr/compares-as-text",
  "async-flood/relays-once",
  ...inFull("floodmax/one-round-short"),
  "floodmax/last-port-only",
  ...inFull("yoyo/sources-claim-early"),
  "floodset/decides-at-once",
  "ricart-agrawala/no-ticket",
])("%s shrinks from 20 nodes to its smallest failure", async (name) => {
  const mutant = MUTANTS.find(({ file }) => file.replaceAll("\\", "/").endsWith(`/${name}.ts`));
  const [property] = mutant.properties;
  const { default: original } = await import(`../../specs/${mutant.spec}/spec.ts`);
  const broken = { ...original, automaton: (await import(mutant.file)).default };
  for (const seed of [1, ...inFull(2)]) {
    const options = { seed, properties: [property] };
    expect(await shrunk(broken, options)).toMatchObject({
      property,
      nodes: mutant.nodes,
      minimality: "smallest",
      shrunkFrom: { nodes: 20 },
    });
    const byCuts = await shrunk(broken, { ...options, exhaustive: false });
    expect(byCuts).toMatchObject({ property, minimality: "local", shortest: false });
    expect(byCuts.nodes).toBeLessThanOrEqual(mutant.nodes + 2);
  }
});

describe.each(BOTH_WAYS)("with %j", (how) => {
  const knowsN = { knows: ["n"] };

  test("of two broken properties, the one that was found is kept", async () => {
    const properties = [
      everyNode("not small", ({ output }) => output >= 5),
      everyNode("not large", ({ output }) => output < 5),
    ];
    const target = specOf(inRounds({ start: ({ n }) => n }), properties, rings({ maxNodes: 2 }), knowsN);
    expect(await shrunk(target, how)).toMatchObject({ property: "not large", nodes: 5 });
  });

  test("of two exceptions with one message, from one helper, the one that was found is kept", async () => {
    const demand = (truth) => {
      if (!truth) throw new Error("no");
    };
    const wake = (_, { n }) => {
      demand(n < 4);
      demand(n >= 4);
    };
    const target = specOf(inEvents({ wake }), [terminates()], rings({ maxNodes: 2 }), knowsN);
    expect(await shrunk(target, how)).toMatchObject({ property: "no handler throws", nodes: 4, steps: 1 });
  });

  test("an exception is kept though another node's first choice would throw in the same round", async () => {
    const trans = (_, __, { uid, choose }) => {
      if (uid === 2) throw new RangeError("second");
      if (choose([true, false])) throw new TypeError("first");
    };
    const target = specOf(inRounds({ trans }), [terminates()], rings({ minNodes: 2, maxNodes: 2 }));
    const details = async (options) => {
      const found = [];
      for (const seed of [1, 2, 3, 4, 5, 6])
        found.push(foundIn(await fuzz(target, { seed, ring: "1,2", ...options })));
      return found.map(({ story }) => story.failure.detail);
    };
    const asFound = await details({ minimize: false });
    expect(asFound).toContain("trans threw RangeError: second");
    expect(await details(how)).toEqual(asFound);
  });

  test("an exception whose message names a uid is still the same one", async () => {
    const wake = (_, { uid }) => {
      throw new Error(`node ${uid}`);
    };
    const { story } = await shrunk(specOf(inEvents({ wake }), [terminates()], rings({ maxNodes: 2 })), how);
    expect(story.failure.detail).toBe("wake threw Error: node 1");
  });

  test("a loop stays a loop, down to the spec's own smallest size", async () => {
    const automaton = inEvents({
      wake: (_, { isRoot, send }) => (isRoot ? send(0, "token") : undefined),
      receive: (_, token, __, { send }) => send(0, token),
    });
    const target = specOf(automaton, [terminates()], rings({ minNodes: 3, maxNodes: 3 }), {
      knows: ["isRoot"],
    });
    const { nodes, story } = await shrunk(target, how);
    expect([nodes, story.failure.at, story.steps.length - 1 - story.loopsTo]).toEqual([3, "loop", 3]);
  });

  test("choices fall to the first that still fails", async () => {
    const automaton = inEvents({ start: () => 0, wake: (_, { choose }) => choose([0, 1, 2, 3, 4, 5]) });
    const target = specOf(automaton, [everyNode("low", ({ output }) => output < 2)], graphs({ maxNodes: 2 }));
    const { story } = await shrunk(target, how);
    expect(story.steps.slice(1)).toMatchObject([{ event: "wake", actions: [{ chose: ["2"] }] }]);
  });

  test("a machine loses its idle steps and its spare nodes", async () => {
    const automaton = machine({
      start: () => [{ up: 0, idle: 0 }],
      next: ({ up, idle }, { n }) => [
        ["idle", { up, idle: (idle + 1) % 5 }],
        ["up", { up: Math.min(n, up + 1), idle }],
      ],
    });
    const target = specOf(automaton, [invariant("low", ({ state }) => state.up < 3)], rings({ maxNodes: 2 }));
    const { nodes, story } = await shrunk(target, how);
    expect([nodes, ...story.steps.map(({ label }) => label)]).toEqual([3, "start", "up", "up", "up"]);
  });

  test("a tree stays a tree, though a triangle would fail with fewer nodes", async () => {
    const properties = [invariant("few links", ({ network }) => network.links < 3)];
    const asTree = { nodes: 4, links: 3 };
    expect(await shrunk(specOf(inRounds(), properties, trees({ maxNodes: 2 })), how)).toMatchObject(asTree);
    const onGraphs = specOf(inRounds(), properties, graphs({ maxNodes: 2 }));
    expect(await shrunk(onGraphs, { ...how, family: "trees" })).toMatchObject(asTree);
  });

  test.each([graphs, digraphs])("nodes are told the diameter of the network as it now is", async (scope) => {
    const properties = [everyNode("near", ({ output }) => output < 3)];
    const target = specOf(inRounds({ start: ({ diam }) => diam }), properties, scope({ maxNodes: 2 }), {
      knows: ["diam"],
    });
    const { nodes, story } = await shrunk(target, how);
    expect([nodes, publicFace(story.network).diam, story.steps[0].actions[0].state]).toEqual([4, 3, 3]);
    expect(story.network.directed).toBe(scope === digraphs);
  });

  test("uids, weights and inputs become the plainest that fail", async () => {
    const properties = [
      invariant("one b", ({ network }) => network.inputs.filter((it) => it === "b").length < 2),
    ];
    const scope = graphs({ minNodes: 3, maxNodes: 3, uids: { from: 5, to: 9 } });
    const fields = { knows: ["weights", "input"], weights: [4, 6], inputs: ["a", "b"] };
    const { network } = (await shrunk(specOf(inRounds(), properties, scope, fields), { ...how, nodes: 5 }))
      .story;
    expect([network.uids, network.inputs.toSorted()]).toEqual([
      [5, 6, 7],
      ["a", "b", "b"],
    ]);
    expect(network.channels.map(({ weight }) => weight)).toEqual([4, 4, 4, 4]);
  });
});

test("where a smaller network cannot be searched, the result is not called the smallest", async () => {
  const wake = (_, { outDegree }) => void (outDegree === 0 && Math.random());
  const properties = [invariant("alone", ({ network }) => network.n < 2)];
  // A lone node breaks a rule, so its network has no verdict.
  const found = await shrunk(specOf(inEvents({ wake }), properties, graphs({ maxNodes: 2 })));
  expect(found).toMatchObject({ nodes: 2, minimality: "local" });
});

test("a smaller failure that no cut leads to is found by the search", async () => {
  const properties = [invariant("size", ({ network }) => network.n !== 20 && network.n !== 2)];
  const target = specOf(inRounds(), properties, rings({ maxNodes: 2 }));
  expect(await shrunk(target, { exhaustive: false })).toMatchObject({ nodes: 20, minimality: "local" });
  expect(await shrunk(target)).toMatchObject({ nodes: 2, minimality: "smallest" });
});

test("cuts leave a cluster a cluster, with uids from 1 and every link", async () => {
  const properties = [everyNode("not seventh or later", ({ uid }) => uid < 7)];
  const { nodes, story } = await shrunk(specOf(inRounds(), properties, cluster(3)), { exhaustive: false });
  expect(nodes).toBe(7);
  expect([story.network.uids, story.network.channels.length]).toEqual([[1, 2, 3, 4, 5, 6, 7], 42]);
});

test("cuts stop at the size of the spec's cluster", async () => {
  const target = specOf(inRounds(), [invariant("never", () => false)], cluster(3));
  expect(await shrunk(target, { exhaustive: false })).toMatchObject({ nodes: 3 });
});

test("minimizing a file leaves it as it is, and saves one that replays", async () => {
  enterFolder();
  const { file } = await shrunk("rounds.ts", { minimize: false, out: "out" });
  const before = readFileSync(file, "utf8");
  const found = foundIn(await minimize(file, { out: "out" }));
  expect(found).toMatchObject({ nodes: 2, steps: 2, shrunkFrom: { nodes: 20 } });
  expect(readFileSync(file, "utf8")).toBe(before);
  expect((await replay(found.file)).status).toBe("fails");
});

test.each([1, 2, 3])(
  "with seed %i, a story follows a message and wakes each node when it is needed",
  async (seed) => {
    const automaton = inEvents({
      start: () => "waiting",
      wake: (_, { uid, send }) => (uid === 1 ? send(0, "token") : undefined),
      receive: (_, token, __, { uid, send }) => (uid === 1 ? "back" : send(0, token)),
    });
    const target = specOf(automaton, [everyNode("away", ({ output }) => output !== "back")]);
    const { story } = foundIn(await fuzz(target, { seed, ring: "1,2,3,4", minimize: false }));
    expect(
      story.steps
        .slice(1)
        .map(({ event, actions }) => `${event} ${actions[0].node + 1}`)
        .join(", "),
    ).toBe("wake 1, wake 2, receive 2, wake 3, receive 3, wake 4, receive 4, receive 1");
  },
);
