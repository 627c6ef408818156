import { type LinkList, userErrorAt } from "../../model/network/link-list.ts";
import { checkSize } from "../../model/network/notation.ts";
import { isNumber, quoted, weightIn } from "./cells.ts";
import { namesEnds, namesEndsInWords } from "./edge-list.ts";
import type { Row, Table } from "./rows.ts";
import { type TextLink, withUids } from "./uids.ts";

interface Matrix {
  /** The rows form a square, and are without their names. */
  readonly rows: readonly Row[];
  readonly ids?: readonly string[];
  readonly titles: readonly Row[];
}

/** The entries other than 0 that mean no link. A matrix that has both is refused, since 0 may then be a weight. */
const NO_LINK = /^(-1([.,]0*)?(e\+?0+)?|-|–|inf(inity)?|∞|nan|na|)$/i;
const TRUTH = new Map([
  ["true", "1"],
  ["false", "0"],
]);

const numberIn = (cell: string) => Number(cell.replace(",", "."));
const isEntry = (cell: string) => isNumber(cell) || NO_LINK.test(cell);
const isLink = (cell: string) => !NO_LINK.test(cell) && numberIn(cell) !== 0;
const isBit = (cell: string) => !isLink(cell) || numberIn(cell) === 1;

/** An adjacency matrix, perhaps under its size and its nodes, and perhaps with a node at the start of each row. */
export function matrixIn(table: Table): LinkList | undefined {
  if (table.rows.some(({ attributes }) => attributes)) return undefined;
  const rows = withBitsApart(table.rows).map(({ line, cells }) => ({
    line,
    cells: cells.map((cell) => TRUTH.get(cell.toLowerCase()) ?? cell),
  }));
  const matrix = labelledBothWays(rows) ?? atTheEnd(rows, false) ?? atTheEnd(rows, true);
  if (!matrix) return checkUneven(rows);
  checkSize(matrix.rows.length, 0);
  const note = readAbove(matrix.titles, matrix.rows.length);
  const ids = matrix.ids ?? matrix.rows.map((_, place) => String(place + 1));
  const nodes = ids.map((id, place) => ({ id, line: matrix.rows[place].line }));
  const list = withUids(linksOf(matrix.rows, ids, table.delimiter === ";"), nodes);
  if (new Set(list.nodes.map(({ uid }) => uid)).size < ids.length)
    throw userErrorAt(matrix.rows[0], "two rows of this matrix are for the same node");
  return { ...list, note, numbered: list.numbered || !matrix.ids };
}

/** Splits rows such as 0101 into one cell for each digit. */
function withBitsApart(rows: readonly Row[]): readonly Row[] {
  const size = rows[rows.length - 1].cells[0].length;
  const isPacked = ({ cells }: Row) =>
    cells.length === 1 && cells[0].length === size && /^[01]+$/.test(cells[0]);
  const start = rows.length - size;
  if (size < 3 || start < 0 || !rows.slice(start).every(isPacked)) return rows;
  return rows.map((row, place) => (place < start ? row : { ...row, cells: [...row.cells[0]] }));
}

/** Finds a matrix whose header repeats its rows' names. No other table does so, so here a cell may be empty. */
function labelledBothWays(rows: readonly Row[]): Matrix | undefined {
  const start = rows.findIndex(({ cells }, place) => {
    const size = rows.length - place - 1;
    if (size < 2 || (cells.length !== size && cells.length !== size + 1)) return false;
    // A corner that is a number starts a row of links or of entries.
    if (cells.length > size && isNumber(cells[0])) return false;
    const columns = new Set(cells.slice(-size));
    return rows.slice(place + 1).every((row) => columns.delete(row.cells[0]));
  });
  if (start < 0) return undefined;
  const [header, ...body] = rows.slice(start);
  const size = body.length;
  // With no corner, rows that are as wide as the header are links or entries that happen to repeat it.
  if (header.cells.length === size && !body.some(({ cells }) => cells.length === size + 1)) return undefined;
  for (const row of body) {
    if (row.cells.length > size + 1)
      throw userErrorAt(row, `it has more cells than the header on line ${header.line}`);
    const word = row.cells.slice(1).find((cell) => !isEntry(cell));
    if (word) throw userErrorAt(row, `the entry ${quoted(word)} of this matrix is not a number`);
  }
  const ids = body.map(({ cells }) => cells[0]);
  const columns = header.cells.slice(-size);
  const places = ids.map((id) => columns.indexOf(id) + 1);
  return {
    ids,
    titles: rows.slice(0, start),
    rows: body.map(({ line, cells }) => ({ line, cells: places.map((place) => cells[place] ?? "") })),
  };
}

/** A labelled matrix that has gained or lost a row or column is not to be taken for a list of links. */
function checkUneven(rows: readonly Row[]): undefined {
  const header = rows.find(({ cells }) => cells.length > 3 && cells[0] === "");
  if (!header || namesEndsInWords(header)) return;
  const ids = new Set(rows.slice(rows.indexOf(header) + 1).map(({ cells }) => cells[0]));
  const columns = new Set(header.cells.slice(1));
  const shared = [...columns].filter((id) => ids.has(id));
  const lone = [...columns, ...ids].find((id) => !ids.has(id) || !columns.has(id));
  if (shared.length < 2 || lone === undefined) return;
  throw userErrorAt(header, `in this matrix, ${quoted(lone)} does not have both a row and a column`);
}

/** Finds a square of entries that ends with the last row. */
function atTheEnd(rows: readonly Row[], hasRowNames: boolean): Matrix | undefined {
  const width = rows[rows.length - 1].cells.length;
  const size = hasRowNames ? width - 1 : width;
  if (size < 2 || size > rows.length) return undefined;
  const [above, body] = [rows.slice(0, -size), rows.slice(-size)];
  const square = body.map(({ line, cells }) => ({ line, cells: cells.slice(width - size) }));
  if (body.some(({ cells }) => cells.length !== width) || !square.every(({ cells }) => cells.every(isEntry)))
    return undefined;
  const before = above.at(-1);
  const hasLoop = square.some(({ cells }, place) => isLink(cells[place]));
  const hasWeights = square.some(({ cells }) => !cells.every(isBit));
  if (before && (namesEndsInWords(before) || (namesEnds(before) && hasLoop && hasWeights))) return undefined;
  if (hasRowNames && (size === 2 || hasLoop)) return undefined;
  const header = before?.cells.length === size && new Set(before.cells).size === size ? before : undefined;
  const titles = header ? above.slice(0, -1) : above;
  const isCounted = header && titles.at(-1)?.cells.join() === String(size);
  // A square that is as narrow as an edge list is a matrix only if it would make no sense as one.
  if (width <= 3) {
    const hasMoreLinks = titles.some(({ cells }) => cells.length === width && cells.every(isNumber));
    if (hasMoreLinks || (hasLoop && hasWeights) || (size === 2 && !isCounted)) return undefined;
    if (hasWeights && !isCounted) checkMirrored(square);
  }
  if (hasRowNames && header)
    throw userErrorAt(header, "the columns of this matrix must be named as its rows are");
  if (!hasRowNames && !header) checkCorner(square);
  return { rows: square, titles, ids: hasRowNames ? body.map(({ cells }) => cells[0]) : header?.cells };
}

function checkMirrored(square: readonly Row[]): void {
  if (square.every(({ cells }, row) => cells.every((cell, column) => cell === square[column].cells[row])))
    return;
  throw userErrorAt(
    square[0],
    'this could be a matrix, or links and their weights. Put the header "from to weight" above links, or the ' +
      "nodes above and before the rows of a matrix",
  );
}

/** A first row and column of 0, 1, 2, … are more likely labels than the weights of a node's links. */
function checkCorner(square: readonly Row[]): void {
  const counts = ({ cells }: Row, place: number) =>
    numberIn(cells[0]) === place && numberIn(square[0].cells[place]) === place;
  if (square.length < 4 || !square.every(counts)) return;
  throw userErrorAt(
    square[0],
    'the first row and column could be uids or weights. Write "uid" in the corner of uids, or put the nodes on a ' +
      "line above weights",
  );
}

/**
 * Above a matrix there may be titles, and its size with a root beside it. Other numbers are refused, since they would
 * mean something. Returns a note if a root is left unused.
 */
function readAbove(rows: readonly Row[], size: number): string | undefined {
  const givesSize = ({ cells: [first, root = "0", more] }: Row) =>
    Number(first) === size && /^\d+$/.test(root) && Number(root) <= size && !more;
  const odd = rows.find((row) => row.cells.every(isEntry) && !givesSize(row));
  const root = rows.find(givesSize)?.cells[1];
  if (!odd) return root && `the file's root, ${root}, is not used, since it may count from 0 or from 1`;
  throw userErrorAt(
    odd,
    `${quoted(odd.cells.join(" "))} is neither the size nor the uids of the ${size} by ${size} matrix below. ` +
      "Correct it, or start it with # to leave it out",
  );
}

function linksOf(rows: readonly Row[], ids: readonly string[], dotMayGroup: boolean): TextLink[] {
  const at = (from: number, to: number) => rows[from].cells[to];
  // Some courses write that every node reaches itself.
  const skipsDiagonal = rows.every(({ cells }, place) => numberIn(cells[place]) === 1);
  const pairs: [from: number, to: number][] = [];
  for (const [from, { cells }] of rows.entries()) {
    for (const [to, cell] of cells.entries())
      if (isLink(cell) && !(from === to && skipsDiagonal)) pairs.push([from, to]);
    checkSize(1, pairs.length / 2);
  }
  checkZeros(rows);
  // One triangle alone cannot be strongly connected, so it stands for both.
  const isTriangle = pairs.every(([from, to]) => from < to) || pairs.every(([from, to]) => from > to);
  const isSymmetric = pairs.every(([from, to]) => numberIn(at(from, to)) === numberIn(at(to, from)));
  const isWeighted = !pairs.every(([from, to]) => isBit(at(from, to)));
  return pairs
    .filter(([from, to]) => !isSymmetric || from <= to)
    .map(([from, to]) => ({
      from: ids[from],
      to: ids[to],
      kind: isTriangle || isSymmetric ? "edge" : "arc",
      weight: isWeighted ? weightIn(at(from, to), dotMayGroup) : undefined,
      line: rows[from].line,
    }));
}

function checkZeros(rows: readonly Row[]): void {
  const between = ({ cells }: Row, place: number) => cells.filter((cell, column) => cell && column !== place);
  const mark = rows.flatMap(between).find((cell) => NO_LINK.test(cell) && !/^[-–]$/.test(cell));
  const zero = rows.find((row, place) => between(row, place).some((cell) => numberIn(cell) === 0));
  if (mark === undefined || zero === undefined) return;
  throw userErrorAt(
    zero,
    `both 0 and ${mark} could mean no link. Use only one of them, or give one link a line`,
  );
}
