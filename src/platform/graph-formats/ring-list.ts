import { type LinkList, userErrorAt } from "../../model/network/link-list.ts";
import { checkSize } from "../../model/network/notation.ts";
import { isNumber, NO_VALUE, quoted } from "./cells.ts";
import { namesEnds } from "./columns.ts";
import type { Row, Table } from "./rows.ts";
import { type TextLink, withUids } from "./uids.ts";

const HEADER = /^(u?ids?|nodes?|ring|process(es)?)$/i;

/** Uids in sending order, down one column or along one line, perhaps under their count. */
export function ringIn({ rows, emptyLines }: Table): (LinkList & { readonly isHeaded: boolean }) | undefined {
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
