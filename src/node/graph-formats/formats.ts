import { UserError } from "../../base/errors.ts";
import type { Readings } from "../../check/given-graph.ts";
import type { LinkList } from "../../network/link-list.ts";

/** Each is known by its text, or else by its file's ending. */
type Sign = readonly [name: string, ending: RegExp, text?: RegExp];

const DOT_OPENING = /^[^#%\n]{0,200}?\b(?:di)?graph(?:\s*"[^"\n]*"|\s+[^\s{"]+)?\s*\{(?!['}])/im;
const GRAPHML_OPENING = /<(\w+:)?graphml[\s>]/;
const GML_OPENING = /^[ \t]*graph\s*\[/im;

const UNREAD: readonly Sign[] = [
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
export async function parserFor(path: string, text: string): Promise<() => Readings> {
  const asGraph = (parse: (text: string) => LinkList) => () => ({ graph: parse(text) });
  const isText = !text.includes("\0");
  if (isText && GRAPHML_OPENING.test(text)) return asGraph((await import("./graphml.ts")).parseGraphMl);
  if (isText && (/\.(dot|gv)$/i.test(path) || DOT_OPENING.test(text)))
    return asGraph((await import("./dot.ts")).parseDot);
  const unread = UNREAD.find(([, ending, opening]) => ending.test(path) || opening?.test(text));
  if (unread) {
    throw new UserError(
      `${path}: this is ${unread[0]}, a format that --graph does not read. ` +
        "Save it as an edge list or matrix in CSV or plain text, or as DOT, GraphML or GML",
    );
  }
  if (!isText) throw new UserError(`${path}: this is not UTF-8 text. Save it as CSV or plain text in UTF-8`);
  if (/\.gml$/i.test(path) || GML_OPENING.test(text)) return asGraph((await import("./gml.ts")).parseGml);
  const { parseTable } = await import("./table.ts");
  return () => parseTable(text, /\.adjlist$/i.test(path));
}
