import { readdirSync } from "node:fs";
import { allOf, atEnd, equal, invariant, machine, replay, run, spec, step, synchronous } from "ringleader";
import { expect, test, vi } from "vitest";
import { conclusion } from "../../src/report/story-text.ts";
import { folderWith, ROOT, ringleader } from "../support/cli.ts";
import { failureOf } from "../support/stories.ts";

/** Each row has the nodes' outputs after one more round. Each node sends its output's `mail`, if it has any. */
function scripted(rows, property, more = {}) {
  const automaton = synchronous({
    start: () => 0,
    msgs: (round, _, { uid }) => rows[round][uid - 1]?.mail ?? null,
    trans: (round) => Math.min(round + 1, rows.length - 1),
    output: (round, { uid }) => rows[round][uid - 1],
  });
  const ring = rows[0].map((_, node) => node + 1).join();
  return [{ automaton, properties: [property], ...more }, { ring }] as const;
}

async function said(rows, property, more?) {
  const story = await failureOf(...scripted(rows, property, more));
  return conclusion(story, story.failure).replace(/^.*?(?=nodes? \d|"p")/, "");
}

const holds = (predicate) => invariant("p", ({ outputs }) => predicate(outputs));
const agree = (outputs) => new Set(outputs.filter((value) => value !== null)).size <= 1;
const oneLeader = (outputs) =>
  agree(outputs.map(({ leads, term }, node) => (leads && term === 2 ? node : null)));
const [F, L] = [false, true].map((leads) => (term) => ({ leads, term, other: term }));
const sum = (numbers) => numbers.reduce((a, b) => a + b);
const _ = null;

// biome-ignore format: Each case reads best as one row.
test.each([
  ["two leaders of five, and not an older one", [[F(0), F(0), F(0), F(0), F(0)], [L(1), F(1), F(1), F(1), F(1)], [L(1), L(2), F(2), F(2), F(1)], [L(1), L(2), F(2), L(2), F(2)]], oneLeader,
    'nodes 2 and 4 break "p": output.leads = true and output.term = 2 at nodes 2 and 4'],
  ["fields in the order in which they were written", [[{ zone: 0, area: 0 }], [{ zone: 1, area: 1 }]], ([{ area, zone }]) => area + zone < 2,
    'node 1 breaks "p": output.zone = 1 and output.area = 1 at node 1'],
  ["all that become leaders in one round", [[F(0), F(0), F(0), F(0), F(0)], [L(2), L(2), F(2), L(2), L(2)]], oneLeader,
    'nodes 1, 2, 4 and 5 break "p": output.leads = true and output.term = 2 at nodes 1, 2, 4 and 5'],
  ["both sides of a disagreement", [[_, _, _, _], [7, 7, _, _], [7, 7, _, 8]], agree,
    'nodes 1, 2 and 4 break "p": output = 7 at nodes 1 and 2, output = 8 at node 4'],
  ["the odd one out, where all change", [[0, 0, 0, 0], [1, 1, 2, 1]], agree, 'node 3 breaks "p": output = 2 at node 3'],
  ["the extremes", [[0, 0, 0], [1, 1, 1], [1, 2, 3]], (all) => Math.max(...all) - Math.min(...all) <= 1,
    'nodes 1 and 3 break "p": output = 1 at node 1, output = 3 at node 3'],
  ["two tokens at the start", [[true, false, true]], (all) => all.filter(Boolean).length === 1,
    'nodes 1 and 3 break "p": output = true at nodes 1 and 3'],
  ["nobody, where all start wrong", [[true, true, true]], (all) => all.filter(Boolean).length === 1, '"p" is false'],
  ["all, where any could have the token", [[1, 0, 0], [0, 1, 0], [0, 0, 0]], (all) => all.includes(1),
    'nodes 1, 2 and 3 break "p": output = 0 at nodes 1, 2 and 3'],
  ["every term of a sum", [[10, 10, 10], [5, 15, 10], [5, 13, 19]], (all) => sum(all) === 30,
    'nodes 1, 2 and 3 break "p": output = 5 at node 1, output = 13 at node 2, output = 19 at node 3'],
  // With node 2 put back, node 1's vote would be wrong too.
  ["no node that is wrong only in a mixed state", [[_, _, _, _], [_, 2, _, _], [2, 2, 4, _]],
    (all) => all.every((vote) => vote === null || all[vote - 1] === vote),
    'nodes 3 and 4 break "p": output = 4 at node 3, output = null at node 4'],
  ["nobody, where every other state throws", [[0, 0], [1, 1]], ([a, b]) => (a === b ? a === 0 : a.b.c), '"p" is false'],
  ["what a predicate sorts, copies and compares", [[[0], [1], [2]], [[3], [1], [3]]],
    (all) => !structuredClone(all.sort()).some((each, at) => equal(each, all[at + 1])),
    'nodes 1 and 3 break "p": output[0] = 3 at nodes 1 and 3'],
])("an invariant marks %s", async (_name, rows, predicate, expected) => {
  expect(await said(rows, holds(predicate))).toBe(expected);
});

test("checks of ends, of steps and in an allOf mark their nodes too", async () => {
  const rows = [
    [0, 0, 0],
    [1, 2, 0],
    [1, 1, 0],
  ];
  const grows = (before, after) => after.outputs.every((value, node) => value >= before.outputs[node]);
  const ends = (predicate) => atEnd("p", ({ outputs }) => predicate(outputs));
  expect(await said(rows, step("p", grows))).toBe('node 2 breaks "p": output = 1 at node 2');
  expect(
    await said(
      rows,
      ends((all) => all.every(Boolean)),
    ),
  ).toBe('node 3 breaks "p": output = 0 at node 3');
  expect(
    await said(
      rows,
      ends((all) => all.includes(9)),
    ),
  ).toBe('"p" is false');
  const parts = [
    holds(() => true),
    invariant("q", ({ states, nodes }) => states[0] < 1 || nodes[1].output < 2),
  ];
  expect(await said(rows, allOf("p", parts))).toBe(
    'nodes 1 and 2 break "p" (part "q"): state = 1 at node 1, output = 2 at node 2',
  );
});

test("messages, crashes and the history are values too", async () => {
  const rows = [
    [0, 0, 0],
    [0, { mail: "x" }, 0],
  ];
  const quiet = invariant("p", ({ channels }) => channels.every(({ messages }) => messages.length === 0));
  expect(await said(rows, quiet)).toBe('"p" is false: messages = ["x"] from node 2 to node 3');
  const busy = [rows[0], [{ mail: "x" }, { mail: "x" }, 0]];
  expect(await said(busy, quiet)).toBe(
    '"p" is false: messages = ["x"] from node 1 to node 2 and from node 2 to node 3',
  );
  const lives = invariant("p", ({ crashed }) => !crashed[2]);
  expect(await said(rows, lives, { environment: { crashes: 1 } })).toBe(
    'node 3 breaks "p": crashed = true at node 3',
  );
  const living = invariant("p", ({ outputs, crashed }) => agree(outputs.filter((_, node) => !crashed[node])));
  expect(
    await said(
      [
        [0, 0, 0],
        [1, 2, 1],
      ],
      living,
      { environment: { crashes: 1 } },
    ),
  ).toBe('node 2 breaks "p": output = 2 at node 2');
  const history = {
    start: { steps: 0, other: 0 },
    record: ({ steps }) => ({ steps: steps + 1, other: steps }),
  };
  const brief = invariant("p", (view) => view.history.steps < 3);
  expect(await said(rows, brief, { history })).toBe('"p" is false: history.steps = 3');
});

test("a machine's fields are named, with the processes that set them", async () => {
  const automaton = machine({
    start: () => [{ inside: [false, false, false], turns: 0 }],
    actions: {
      enter: {
        each: [0, 2],
        run(state, process) {
          state.inside[process] = true;
          state.turns++;
        },
      },
    },
  });
  const properties = [invariant("p", ({ state }) => state.inside.filter(Boolean).length < 2)];
  const story = await failureOf({ automaton, properties });
  expect(conclusion(story, story.failure)).toBe(
    'Now "p" is false: inside[0] = true (last changed by process 0), inside[2] = true (last changed by process 2)',
  );
});

test("calls on made-up states leave no log and no entry in a cache", async () => {
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  const cache = new Map();
  const predicate = (all) => {
    console.log(all.join());
    if (!cache.has(all.join())) cache.set(all.join(), sum(all) < 2);
    return cache.get(all.join());
  };
  const rows = [
    [0, 0],
    [1, 1],
  ];
  expect(await said(rows, holds(predicate))).toBe('nodes 1 and 2 break "p": output = 1 at nodes 1 and 2');
  expect([...cache.keys()]).toEqual(["0,0", "1,1"]);
  expect([...new Set(log.mock.calls.flat())]).toEqual(["0,0", "1,1"]);
  log.mockRestore();
});

test("a predicate that would change a variable only on a made-up state keeps its verdict", async () => {
  let count = 0;
  const seen = [];
  for (const note of [() => ++count, () => seen.push(1)]) {
    const predicate = ([a, b]) => (a === b ? a === 0 : note() > 0);
    expect(
      await said(
        [
          [0, 0],
          [1, 1],
        ],
        holds(predicate),
      ),
    ).toBe('"p" is false');
  }
  expect([count, seen]).toEqual([0, []]);
});

test("a predicate that would loop for ever on a made-up state is given up on that state alone", async () => {
  const source = `import { invariant, spec, synchronous } from "ringleader";
    const parents = [[-1, -1, -1], [-1, 0, 1]];
    function depth(all, node) {
      let steps = 0;
      for (let at = node; all[at] >= 0; at = all[at]) steps++;
      return steps;
    }
    export default spec({
      name: "tree",
      automaton: synchronous({ start: () => 0, msgs: () => null, trans: () => 1, output: (round, { uid }) => parents[round][uid - 1] }),
      properties: [invariant("shallow", ({ outputs }) => outputs.every((_, node) => depth(outputs, node) < 2))],
    });`;
  const { stdout } = await ringleader(["check", "s.ts", "--ring", "1,2,3"], folderWith({ "s.ts": source }));
  expect(stdout).toContain('nodes 2 and 3 break "shallow": output = 0 at node 2, output = 1 at node 3');
});

test("two leaders are found among 1,000 nodes", async () => {
  const row = (nodeAt) => Array.from({ length: 1000 }, (_, node) => nodeAt(node));
  const [definition, options] = scripted(
    [row(() => F(0)), row((node) => (node === 17 || node === 900 ? L(2) : F(2)))],
    holds(oneLeader),
  );
  const { story } = await run(spec({ name: "large", ...definition }), options);
  expect(story.failure.nodes).toEqual([17, 900]);
});

test.each([
  ["raft-stale-vote", [0, 1], ["leader", 2, "leader", 2]],
  ["paxos-last-promise", [3, 4], [4, 5]],
])("a replay of %s marks just the two nodes", async (name, nodes, values) => {
  const file = readdirSync(`${ROOT}/counterexamples`).find((each) => each.startsWith(name));
  const result = await replay(`${ROOT}/counterexamples/${file}`);
  expect([result.status, result.differsAt]).toEqual(["fails", undefined]);
  expect([result.story.failure.nodes, result.values.map(({ value }) => value)]).toEqual([nodes, values]);
});
