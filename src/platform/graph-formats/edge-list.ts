import { type LinkList, userErrorAt, type WrittenLink } from "../../model/network/link-list.ts";
import { isNumber, quoted, weightIn } from "./cells.ts";
import { type Columns, columnsOfBare, columnsUnder, isEnd, namesEnds, namesEndsInWords } from "./columns.ts";
import { isPair, type Row, type Table, titleOrLink } from "./rows.ts";
import { type TextLink, withUids } from "./uids.ts";

const KINDS = new Map<string | undefined, WrittenLink["kind"]>([
  ["directed", "arc"],
  ["undirected", "edge"],
]);

interface Layout {
  readonly header?: Row;
  readonly data: readonly Row[];
}

/** A table with a link in each row, perhaps under a title or a header. */
export function edgeListIn(table: Table): LinkList {
  const { header, data } = layoutOf(table);
  const columns = header ? columnsUnder(header) : columnsOfBare(data);
  const wide = header && data.find(({ cells }) => cells.length > header.cells.length);
  if (wide) throw userErrorAt(wide, `it has more cells than the header on line ${header.line}`);
  return withUids(data.map((row) => linkIn(row, columns, table.delimiter)));
}

function layoutOf({ rows, delimiter }: Table): Layout {
  const firstPair = rows.findIndex(isPair);
  const above = firstPair < 0 ? rows : rows.slice(0, firstPair);
  // Where spaces part the cells, a title such as "from a to b" has the words of a header, but not its width.
  const fits = (row: Row, place: number) =>
    delimiter !== " " || row.cells.length === rows[place + 1]?.cells.length;
  if (firstPair < 0) return layoutOfNames(rows, fits);
  if (firstPair === 0 && opensWithCounts(rows) && !rows.slice(1).some(isPair))
    return layoutOfNames(rows.slice(1), () => true);
  const named = above.findIndex((row, place) => namesEnds(row) && fits(row, place));
  if (named >= 0) return { header: rows[named], data: rows.slice(named + 1) };
  const data = rows.slice(firstPair);
  const width = data[0].cells.length;
  checkHeading(above, data, delimiter);
  const header = above.at(-1);
  if (header?.cells.length === width && (delimiter !== " " || width === 2)) return { header, data };
  if (!opensWithCounts(data)) return { data };
  throw userErrorAt(
    data[0],
    `this could be the link ${data[0].cells.join("-")}, or the numbers of nodes and links. Put the header ` +
      '"from to" above a link, or # before the numbers',
  );
}

/**
 * A title, a header and a link between names are all words. But a network is connected, so a row none of whose words
 * is in another row is no link of it.
 */
function layoutOfNames(rows: readonly Row[], fits: (row: Row, place: number) => boolean): Layout {
  const uses = new Map<string, number>();
  for (const { cells } of rows) for (const cell of new Set(cells)) uses.set(cell, (uses.get(cell) ?? 0) + 1);
  const standsApart = ({ cells }: Row) => cells.every((cell) => isNumber(cell) || uses.get(cell) === 1);
  const hasUids = rows[rows.length - 1].cells.filter(isNumber).length > 1;
  // Single letters name nodes as often as they name columns.
  const isSure = (row: Row, place: number) =>
    hasUids || namesEndsInWords(row) || (place === 0 && row.cells[0].toLowerCase() === "u");
  const named = rows.findIndex(
    (row, place) =>
      namesEnds(row) &&
      !row.attributes &&
      fits(row, place) &&
      isSure(row, place) &&
      (hasUids || row.cells.every((cell) => !isEnd(cell) || uses.get(cell) === 1)),
  );
  if (named >= 0) return { header: rows[named], data: rows.slice(named + 1) };
  const width = rows[rows.length - 1].cells.length;
  const isTitle = (row: Row) => standsApart(row) && row.cells.length !== width && !row.attributes;
  const data = rows.slice(
    Math.max(
      0,
      rows.findIndex((row) => !isTitle(row)),
    ),
  );
  if (data.length > 1 && standsApart(data[0]) && !data[0].attributes) {
    throw userErrorAt(
      data[0],
      `${quoted(data[0].cells.join(" "))} could be a title, a header, or a link that is not connected to the rest. ` +
        'Start a title with #, and name the columns of a header "from" and "to"',
    );
  }
  const wordy = data.find(({ cells }) => cells.length > 2 && !isNumber(cells[2]));
  if (!wordy) return { data };
  throw userErrorAt(
    wordy,
    `${quoted(wordy.cells.join(" "))} is more than two names and a weight. Quote a name that has spaces, put a ` +
      'colon after a node that is followed by its neighbours, or add a header such as "from to note"',
  );
}

function linkIn({ cells, line, attributes }: Row, columns: Columns, delimiter: string): TextLink {
  if (!cells[columns.from] || !cells[columns.to])
    throw userErrorAt({ line }, "a link needs a uid at both ends");
  const unnamed =
    columns.weight < 0 ? [...columns.others].find(([place]) => isNumber(cells[place])) : undefined;
  return {
    from: cells[columns.from],
    to: cells[columns.to],
    kind: KINDS.get(cells[columns.type]?.toLowerCase()) ?? "pair",
    weight: unnamed
      ? `the column "${unnamed[1]}" may hold weights. Name it "weight", or remove it`
      : weightIn(attributes?.weight ?? cells[columns.weight], delimiter === ";"),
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
    if (row.attributes || ends.some((cell) => isNumber(cell) || names.has(cell))) throw titleOrLink(row);
    for (const cell of ends) names.add(cell);
  }
}

/** Some lists open with their numbers of nodes and links. */
function opensWithCounts([first, ...rest]: readonly Row[]): boolean {
  const [nodes, links] = first.cells.map(Number);
  return !first.attributes && first.cells.length === 2 && links === rest.length && nodes === countNodes(rest);
}

function countNodes(rows: readonly Row[]): number {
  return new Set(rows.flatMap(({ cells }) => cells.slice(0, 2))).size;
}
