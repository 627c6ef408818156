import type { Readings } from "../../check/plan.ts";
import { UserError } from "../../model/base/errors.ts";
import {
  type LinkList,
  mentionsOf,
  userErrorAt,
  type WrittenLink,
  within,
} from "../../model/network/link-list.ts";
import { checkSize, notALink, parseLinks } from "../../model/network/notation.ts";
import { isNumber, NO_VALUE, quoted, weightIn } from "./cells.ts";
import { edgeListIn, namesEnds, namesEndsInWords } from "./edge-list.ts";
import { matrixIn } from "./matrix.ts";
import { isPair, type Row, type Table, tableOf, titleOrLink } from "./rows.ts";
import { type TextLink, withUids } from "./uids.ts";

/** Plain text and CSV. Each reader passes over a table of another shape, and an edge list is what remains. */
export function parseTable(text: string, isAdjacencyList: boolean): Readings {
  const lists = adjacencyListIn(text, isAdjacencyList);
  if (lists) return { graph: lists };
  const table = tableOf(text);
  if (table.rows.length === 0) throw new UserError("the network has no nodes");
  const graph = matrixIn(table) ?? drawnLinksIn(table);
  if (graph) return { graph };
  const ring = ringIn(table);
  if (!ring) return { graph: edgeListIn(table) };
  if (ring.nodes.length === 1) return { graph: ring };
  const mayBeLink = ring.nodes.length === 3 && table.rows.at(-1)?.cells.length === 3 && !ring.isHeaded;
  return { ring, ...(mayBeLink && { graph: edgeListIn(table) }) };
}

const NODE_AND_COLON = /^[\p{L}\p{N}_.]+\s*:/u;

/** A node and its neighbours on each line. It is recognized by a colon after every node, or by the file's ending. */
function adjacencyListIn(text: string, isKnown: boolean): LinkList | undefined {
  const lines = text.split("\n").map((line) => line.replace(/#.*/, "").trim());
  const filled = lines.filter(Boolean);
  const hasColons = filled.length > 0 && filled.every((line) => NODE_AND_COLON.test(line));
  if (!isKnown && !hasColons) return undefined;
  const rows = lines.flatMap((line, index) => {
    const [id, ...others] = (hasColons ? line.replace(":", " ") : line).split(/[\s,;[\]]+/).filter(Boolean);
    return id ? [{ id, others, line: index + 1 }] : [];
  });
  const count = rows.reduce((sum, { others }) => sum + others.length, 0);
  checkSize(rows.length, count);
  const odd = rows.find(({ others }) => others.some((other) => /[:(){}]/.test(other)));
  if (odd) throw userErrorAt(odd, "an adjacency list holds only nodes. For weights, give one link a line");
  const links = rows.flatMap(({ id, others, line }) =>
    others.map((to): TextLink => ({ from: id, to, kind: "pair", line })),
  );
  return withUids(
    links,
    rows.map(({ id, line }) => ({ id, line })),
  );
}

const HEADER = /^(u?ids?|nodes?|ring|process(es)?)$/i;

/** Uids in sending order, down one column or along one line, perhaps under their count. */
function ringIn({ rows, emptyLines }: Table): (LinkList & { readonly isHeaded: boolean }) | undefined {
  const start = rows.findIndex(({ cells }) => cells.every(isNumber));
  if (start < 0 || rows.some(({ attributes }) => attributes)) return undefined;
  const [above, data] = [rows.slice(0, start), rows.slice(start)];
  const [first, last] = [data[0], data[data.length - 1]];
  const isColumn = data.every(({ cells }) => cells.length === 1);
  const isCounted =
    data.length === 2 && first.cells.length === 1 && Number(first.cells[0]) === last.cells.length;
  const isLine = last.cells.length > 2 && (data.length === 1 || isCounted);
  if (!isColumn && (!isLine || above.some(namesEnds))) return undefined;
  checkTitles(above, isLine ? last.cells.length : 1);
  const isHeaded = above.at(-1)?.cells.every((cell) => HEADER.test(cell)) ?? false;
  if (isColumn) checkGaps(isHeaded ? rows.slice(start - 1) : data, emptyLines);
  const nodes = (isLine ? [last] : data).flatMap(({ cells, line }) => cells.map((id) => ({ id, line })));
  checkSize(nodes.length, 0);
  // Three numbers that are no ring may still be a link and its weight.
  const isRing = new Set(last.cells).size === 3 && last.cells.every((cell) => /^\d+$/.test(cell));
  if (last.cells.length === 3 && !isRing && !isHeaded && !isCounted) return undefined;
  if (isColumn && !isHeaded && data.length > 1 && Number(first.cells[0]) === data.length - 1) {
    const fix = 'Put the header "uid" above a uid, or # before a count';
    throw userErrorAt(first, `${first.cells[0]} could be a uid, or the number of uids that follow. ${fix}`);
  }
  const links = nodes.map(({ id, line }, place): TextLink => {
    return { from: id, to: nodes[(place + 1) % nodes.length].id, kind: "pair", line };
  });
  const ring = withUids(nodes.length > 1 ? links : [], nodes);
  const senders = new Set<number>();
  const again = ring.links.find(({ from }) => senders.has(from) || !senders.add(from));
  if (again)
    throw userErrorAt(again, `the ring has uid ${again.from} twice. For uids that repeat, use --ring`);
  return { ...ring, isHeaded: isHeaded || isCounted };
}

/** A spreadsheet saves a column's empty cell as an empty line. One after every uid is only spacing. */
function checkGaps(column: readonly Row[], emptyLines: readonly number[]): void {
  const [first, last] = [column[0].line, column[column.length - 1].line];
  const gaps = emptyLines.filter((line) => line > first && line < last);
  const isSpaced = column.length > 2 && column.every(({ line }, place) => line === first + 2 * place);
  if (gaps.length > 0 && !isSpaced)
    throw userErrorAt(
      { line: gaps[0] },
      "the ring's column has an empty cell. Fill in its uid, or remove the line",
    );
}

/** A mistyped or missing uid must not pass for a title, and be left out. */
function checkTitles(above: readonly Row[], width: number): void {
  const isDoubtful = (cell: string) => /^\S*\p{N}\S*$/u.test(cell) || NO_VALUE.test(cell);
  const header = above.findIndex(({ cells }) => cells.length === 1 && HEADER.test(cells[0]));
  const doubtful = above.find(
    ({ cells }, place) =>
      (header >= 0 && place > header && !cells.every((cell) => HEADER.test(cell))) ||
      (cells.length === width && cells.some(isDoubtful)),
  );
  if (!doubtful) return;
  const word = doubtful.cells.find((cell) => !isNumber(cell)) as string;
  throw userErrorAt(doubtful, `${quoted(word)} is not a uid. If this line is a title, start it with #`);
}

const DATE = /\b\d{4}-\d\d-\d\d\b/g;
/** A line that starts as 1-2 or 1>2 does, or would but for one name. */
const DRAWN = /^\d+\s*[-–>]+\s*\d/;
const NEARLY_DRAWN = /^(\d+\s*[-–>]|\w+\s*[-–>]+\s*\d+\b)|\b\d+[-–>]+\d+\b/;
const WEIGHTED = /^(\d+\s*[-–>]+\s*\d+)[\s;:]+([-+]?[\d.][\d.,]*(?:e[-+]?\d+)?)$/i;
/** Where a file has one of these, a bare hyphen is part of a name. */
const ARROW = /(<->|-?->|--|>|(?<= )[-–](?= ))/;
const HYPHEN = /([-–])/;

/** Links drawn as 1-2 and 1>2, or as a-b and a>b. */
function drawnLinksIn({ rows, delimiter }: Table): LinkList | undefined {
  const textOf = ({ cells }: Row) => cells.join(delimiter === " " ? " " : ";");
  const undated = (row: Row) => textOf(row).replace(DATE, "date");
  const start = rows.findIndex((row) => DRAWN.test(undated(row)) || isPair(row));
  if (start < 0) return betweenNames(rows, textOf);
  if (!DRAWN.test(undated(rows[start]))) return undefined;
  const doubtful = rows.slice(0, start).find((row) => NEARLY_DRAWN.test(undated(row)));
  if (doubtful) throw titleOrLink(doubtful);
  const list = { links: betweenUids(rows.slice(start), textOf), nodes: [] };
  checkSize(mentionsOf(list).size, list.links.length);
  return list;
}

function betweenUids(rows: readonly Row[], textOf: (row: Row) => string): WrittenLink[] {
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

function betweenNames(rows: readonly Row[], textOf: (row: Row) => string): LinkList | undefined {
  const last = rows[rows.length - 1];
  const sign = ARROW.test(textOf(last)) ? ARROW : HYPHEN;
  const weighted = rows.every(({ cells }) => cells.length > 1 && isNumber(cells.at(-1)));
  const pathsIn = (row: Row) =>
    textOf(weighted ? { ...row, cells: row.cells.slice(0, -1) } : row)
      .split(sign)
      .map((piece, place) => (place % 2 === 0 ? piece.trim() : `\0${piece}\0`))
      .join("")
      .split(/[\s,;]+/)
      .filter(Boolean)
      .map((path) => path.split("\0"));
  const lastPaths = pathsIn(last);
  if (last.attributes || lastPaths.some((path) => path.length === 1) || namesEndsInWords(rows[0]))
    return undefined;
  // Two hyphenated names a line, as in "lab-a lab-b", are an edge list. In a connected one, some name comes again.
  const ends = rows.flatMap(({ cells }) => cells.slice(0, 2));
  if (last.cells.length > 1 && lastPaths.length === 2 && new Set(ends).size < ends.length) return undefined;
  return withUids(
    rows.flatMap((row) =>
      pathsIn(row).flatMap((path) => linksAlong(path, row, weighted ? row.cells.at(-1) : undefined)),
    ),
  );
}

/** Names and signs take turns in `path`. */
function linksAlong(path: readonly string[], row: Row, weight: string | undefined): TextLink[] {
  if (
    path.length === 1 ||
    path.includes("") ||
    path.some((name, place) => place % 2 === 0 && name.includes("<"))
  ) {
    const fix = "Write an edge as a-b and an arc as a>b, and start a title with #";
    throw userErrorAt(row, `${quoted(path.join(""))} is not a link. ${fix}`);
  }
  return path.flatMap((sign, place): TextLink[] => {
    if (place % 2 === 0) return [];
    const kind = /^-*>$/.test(sign) ? "arc" : "edge";
    return [{ from: path[place - 1], to: path[place + 1], kind, weight: weightIn(weight), line: row.line }];
  });
}
