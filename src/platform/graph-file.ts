import { readFileSync } from "node:fs";
import type { GraphFile, Readings } from "../check/plan.ts";
import { describeThrown, UserError } from "../model/base/errors.ts";
import { type LinkList, within } from "../model/network/link-list.ts";
import { fileSize } from "./files.ts";

const MAX_GRAPH_MEGABYTES = 10;
/** A byte order mark outranks this declaration. One that reads as ASCII is not in UTF-16, whatever it says. */
const XML_ENCODING = /^\s*<\?xml\s[^>]*encoding\s*=\s*["'](?!utf)([\w.:-]+)/i;

/** `graph` may name a file, which is then read. */
export async function withGraphFile<Options extends { readonly graph?: string; readonly ring?: string }>(
  options: Options,
): Promise<Options & { readonly graphFile?: GraphFile }> {
  const { graph, ring } = options;
  if (typeof ring === "string" && /[^\d\s,;]/.test(ring) && fileSize(ring) !== undefined)
    throw new UserError(`--ring takes uids, such as 3,1,2. To read them from a file, use --graph ${ring}`);
  return typeof graph === "string" && namesFile(graph)
    ? { ...options, graphFile: await read(graph) }
    : options;
}

function namesFile(argument: string): boolean {
  if (/^[\d\s,;>–-]*$/.test(argument)) return false;
  const size = fileSize(argument);
  if (size === undefined) {
    if (/\d\s*[->]|[->]\s*\d|\s/.test(argument) && !/[./\\]/.test(argument)) return false;
    throw new UserError(`--graph takes links such as "1-2 2-3", or a file, and there is no file ${argument}`);
  }
  if (size > MAX_GRAPH_MEGABYTES * 1e6) throw new UserError(`${argument} is over ${MAX_GRAPH_MEGABYTES} MB`);
  return true;
}

async function read(path: string): Promise<GraphFile> {
  const { legacyHookDecode } = await import("@exodus/bytes/encoding.js");
  let text: string;
  try {
    const bytes = readFileSync(path);
    text = legacyHookDecode(bytes, XML_ENCODING.exec(bytes.toString("latin1", 0, 200))?.[1]);
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${describeThrown(error)}`);
  }
  return { ...within(path, await parserFor(path, text.normalize().replace(/\r\n?/g, "\n"))), path };
}

/** A known ending decides the format. Otherwise the first of these whose `text` is found does. */
const FORMATS: readonly [name: string, ending: RegExp, text?: RegExp][] = [
  ["a table", /\.(csv|tsv|adjlist)$/i],
  ["GraphML", /\.graphml$/i, /^\s*(<.*)?<(\w+:)?graphml[\s>]/s],
  ["DOT", /\.(dot|gv)$/i, /^[^#%"\n]{0,200}?\b(?:di)?graph(?:\s*"[^"\n]*"|\s+[^\s{"]+)?\s*\{(?!['}])/im],
  ["GML", /\.gml$/i, /^[ \t]*graph\s*\[/im],
  ["a spreadsheet", /\.(xlsx?|ods|numbers)$/i],
  ["a compressed file", /\.(zip|gz|bz2|xz|graphmlz)$/i],
  ["a picture or document", /\.(png|jpe?g|svg|pdf|docx?|rtf)$/i, /^(%PDF-|\{\\rtf)/],
  ["binary data from Python or MATLAB", /\.(np[yz]|g?pickle|pkl|mat)$/i],
  ["GEXF", /\.gexf$/i, /<gexf[\s>]/],
  ["XML other than GraphML", /\.(xgmml|gxl|drawio)$/i, /^\s*<(\?xml|!|[a-z][\w:]*[\s>])/i],
  ["JSON", /\.cyjs$/i, /^\s*(\[\s*)?\{/],
  ["Pajek", /\.paj$/i, /^\*vertices\s/im],
  ["Matrix Market", /\.mtx$/i, /^%%MatrixMarket/],
  ["DIMACS", /\.(dimacs|col)$/i, /^p[ \t]+[a-z]+[ \t]+\d+[ \t]+\d+/m],
  ["graph6 or sparse6", /\.[gsd]6$/i, /^>>\w+6<</],
  ["Trivial Graph Format", /\.tgf$/i],
  ["GDF", /\.gdf$/i, /^nodedef>/i],
  ["LEDA", /\.(lgr|leda)$/i, /^LEDA\.GRAPH/m],
  ["UCINET DL", /\.dl$/i, /^dl[\s,]+n\s*=/i],
  ["METIS", /\.metis$/i],
  ["Mermaid", /\.mmd$/i, /^[ \t]*(graph|flowchart)[ \t]+(TD|TB|BT|LR|RL)[ \t;]*$(?!\s*\{)/m],
  ["YAML", /\.ya?ml$/i],
];

/** Lines end in "\n". A parser is loaded only for its own format. */
async function parserFor(path: string, text: string): Promise<() => Readings> {
  const [format = "a table"] =
    FORMATS.find(([, ending]) => ending.test(path)) ?? FORMATS.find(([, , sign]) => sign?.test(text)) ?? [];
  const asGraph = (parse: (text: string) => LinkList) => () => ({ graph: parse(text) });
  if (format === "GraphML") return asGraph((await import("./graph-formats/graphml.ts")).parseGraphMl);
  if (format === "DOT") return asGraph((await import("./graph-formats/dot.ts")).parseDot);
  if (format === "GML") return asGraph((await import("./graph-formats/gml.ts")).parseGml);
  if (format !== "a table")
    throw new UserError(
      `${path}: this is ${format}, a format that --graph does not read. ` +
        "Save it as an edge list or matrix in CSV or plain text, or as DOT, GraphML or GML",
    );
  if (text.includes("\0"))
    throw new UserError(`${path}: this is not UTF-8 text. Save it as CSV or plain text in UTF-8`);
  const { parseTable } = await import("./graph-formats/table.ts");
  return () => parseTable(text, /\.adjlist$/i.test(path));
}
