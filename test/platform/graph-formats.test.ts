import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check, digraphs, fuzz, graphs, invariant, rings, spec } from "ringleader";
import { describe, expect, test } from "vitest";
import { folderWith, ringleader } from "../support/cli.ts";
import { inRounds, saying } from "../support/specs.ts";

const [GRAPHS, DIGRAPHS, RINGS] = [graphs, digraphs, rings].map((family) => ({
  scope: family({ maxNodes: 1 }),
}));
const WEIGHTED = { ...GRAPHS, knows: ["weights"] };

const fileOf = (text, name = "net.txt") => join(folderWith({ [name]: text }), name);
const idle = (fields) => spec({ name: "idle", automaton: inRounds(), properties: [], ...fields });
const read = (text, fields = GRAPHS, options = {}) =>
  check(idle(fields), { graph: fileOf(text), ...options });
const namesIn = ({ nodeNames = [] }) => nodeNames.map(({ uid, name }) => `${uid}=${name}`).join(" ");

const graphMl = (body, keys = "", direction = "undirected") =>
  `<?xml version="1.0"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">${keys}\n<graph edgedefault="${direction}">\n${body}\n</graph></graphml>`;
const nodes = (...ids) => ids.map((id) => `<node id="${id}"/>`).join("");
const edge = (source, target, more = "") => `<edge source="${source}" target="${target}">${more}</edge>`;
const data = (key, value) => `<data key="${key}">${value}</data>`;
const gml = (first, second, more = "") =>
  `graph [\n${more} node [ id 0 ${first} ]\n node [ id 1 ${second} ]\n edge [ source 0 target 1 ]\n]`;

test.each([
  ["a b\nb c\n", "1=a 2=b 3=c"],
  ["u v\nv w\n", "1=u 2=v 3=w"],
  ["u v\na b\nb c\n", "1=a 2=b 3=c"],
  ["start end\nend x\n", "1=start 2=end 3=x"],
  ["node1 node2\nnode2 node3\n", "1=node1 2=node2 3=node3"],
  ["3 2\nz y\ny x\n", "1=z 2=y 3=x"],
  ["Lab 2 of the course\nlab-a lab-b\nlab-b lab-c\n", "1=lab-a 2=lab-b 3=lab-c"],
  ["Sites\nto,from,note\nMid,Far West,old\nEast,Mid,\n", "1=Far West 2=Mid 3=East"],
  ['"West, far" Mid 2\nMid East 3\n', "1=West, far 2=Mid 3=East"],
  ["10.0.0.1\t10.0.0.2\n10.0.0.2\t10.0.0.3\n", "1=10.0.0.1 2=10.0.0.2 3=10.0.0.3"],
  [Buffer.from("\uFEFFé ü\r\nu\u0308 c\r\n", "utf16le"), "1=é 2=ü 3=c"],
  ["a-b b-c", "1=a 2=b 3=c"],
  ["lab-a -- lab-b\nlab-b - c\n", "1=lab-a 2=lab-b 3=c"],
  ["a b {}\nb c {'color': '#00ff00', 'at': {'x': 1}}\n", "1=a 2=b 3=c"],
  ["[('a', 'b'), ('b', 'c')]", "1=a 2=b 3=c"],
  ["a: b\nb: a, c\nc:\n", "1=a 2=b 3=c"],
  ['graph { a -- b -- c; c [label="East"] }', "1=a 2=b 3=East"],
  ["0 1 0\n1 0 1\n0 1 0\n", ""],
  ["3\n1 1 0\n1 1 1\n0 1 1\n", ""],
  ["010\n101\n010\n", ""],
  ["[[0. 1. 0.]\n [1. 0. 1.]\n [0. 1. 0.]]", ""],
  ["[[0,1,0],[0,0,1],[0,0,0]]", ""],
  ["a b c\n0 1 0\n1 0 1\n0 1 0\n", "1=a 2=b 3=c"],
  ["c b a\n0 0 1\n0 0 1\n1 1 0\n", "1=c 2=b 3=a", "graph 1-3 2-3"],
  [",b,c,a\na,1,0,0\nb,0,1,1\nc,1,0,0\n", "1=a 2=b 3=c"],
  ["a 0 1 0\nb 1 0 1\nc 0 1 0\n", "1=a 2=b 3=c"],
  ["Title\n,a,b,c\na,,1,\nb,1,,1\nc,,1,\n", "1=a 2=b 3=c"],
  ['"a" "b" "c"\n"a" FALSE TRUE FALSE\n"b" TRUE FALSE TRUE\n"c" FALSE TRUE FALSE\n', "1=a 2=b 3=c"],
  [
    graphMl(nodes("x", "y", "R&amp;D") + edge("x", "y") + edge("y", "x") + edge("y", "R&amp;D")),
    "1=x 2=y 3=R&D",
  ],
])("%j is a path of %j", async (text, names, scope = "graph 1-2 2-3") => {
  const result = await read(text);
  expect(result).toMatchObject({ verdict: "holds", scope });
  expect(namesIn(result)).toBe(names);
  expect(result.qualifiers).toContain("uids in the file's order only");
});

test.each([
  ["4\n12 7 30 3\n0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n", GRAPHS, "graph 3-12 3-30 7-12 7-30"],
  ["id,u,v,w\n1,1,2,5\n2,2,3,5\n3,3,4,5\n4,4,5,5\n", GRAPHS, "graph 1-2 2-3 3-4 4-5"],
  ["3\n5 6 7\n0 3 0\n0 0 4\n2 0 0\n", RINGS, "ring 5,6,7"],
  ["2\n5 7\n0 1\n1 0\n", GRAPHS, "graph 5-7"],
  ["0 1\n1 0\n", GRAPHS, "graph 0-1"],
  ["0 1 2\n0 1 1\n1 0 0\n1 0 0\n", GRAPHS, "graph 0-1 0-2"],
  [",0,1,2\n0,0.0,1.0,1.0\n1,1.0,0.0,0.0\n2,1.0,0.0,0.0\n", GRAPHS, "graph 0-1 0-2"],
  ["from to weight\n0 1 1\n1 0 1\n1 2 0\n", GRAPHS, "graph 0-1 1-2"],
  ["5 6 7\n0 0 1\n1 0 0\n0 1 0\n", DIGRAPHS, "graph 5>7 6>5 7>6"],
  ["5 6 7\n0 0 1\n1 0 0\n0 1 0\n", RINGS, "ring 5,7,6"],
  ["3\n5 6 7\n-1 4 -1\n4 -1 0.5\n-1 0.5 -1\n", WEIGHTED, "graph 5-6 6-7, weights 4,0.5"],
  [
    "0 1 {'weight': np.float64(1.5), 'color': '#ff0000'}\n1 2 {'a': {'weight': 9}, 'weight': 2}\n",
    WEIGHTED,
    "graph 0-1 1-2, weights 1.5,2",
  ],
  ["0 1 {'weight': 3}\n1 2 {}\n", GRAPHS, "graph 0-1 1-2"],
  ["14\n3\n27\n8\n", RINGS, "ring 14,3,27,8"],
  ["14\n\n3\n\n27\n\n", RINGS, "ring 14,3,27"],
  ["\n14\n# the far side\n3\n27\n", RINGS, "ring 14,3,27"],
  ["uid\n2\n3\n1\n", RINGS, "ring 2,3,1"],
  ["4\n14 3 27 8\n", RINGS, "ring 14,3,27,8"],
  ["[14, 3, 27, 8]\n", RINGS, "ring 14,3,27,8"],
  ["3,1,2\n", RINGS, "ring 3,1,2"],
  ["3,1,2\n", WEIGHTED, "graph 1-3, weights 2"],
  [graphMl(nodes(4, 0) + edge(4, 0) + edge(0, 4), "", "directed"), DIGRAPHS, "graph 0>4 4>0"],
  [
    graphMl(`${nodes(4, 0)}<edge source="4" target="0" directed="false"/>`, "", "directed"),
    DIGRAPHS,
    "graph 0-4",
  ],
  [
    graphMl(
      `<node id="a">${data("k", 9)}</node><node id="b">${data("k", 5)}</node>${edge("a", "b")}`,
      '<key id="k" for="node" attr.name="uid"/>',
    ),
    GRAPHS,
    "graph 5-9",
  ],
  [
    graphMl(
      nodes(1, 2, 3) + edge(1, 2) + edge(2, 3, data("k", 0.5)),
      '<key id="k" for="edge" attr.name="weight"><default>7</default></key>',
    ),
    WEIGHTED,
    "graph 1-2 2-3, weights 7,0.5",
  ],
  [gml('label "14"', 'label "3"'), GRAPHS, "graph 3-14"],
  [
    'Creator "x"\ngraph\n[ directed 1 node [ id 1 ] node [ id 2 ] # one\nedge [ source 1 target 2 value 3 ] edge [ source 2 target 1 value 4.0 ] ]',
    { ...DIGRAPHS, knows: ["weights"] },
    "graph 1>2 2>1, weights 3,4",
  ],
])("%j has its own uids", async (text, fields, scope) => {
  const result = await read(text, fields);
  expect(result).toMatchObject({ verdict: "holds", scope });
  expect(result.qualifiers ?? []).not.toContain("uids in the file's order only");
});

const weightsIn = async (text, name) => {
  const result = await check(idle(WEIGHTED), { graph: fileOf(text, name) });
  return result.message ?? result.scope;
};
const weightedGml = (first, second) =>
  `graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ]
  edge [ source 1 target 2 ${first} ] edge [ source 2 target 3 ${second} ] ]`;
const weightedMl = (first, second) => graphMl(nodes(1, 2, 3) + edge(1, 2, first) + edge(2, 3, second));

test.each([
  [weightedGml("length 7 cost 1", "cost 2 length 9"), /"length" and "cost" could both be the weight/],
  [weightedGml("value 7", "distance 2"), /"value" and "distance" could both/],
  [weightedGml("length 7 weight 1", "weight 2 length 9"), /1-2\D+1\b.*2-3\D+2\b|weights 1\D+2$/],
  [weightedGml("weight 1", "cost 2"), /2-3 has no weight/],
  [weightedMl(data("cost", 1) + data("length", 7), data("length", 9)), /"cost" and "length" could both/],
  [weightedMl(data("weight", 1), data("cost", 2)), /2-3 has no weight/],
])("one attribute gives all the weights of %j", async (text, expected) => {
  expect(await weightsIn(text)).toMatch(expected);
  expect((await read(text)).scope).toBe("graph 1-2 2-3");
});

const declaring = (encoding, name) =>
  graphMl(nodes(name, "b") + edge(name, "b")).replace("?>", ` encoding='${encoding}'?>`);

test.each([
  [Buffer.from(declaring("ISO-8859-1", "Zürich"), "latin1"), "1=Zürich 2=b"],
  [Buffer.from(declaring("Shift_JIS", "\x93\x8c\x8b\x9e"), "latin1"), "1=東京 2=b"],
  [declaring("utf-16", "Zürich"), "1=Zürich 2=b"],
  [`\uFEFF${declaring("ISO-8859-1", "Zürich")}`, "1=Zürich 2=b"],
  [
    gml('label "K&ouml;ln &amp;lt; &#x141;"', 'label "AT&T &nosuch; &Omega;"'),
    "0=Köln &lt; Ł 1=AT&T &nosuch; Ω",
  ],
])("names are read as written, in case %#", async (text, names) => {
  expect(namesIn(await read(text))).toBe(names);
});

test.each([
  [declaring("EBCDIC-X", "a"), /cannot be read: .*encoding/i],
  [Buffer.from(gml('label "Köln"', 'label "b"'), "latin1"), /line 2: the name .* is not UTF-8/],
])("names are never garbled, in case %#", async (text, message) => {
  expect((await read(text)).message).toMatch(message);
});

test.each([
  ["net.gml", gml("", "", 'note "\ndigraph G { a }"'), "graph 0-1"],
  ["net.txt", gml("", "", 'note "digraph G { a } <graphml>"'), "graph 0-1"],
  ["net.dot", 'graph { label="<graphml>"; 1 -- 2 }', "graph 1-2"],
  ["net.csv", "from,to,note\n1,2,graph { a }\n", "graph 1-2"],
])("what %s quotes does not decide its format", async (name, text, scope) => {
  expect((await check(idle(GRAPHS), { graph: fileOf(text, name) })).scope).toBe(scope);
});

test.each([
  ["3 0\n-1 2 -1\n2 -1 4\n-1 4 -1\n", "graph 1-2 2-3", 0],
  ["4 4\n0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", "graph 1-2 2-3 3-4", 4],
  ["3,1\n7,8,9\n0,1,0\n1,0,1\n0,1,0\n", "graph 7-8 8-9", 1],
])("the root in %j is left out, with a note", async (text, scope, root) => {
  const result = await read(text);
  expect(result.scope).toBe(scope);
  expect(result.notes.at(-1)).toMatch(`the file's root, ${root}, is not used`);
});

test("labels may repeat, and hold brackets and entities", async () => {
  expect(namesIn(await read(gml('label "[&#252; #]"', 'label "[&#xfc; #]"')))).toBe("0=[ü #] 1=[ü #]");
});

test.each([
  ["Lab network\na b\nb c\n", GRAPHS, /line 1: "Lab network" could be a title, a header, or a link/],
  ["a b\nc d\nd e\n", GRAPHS, /line 1: "a b" could be a title/],
  ["a b\nb c\nd e\n", GRAPHS, /line 3: .*node a cannot reach node d/],
  ["a b\nb 3\n", GRAPHS, /line 1: "a" is not a uid. Give all nodes/],
  ["North East\nnorth West\nEast West\n", GRAPHS, /line 2: "North" and "north" could be one node or two/],
  ["a,b\nb,#N/A\n", GRAPHS, /line 2: "N\/A" stands for a missing value/],
  [Buffer.from("a ä\na ö\n", "latin1"), GRAPHS, /line 1: the name .* is not UTF-8/],
  ["a b c\nb c d\n", GRAPHS, /line 1: "a b c" is more than two names and a weight/],
  ["a b\nb c\nc a\n", DIGRAPHS, /the edge a-b or the arc a>b/],
  ["a-b\nb-\nb-c\n", GRAPHS, /line 2: "b-" is not a link/],
  ["0 1 5\n2 0 3\n1 2 0\n", GRAPHS, /line 1: this could be a matrix, or links/],
  ["0 1 0 1\n1 0 1 0\n0 1 0 1\n", GRAPHS, /line 1: it has 4 cells.*make a matrix square/],
  ["4 5\n0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", GRAPHS, /line 1: "4 5" is neither the size nor the uids/],
  ["5\n0 1 1\n1 0 1\n1 1 0\n", GRAPHS, /line 1: "5" is neither the size nor the uids/],
  ["5 5 6 7\n0 1 1 1\n1 0 0 0\n1 0 0 0\n1 0 0 0\n", GRAPHS, /line 1: "5 5 6 7" is neither/],
  [
    "0 1 2 3\n1 0 1 0\n2 1 0 1\n3 0 1 0\n",
    GRAPHS,
    /line 1: the first row and column could be uids or weights/,
  ],
  ["0 1 0\n1 0 -1\n0 -1 0\n", GRAPHS, /both 0 and -1 could mean no link/],
  ["0 1 1\n1 1 0\n1 0 0\n", GRAPHS, /line 2: the graph links node 2 to itself/],
  ["0 1 1\n1 0 0\n0 1 0\n", GRAPHS, /line 1: the arc 1>3 has no arc back/],
  ["14\n3\n27\n", GRAPHS, /lists uids but no links.*--family rings/],
  ["3\n14\n27\n8\n", RINGS, /line 1: 3 could be a uid, or the number of uids/],
  ["14\n3\n14\n", RINGS, /line 3: the ring has uid 14 twice/],
  ["uid\nabout 14\n3\n27\n", RINGS, /line 2: "about" is not a uid/],
  [",a,b\na,0,yes\nb,1,0\n", GRAPHS, /line 2: the entry "yes" of this matrix is not a number/],
  [",a,b,c\na,0,1,1\nb,1,0,0\n", GRAPHS, /line 1: in this matrix, "c" does not have both a row and a column/],
  ["14\n3\n\n27\n8\n", RINGS, /line 3: the ring's column has an empty cell/],
  ['uid\n""\n27\n8\n', RINGS, /line 2: the ring's column has an empty cell/],
  ["14,,27,8\n", RINGS, /line 1/],
  ["l4\n3\n27\n", RINGS, /line 1: "l4" is not a uid/],
  ["3 1 2\n", { ...RINGS, knows: ["weights"] }, /a ring of three uids, or a link and its weight/],
  [graphMl(`${nodes("a")}\n${edge("a", "b")}`), GRAPHS, /line 5: no node has the id "b"/],
  [graphMl(nodes("a", "a")), GRAPHS, /line 4: two nodes have the id "a"/],
  [graphMl('<node id="a"><graph/></node>'), GRAPHS, /line 4: a second or nested <graph> is not read/],
  [graphMl(`${nodes("a")}<hyperedge/>`), GRAPHS, /<hyperedge> is not read/],
  [graphMl(nodes("a")).slice(0, -12), GRAPHS, /cannot be read as GraphML/],
  [gml("", "").slice(0, -1), GRAPHS, /line 1: this cannot be read as GML: the file ends inside "graph"/],
  [gml("", "", 'node [ id 2 label "Far" ]'), GRAPHS, /line 2: .*cannot reach node 2 \(Far\)/],
  ['{"nodes": [], "links": []}', GRAPHS, /this is JSON, a format that --graph does not read/],
  ["*Vertices 2\n*Edges\n1 2\n", GRAPHS, /this is Pajek/],
  ["%%MatrixMarket matrix coordinate\n3 2 2\n1 2 1\n", GRAPHS, /this is Matrix Market/],
  ['<?xml version="1.0"?>\n<gexf version="1.2"/>', GRAPHS, /this is GEXF/],
  ["c a path\np edge 2 1\ne 1 2\n", GRAPHS, /this is DIMACS/],
])("%j is refused", async (text, fields, message) => {
  expect(await read(text, fields)).toMatchObject(saying("error", message));
});

test("a file's ending names its format, and --ring points to --graph for a file", async () => {
  const named = (text, name) => check(idle(GRAPHS), { graph: fileOf(text, name) });
  expect(await named("1 2 3\n2\n3\n", "net.adjlist")).toMatchObject({ scope: "graph 1-2 1-3" });
  expect(await named("PK\0", "net.xlsx")).toMatchObject(saying("error", /this is a spreadsheet/));
  expect(await check(idle(RINGS), { ring: fileOf("1\n2\n") })).toMatchObject(saying("error", /use --graph/));
});

describe("names", () => {
  test("stay with their nodes when a failure is made smaller", async () => {
    const properties = [
      invariant("no hub", ({ network }) =>
        network.uids.every((_, node) => network.neighbours(node).length < 3),
      ),
    ];
    const graph = fileOf("far near\nnear hub\nhub left\nhub right\n");
    const [{ counterexample }] = (
      await fuzz(idle({ ...GRAPHS, properties }), { graph, seed: 1, exhaustive: false })
    ).properties;
    const { names, channels } = counterexample.story.network;
    expect(names).toHaveLength(4);
    expect(channels.filter(({ from }) => names[from] === "hub")).toHaveLength(3);
  });

  test("are in the report, the saved file, its replay and its page", async () => {
    const folder = folderWith({ "net.txt": "North,<b>East\n<b>East,South\nSouth,North\n" });
    const mutant = join(import.meta.dirname, "../mutants/lcr/any-larger-elects.ts");
    const args = ["check", "lcr", "--graph", "net.txt", "--automaton", mutant, "--workers", "1"];
    const { stdout } = await ringleader(args, folder);
    expect(stdout).toContain("Nodes: 1 is North; 2 is <b>East; 3 is South.");
    const [saved] = /counterexamples\S+\.json/.exec(stdout);
    await ringleader(["replay", saved, "--automaton", mutant, "--html", "run.html"], folder);
    expect(stdout).toContain("node 3 (South) sends 3 to node 1 (North)");
    const page = readFileSync(join(folder, "run.html"), "utf8");
    expect(page).toContain("North");
    expect(page).not.toContain("<b>East");
  });
});
