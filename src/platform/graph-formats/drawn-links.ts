import {
  type LinkList,
  mentionsOf,
  userErrorAt,
  type WrittenLink,
  within,
} from "../../model/network/link-list.ts";
import { checkSize, notALink, parseLinks } from "../../model/network/notation.ts";
import { isNumber, quoted, weightIn } from "./cells.ts";
import { namesEndsInWords } from "./columns.ts";
import { isPair, type Row, type Table, titleOrLink } from "./rows.ts";
import { type TextLink, withUids } from "./uids.ts";

const DATE = /\b\d{4}-\d\d-\d\d\b/g;
/** A line that starts as 1-2 or 1>2 does, or would but for one name. */
const DRAWN = /^\d+\s*[-–>]+\s*\d/;
const NEARLY_DRAWN = /^(\d+\s*[-–>]|\w+\s*[-–>]+\s*\d+\b)|\b\d+[-–>]+\d+\b/;
const WEIGHTED = /^(\d+\s*[-–>]+\s*\d+)[\s;:]+([-+]?[\d.][\d.,]*(?:e[-+]?\d+)?)$/i;
/** Where a file has one of these, a bare hyphen is part of a name. */
const ARROW = /(<->|-?->|--|>|(?<= )[-–](?= ))/;
const HYPHEN = /([-–])/;

/** Links drawn as 1-2 and 1>2, or as a-b and a>b. */
export function drawnLinksIn({ rows, delimiter }: Table): LinkList | undefined {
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
