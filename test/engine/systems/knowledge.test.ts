import {
  atEnd,
  digraphs,
  everyNode,
  everyNodeAtEnd,
  graphs,
  invariant,
  reachable,
  rings,
  trees,
} from "ringleader";
import { describe, expect, test } from "vitest";
import { anything, checked, inEvents, inRounds, saying, verdicts } from "../../support/specs.ts";

const knowing = (read) => inRounds({ start: read });
const instances = ({ sizes }) => sizes.map((size) => size.instances);

describe.each(["n", "diam", "isRoot", "weights", "input"])("%s, where it is not granted", (grant) => {
  test.each([
    ["read", knowing((node) => [node[grant]])],
    ["destructured", knowing(({ [grant]: value = 0 }) => [value])],
    ["read in output", inEvents({ output: (_, node) => [node[grant]] })],
    [
      "read inside try",
      knowing((node) => {
        try {
          return [node[grant]];
        } catch {
          return [];
        }
      }),
    ],
  ])("is an error when %s", async (_, automaton) => {
    const others = { knows: grant === "n" ? ["diam"] : ["n"] };
    expect(await checked(automaton, [anything], others)).toMatchObject(
      saying("error", `node.${grant} is read, but the spec does not grant it`),
    );
  });
});

test("a node learns its degrees, n and diam", async () => {
  const automaton = knowing(({ uid, inDegree, outDegree, n, diam }) => [uid, inDegree, outDegree, n, diam]);
  const right = invariant("right", ({ states }) => states.join(" ") === "1,1,2,3,2 2,1,1,3,2 3,2,1,3,2");
  const result = await checked(automaton, [right], { knows: ["n", "diam"] }, { graph: "1>2 1>3 2>3 3>1" });
  expect(result.verdict).toBe("holds");
});

test("the same node is told each network's own n and diam", async () => {
  const right = everyNode(
    "right",
    ({ state, network }) => state.n === network.n && state.diam === network.diam,
  );
  const result = await checked(
    knowing(({ n, diam }) => ({ n, diam })),
    [right],
    { knows: ["n", "diam"], scope: graphs({ maxNodes: 4 }) },
  );
  expect(result.verdict).toBe("holds");
});

test("each node in turn is the only root", async () => {
  const properties = [
    everyNode("one root", ({ state, index, network }) => state.isRoot === (index === network.root)),
    reachable("the last", ({ states }) => states[2]?.isRoot === true),
  ];
  const result = await checked(
    knowing(({ isRoot }) => ({ isRoot })),
    properties,
    { knows: ["isRoot"], scope: trees({ maxNodes: 3 }) },
  );
  expect([result.verdict, instances(result)]).toEqual(["holds", [1, 2, 3 * 3]]);
});

test("each node is given each input", async () => {
  const properties = [
    everyNode("its own", ({ state, index, network }) => state.input === network.inputs[index]),
    reachable(
      "mixed",
      ({ states }) => states[0].input === 0 && states.length > 1 && states[1].input === undefined,
    ),
  ];
  const result = await checked(
    knowing(({ input }) => ({ input })),
    properties,
    { knows: ["input"], inputs: [0, "a", undefined] },
  );
  expect([result.verdict, instances(result)]).toEqual(["holds", [3, 9]]);
});

/** Each node sends its uid and the out-port on every port, and keeps its first inbox. */
const greeter = (more = () => ({})) =>
  inRounds({
    start: (node) => ({ inbox: null, ...more(node) }),
    msgs: ({ inbox }, port, { uid }) => (inbox ? null : { uid, port }),
    trans(state, inbox) {
      state.inbox ??= inbox;
    },
  });

test.each([
  ["graphs", graphs, [1, 2, 3 * 4 + 8]],
  // Of 3 nodes: 2, 9, 6 and 1 digraphs with 3 to 6 arcs.
  ["digraphs", digraphs, [1, 4, 2 * 8 + 9 * 16 + 6 * 32 + 64]],
])("weights on %s are by in-port, however ports are numbered", async (_, family, counts) => {
  const byInPort = everyNodeAtEnd("by in-port", ({ state: { inbox, weights }, network }) =>
    inbox.every(
      ({ uid, port }, inPort) => weights[inPort] === network.weight(network.uids.indexOf(uid), port),
    ),
  );
  const fields = { knows: ["weights"], weights: [3, 7], scope: family({ maxNodes: 3 }) };
  const result = await checked(
    greeter(({ weights }) => ({ weights })),
    [byInPort],
    fields,
  );
  expect([result.verdict, instances(result)]).toEqual(["holds", counts]);
});

describe("ports", () => {
  test("on a graph, in-port p and out-port p are one link, however they are numbered", async () => {
    const same = everyNodeAtEnd("same", ({ index, state, network }) =>
      state.inbox.every(({ uid }, port) => uid === network.uids[network.neighbour(index, port)]),
    );
    expect(verdicts(await checked(greeter(), [same], { scope: graphs({ maxNodes: 4 }) }))).toEqual(["holds"]);
  });

  test("on a two-way ring, of one or two nodes too, 0 faces the previous node and 1 the next", async () => {
    const facing = everyNodeAtEnd(
      "facing",
      ({
        index,
        state: {
          inbox: [back, ahead],
        },
        network: { n, uids },
      }) =>
        back.uid === uids[(index + n - 1) % n] &&
        back.port === 1 &&
        ahead.uid === uids[(index + 1) % n] &&
        ahead.port === 0,
    );
    expect(
      verdicts(await checked(greeter(), [facing], { scope: rings({ maxNodes: 4, twoWay: true }) })),
    ).toEqual(["holds"]);
  });

  test("a one-way ring has port 0 alone, and a ring of one sends to itself", async () => {
    const previous = everyNodeAtEnd(
      "previous",
      ({ index, state: { inbox }, network: { uids } }) =>
        inbox.length === 1 && inbox[0].uid === uids.at(index - 1),
    );
    expect(verdicts(await checked(greeter(), [previous], { scope: rings({ maxNodes: 4 }) }))).toEqual([
      "holds",
    ]);
  });

  test("on a given graph they follow the neighbours' uids, as numbers", async () => {
    const ascending = atEnd(
      "ascending",
      ({ states, network }) =>
        states[network.uids.indexOf(5)].inbox.map(({ uid }) => uid).join() === "0,9,10",
    );
    expect(verdicts(await checked(greeter(), [ascending], {}, { graph: "5-10 5-0 9-5" }))).toEqual(["holds"]);
  });
});
