import { UserError } from "../../base/errors.ts";
import { type LinkList, userErrorAt, type WrittenLink, within } from "../../network/link-list.ts";
import { notALink, parseLinks } from "../../network/notation.ts";
import { isNumber, uidIn, weightIn } from "./cells.ts";
import { type Columns, columnsOfBare, columnsUnder, namesEnds } from "./columns.ts";
import { type Row, type Table, tableOf } from "./rows.ts";

const DATE = /\b\d{4}-\d\d-\d\d\b/g;
/** A line that starts as 1-2 or 1>2 does, or would but for one name. */
const DRAWN = /^\d+\s*[-–>]+\s*\d/;
const NEARLY_DRAWN = /^(\d+\s*[-–>]|\w+\s*[-–>]+\s*\d+\b)|\b\d+[-–>]+\d+\b/;
const WEIGHTED = /^(\d+\s*[-–>]+\s*\d+)[\s;:]+([-+]?[\d.][\d.,]*(?:e[-+]?\d+)?)$/i;
const KINDS = new Map<string | undefined, WrittenLink["kind"]>([
  ["directed", "arc"],
  ["undirected", "edge"],
]);

/** Links drawn as 1-2 and 1>2, or a table with a link in each row. Either may be under a title or a header. */
export function parseEdgeList(text: string): LinkList {
  const table = tableOf(text);
  const { rows, delimiter } = table;
  if (rows.length === 1 && rows[0].cells.length === 1 && isNumber(rows[0].cells[0]))
    return { links: [], nodes: [{ uid: uidIn(rows[0].cells[0], rows[0].line), line: rows[0].line }] };
  const textOf = ({ cells }: Row) => cells.join(delimiter === " " ? " " : ";");
  const undated = (row: Row) => textOf(row).replace(DATE, "date");
  const isPair = ({ cells }: Row) => cells.slice(0, 2).filter(isNumber).length === 2;
  const start = rows.findIndex((row) => DRAWN.test(undated(row)) || isPair(row));
  const isDrawn = start >= 0 && DRAWN.test(undated(rows[start]));
  if (!isDrawn) return { links: tableLinks(table, start), nodes: [] };
  const doubtful = rows.slice(0, start).find((row) => NEARLY_DRAWN.test(undated(row)));
  if (doubtful) throw titleOrLink(doubtful);
  return { links: drawnLinks(rows.slice(start), textOf), nodes: [] };
}

function drawnLinks(rows: readonly Row[], textOf: (row: Row) => string): WrittenLink[] {
  // Only where every line has one is a number after a link its weight, and not half of another link.
  const weighted = rows.every((row) => WEIGHTED.test(textOf(row)));
  return rows.flatMap((row) =>
    within(`line ${row.line}`, () => {
      const [, text, weight] = (weighted && WEIGHTED.exec(textOf(row))) || ["", textOf(row)];
      const { links, nodes } = parseLinks(text, row.line);
      if (nodes.length > 0) throw notALink(nodes[0].uid);
      return links.map((link) => ({ ...link, weight: weightIn(weight) }));
    }),
  );
}

/** `firstPair` is the place of the first row that starts with two numbers, or -1. */
function tableLinks({ rows, delimiter }: Table, firstPair: number): WrittenLink[] {
  const above = firstPair < 0 ? rows : rows.slice(0, firstPair);
  // Where spaces part the cells, a title such as "from a to b" has the words of a header, but not its width.
  const fits = (row: Row, place: number) =>
    delimiter !== " " || row.cells.length === rows[place + 1]?.cells.length;
  const named = above.findIndex((row, place) => namesEnds(row) && fits(row, place));
  if (named >= 0) return linksUnder(rows[named], rows.slice(named + 1), delimiter);
  if (firstPair < 0) throw noLinks(rows);
  const data = rows.slice(firstPair);
  const width = data[0].cells.length;
  checkHeading(above, data, delimiter);
  const header = above.at(-1);
  const isHeader = header?.cells.length === width && (delimiter !== " " || width === 2);
  if (isHeader) return linksUnder(header, data, delimiter);
  checkCounts(data);
  const columns = columnsOfBare(data);
  return data.map((row) => linkIn(row, columns, delimiter));
}

function linksUnder(header: Row, data: readonly Row[], delimiter: string): WrittenLink[] {
  const columns = columnsUnder(header);
  const wide = data.find(({ cells }) => cells.length > header.cells.length);
  if (wide) throw userErrorAt(wide, `it has more cells than the header on line ${header.line}`);
  return data.map((row) => linkIn(row, columns, delimiter));
}

function linkIn({ cells, line }: Row, columns: Columns, delimiter: string): WrittenLink {
  if (!cells[columns.from] || !cells[columns.to])
    throw userErrorAt({ line }, "a link needs a uid at both ends");
  const unnamed =
    columns.weight < 0 ? [...columns.others].find(([place]) => isNumber(cells[place])) : undefined;
  return {
    from: uidIn(cells[columns.from], line),
    to: uidIn(cells[columns.to], line),
    kind: KINDS.get(cells[columns.type]?.toLowerCase()) ?? "pair",
    weight: unnamed
      ? `the column "${unnamed[1]}" may hold weights. Name it "weight", or remove it`
      : weightIn(cells[columns.weight], delimiter === ";"),
    line,
  };
}

/** A link with a bad or missing name must not pass for a title, and be left out. */
function checkHeading(above: readonly Row[], data: readonly Row[], delimiter: string): void {
  const names = new Set<string>();
  for (const row of above) {
    const isNodeCount =
      delimiter === " " && row.cells.length === 1 && Number(row.cells[0]) === countNodes(data);
    if (isNodeCount || row.cells.length > Math.max(data[0].cells.length, 3)) continue;
    const ends = row.cells.slice(0, 2).filter(Boolean);
    if (ends.some((cell) => isNumber(cell) || names.has(cell))) throw titleOrLink(row);
    for (const cell of ends) names.add(cell);
  }
}

function titleOrLink(row: Row): UserError {
  const text = JSON.stringify(row.cells.join(" ").slice(0, 40));
  return userErrorAt(
    row,
    `${text} is not a link between two uids, which are whole numbers. If it is a title, start it with #`,
  );
}

/** Some lists open with their numbers of nodes and links. */
function checkCounts([first, ...rest]: readonly Row[]): void {
  const [nodes, links] = first.cells.map(Number);
  if (first.cells.length !== 2 || links !== rest.length) return;
  if (nodes !== countNodes(rest)) return;
  throw userErrorAt(
    first,
    `this could be the link ${nodes}-${links}, or the numbers of nodes and links. Put the header "from to" ` +
      "above a link, or # before the numbers",
  );
}

function countNodes(rows: readonly Row[]): number {
  return new Set(rows.flatMap(({ cells }) => cells.slice(0, 2))).size;
}

function noLinks(rows: readonly Row[]): UserError {
  if (rows.length === 0) return new UserError("the network has no nodes");
  const row = rows.find(({ cells }) => cells.length > 1) ?? rows[0];
  const name = row.cells.find((cell) => !isNumber(cell));
  if (!name) return userErrorAt(row, "a link needs a uid at both ends");
  return userErrorAt(
    row,
    `no line is a link between two uids, which are whole numbers. This one has ${JSON.stringify(name.slice(0, 40))}`,
  );
}
