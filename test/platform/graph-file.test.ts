import { join } from "node:path";
import { atEnd, check, digraphs, fuzz, graphs, rings, run, spec, trees } from "ringleader";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { inRounds, saying } from "../support/specs.ts";

const size = { maxNodes: 1 };
const [GRAPHS, DIGRAPHS, TREES, RINGS] = [graphs, digraphs, trees, rings].map((family) => ({
  scope: family(size),
}));
const TWO_WAY = { scope: rings({ ...size, twoWay: true }) };
const WEIGHTED = { ...GRAPHS, knows: ["weights"] };

const fileOf = (text) => join(folderWith({ "net.txt": text }), "net.txt");
const idle = (fields) => spec({ name: "idle", automaton: inRounds(), properties: [], ...fields });
const read = (text, fields = GRAPHS, options = {}) =>
  check(idle(fields), { graph: fileOf(text), ...options });
const refusal = (message) => saying("error", new RegExp(`net\\.txt: ${message.source}`));

test.each([
  "1 2\n2 10\n",
  "  1   2\n\n2\t10",
  "1,2\r2,10\r",
  "1 2;\n2, 10;\n",
  '\uFEFF"from";"to"\r\n"1";"2"\r\n;\r\n"2";"10"\r\n',
  "sep=;\nNetwork 1\nleft;right\n1;2\n2;10\n",
  "Lab network\nsource target\n1 2\n2 10\n",
  "Links from here to there\n1 2\n2 10\n",
  "# a\n% b\n// c\n1\t2 # d\n2\t10 // e\n",
  ",,\n,1,2,\n,2,10,\n",
  ",source,target\n0,1.0,2.0\n1,2.0,10.0\n",
  "#,From,To\n1,1,2\n2,2,10\n",
  'name,to,from,note\nx,2,1,"a, b\nc"\ny,10,2,\n',
  "1 2 {}\n2 10 {'colour': 'red', 'seen': 3}\n",
  "3\n1.000e+00 2.000e+00\n2.000e+00 1.000e+01\n",
  "1 2 5\n2 1 5\n2 10 7\n",
  "My network\n2024-01-05\n1-2\n2 -- 10\n",
  "1-2, 2-10",
  "graph { 1 -- 2 -- 10 }",
  '\uFEFF/* a */\r\nstrict graph "G 1"\r\n{\r\n node [shape=box]; "1" [label=a]; subgraph s { 2:n -- {1 10} } }',
  "graph { 1 -- 2 -- 10; 1 -- 10 [style=invis] }",
  "digraph { edge [dir=both]; 1 -> 2 -> 10 }",
])("%j is a path", async (text) => {
  expect(await read(text)).toMatchObject({ verdict: "holds", scope: "graph 1-2 2-10" });
});

test.each([
  ["# none\n", /the network has no nodes/],
  ["1 2\n\n3 4\n", /line 3: the graph is not connected: node 1 cannot reach node 3/],
  ["1,2\r\n2,2\r\n", /line 2: the graph links node 2 to itself/],
  ["1,2\n2,x\n", /line 2: "x" is not a uid/],
  ["1,2\n2,-3\n", /line 2: "-3" is not a uid/],
  ["1.5,2\n2,3\n", /line 1: "1.5" is not a uid/],
  ["x,1\n1,2\n", /line 1: "x 1" is not a link.*title/],
  [",2\n2,3\n", /line 1: "2" is not a link/],
  ["1,2\n#N/A,3\n", /line 2: "N\/A" is not a uid/],
  ["x,y\ny,z\n1,2\n", /line 2: "y z" is not a link/],
  ["x-1\n1-2\n", /line 1: "x-1" is not a link/],
  ["1-2\n2-\n3-4\n", /line 2: "2-" is not a link/],
  ["1-2\n2-3 4\n", /line 2: 4 is not a link/],
  ["from,to\n1,2\n2,\n", /line 3: a link needs a uid at both ends/],
  ["from,to\n1,2,3\n", /line 2: it has more cells than the header/],
  ["3 2\n1 2\n1 3\n", /line 1: this could be the link 3-2, or the numbers of nodes and links/],
  ["1 2 3\n2 4\n", /line 2: it has 2 cells, but line 1 has 3/],
  ["1 2 4\n2 1 3\n3 2 4\n4 1 3\n", /line 1: .*a node and its two neighbours/],
  ["k,p,q\n1,2,3\n", /line 1: it is unclear which columns/],
  ['1,2\n"2,3\n3,4\n', /line 2: a quotation mark/],
  [Buffer.from("1 2\n", "utf16le"), /this is not UTF-8 text/],
  ["graph {\n1 -- 2\n3\n}", /line 3: the graph is not connected/],
  ["graph {\n1 -- 2\n2 -- b\n}", /line 3: "b" is not a uid/],
  ["graph {\n1 -- ]\n}", /line 2: this cannot be read as DOT: unexpected "]"/],
])("%j is refused", async (text, message) => {
  expect(await read(text)).toMatchObject(refusal(message));
});

describe("families", () => {
  test.each([
    ["3 1\n1 2\n2 3\n", RINGS, undefined, "ring 3,1,2"],
    ["digraph { 1 -> 3; 2 -> 1; 2 -> 3 [dir=back] }", RINGS, undefined, "ring 1,3,2"],
    ["1-2", RINGS, undefined, "ring 1,2"],
    ["7", RINGS, undefined, "ring 7"],
    ["1 2\n1 4\n2 3\n3 4\n", TWO_WAY, undefined, "two-way ring 1,2,3,4"],
    ["1-2-3-1", GRAPHS, undefined, "graph 1-2 1-3 2-3"],
    ["1-2-3-1", GRAPHS, "rings", "two-way ring 1,2,3"],
    ["1-2-3", RINGS, "graphs", "graph 1-2 2-3"],
    ["1>2 2>1", TREES, undefined, "graph 1-2"],
    ["1 2\n2 3\n3 1\n", DIGRAPHS, "digraphs", "graph 1>2 2>3 3>1"],
    ["1 2\n2 3\n3 1\n", DIGRAPHS, "graphs", "graph 1-2 1-3 2-3"],
    ["1 2\n2 1\n", DIGRAPHS, undefined, "graph 1>2 2>1"],
    ["Source,Target,Type\n1,2,Undirected\n", DIGRAPHS, undefined, "graph 1-2"],
  ])("%j for %j, with the family %s, is %s", async (text, fields, family, scope) => {
    expect(await read(text, fields, { family })).toMatchObject({ verdict: "holds", scope });
  });

  test.each([
    ["1 2\n2 3\n", RINGS, /line 1: node 1 has 1 neighbour, so this is not a ring.*--family graphs/],
    ["1 2\n2 3\n3 1\n3 4\n", TWO_WAY, /line 4: node 3 has 3 neighbours/],
    ["1 2\n2 3\n1 3\n", RINGS, /line 3: 1-3 runs against 1-2/],
    ["1-2\n2>3\n3>1\n", GRAPHS, /line 2: the arc 2>3 has no arc back.*--family digraphs/],
    ["1 2\n2 3\n3 1\n3 4\n", TREES, /line 3: the link 3-1 closes a cycle/],
    ["1 2\n2 3\n3 1\n", DIGRAPHS, /line 1: this could be the edge 1-2 or the arc 1>2/],
    ["1>2\n2>1\n2>3\n", DIGRAPHS, /line 3: the graph is not strongly connected: node 3 cannot reach node 1/],
  ])("%j does not fit %j", async (text, fields, message) => {
    expect(await read(text, fields)).toMatchObject(refusal(message));
  });

  test.each([
    ["1-2 2-3 3-1", TREES, { verdict: "holds", scope: "graph 1-2 1-3 2-3" }],
    ["1-2 2-3", DIGRAPHS, { verdict: "holds", scope: "graph 1-2 2-3" }],
    ["1>3 3>2 2>1", RINGS, { verdict: "holds", scope: "ring 1,3,2" }],
    ["1-2 2-3", RINGS, saying("error", /^node 1 has 1 neighbour/)],
  ])("the links %j on the command line, for %j", async (graph, fields, expected) => {
    expect(await check(idle(fields), { graph })).toMatchObject(expected);
  });

  test("a ring has a ring's ports: 0 to the previous node, and 1 to the next", async () => {
    const ports = atEnd("ports", ({ network: { uids, neighbours } }) => {
      const around = uids.map((uid, node) => `${uid}:${neighbours(node).map((other) => uids[other])}`);
      return around.toSorted().join(" ") === "1:3,2 2:1,3 3:2,1";
    });
    expect((await read("1-2 2-3 3-1", { ...TWO_WAY, properties: [ports] })).verdict).toBe("holds");
  });
});

describe("weights", () => {
  test.each([
    "2 3 0.5\n1 2 7\n",
    "from;to;Cost (km)\n2;3;0,5\n1;2;7\n",
    "weight,u,v\n5e-1,3,2\n7,2,1\n",
    "2-3 0.5\n1-2 7\n",
    "2 3 {'weight': 0.5}\n1 2 {'weight': 7}\n",
    "graph { edge [weight=7]; { edge [weight=0.5]; 2 -- 3 } 1 -- 2 }",
  ])("in %j make one instance", async (text) => {
    const scope = "graph 1-2 2-3, weights 7,0.5";
    expect(await read(text, WEIGHTED)).toMatchObject({ scope, sizes: [{ instances: 1 }] });
  });

  test.each([check, fuzz, run])("reach the nodes under %o", async (command) => {
    const automaton = inRounds({ start: ({ weights }) => weights });
    const given = atEnd("given", ({ states }) => states.join(" ") === "9 7 8");
    const ring = idle({ ...RINGS, knows: ["weights"], automaton, properties: [given] });
    const { verdict } = await command(ring, { graph: fileOf("1 2 7\n2 3 8\n3 1 9\n") });
    expect(verdict).toBe(command === check ? "holds" : "sampled");
  });

  test("come from the spec where the file has none", async () => {
    expect((await read("1 2\n2 3\n", WEIGHTED)).sizes).toMatchObject([{ instances: 4 }]);
  });

  test.each([
    ["1,2,5\n2,3,far\n", /line 2: the weight "far" is not a number/],
    ["from,to,weight\n1,2,5\n2,3,\n", /line 3: 2-3 has no weight/],
    ["1 2 5\n2 3 1\n2 1 6\n", /line 3: 2-1 has the weight 6 here, and 5 earlier/],
    ["1;2;1.500\n2;3;1\n", /line 1: the weight 1.500 could be 1500 or 1.5/],
    ["from,to,km\n1,2,5\n2,3,6\n", /line 2: the column "km" may hold weights/],
    ["graph { 1 -- 2 -- 3 [label=4] }", /line 1: the label 4 may be a weight/],
  ])("in %j are refused, but only by a spec that knows them", async (text, message) => {
    expect(await read(text, WEIGHTED)).toMatchObject(refusal(message));
    expect(await read(text)).toMatchObject({ verdict: "holds", scope: "graph 1-2 2-3" });
  });
});

const path = (nodes) => Array.from({ length: nodes - 1 }, (_, i) => `${i} ${i + 1}\n`).join("");

test.each([
  ["5,001 nodes", () => path(5001), /5,000 nodes/],
  ["300,000 lines", () => "1 2\n".repeat(300_000), /200,000 links/],
  ["300,000 edges in DOT", () => `graph {${"1--2\n".repeat(300_000)}}`, /200,000 links/],
  ["11 MB", () => "#".repeat(11e6), /over 10 MB/],
])("a file of %s is too large", async (_, text, message) => {
  expect(await read(text())).toMatchObject(saying("error", message));
});
