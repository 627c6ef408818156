import { counted } from "../../model/base/words.ts";
import { type LinkList, userErrorAt, type WrittenLink } from "../../model/network/link-list.ts";
import { bareName, isNumber, quoted, WEIGHT_NAME, weightIn } from "./cells.ts";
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

/** Places in a row. -1 is for a column that the table lacks. */
interface Columns {
  readonly from: number;
  readonly to: number;
  readonly weight: number;
  /** Gephi has this column, which says "Directed" or "Undirected". */
  readonly type: number;
  /** Columns of unknown meaning, by place. */
  readonly others: ReadonlyMap<number, string>;
}

const NAMES = {
  from: /^(node)?(from|source|src|sender|start|origin|u|a|(node|vertex|uid|id)1)(node)?(u?id)?$/,
  to: /^(node)?(to|target|dst|dest|destination|receiver|end|v|b|(node|vertex|uid|id)2)(node)?(u?id)?$/,
  weight: WEIGHT_NAME,
  type: /^type$/,
  id: /^(|id|index|no|row|edge|link|(edge|link)id)$/,
};

/** Whether the row has a name for both ends of a link. */
export function namesEnds({ cells }: Row): boolean {
  return [NAMES.from, NAMES.to].every((name) => cells.some((cell) => name.test(bareName(cell))));
}

/** Whether it names both ends by words that are unlikely to name nodes, as "a" and "node1" do. */
export function namesEndsInWords(row: Row): boolean {
  return namesEnds({ ...row, cells: row.cells.filter((cell) => cell.length > 1 && !/\d$/.test(cell)) });
}

function isEnd(cell: string): boolean {
  return NAMES.from.test(bareName(cell)) || NAMES.to.test(bareName(cell));
}

function columnsUnder(header: Row): Columns {
  const names = header.cells.map(bareName);
  const [from, to, weight, type] = [NAMES.from, NAMES.to, NAMES.weight, NAMES.type].map((name) => {
    const [first = -1, second] = [...names.keys()].filter((place) => name.test(names[place]));
    if (second === undefined) return first;
    const [a, b] = [header.cells[first], header.cells[second]];
    throw userErrorAt(header, `the columns "${a}" and "${b}" mean the same. Rename or remove one`);
  });
  const isKnown = (name: string) => Object.values(NAMES).some((known) => known.test(name));
  const others = new Map([...header.cells.entries()].filter(([place]) => !isKnown(names[place])));
  if (from >= 0 && to >= 0) return { from, to, weight, type, others };
  if (names.length === 2 || (names.length === 3 && weight === 2))
    return { from: 0, to: 1, weight, type: -1, others: new Map() };
  throw userErrorAt(header, 'it is unclear which columns are the ends of a link. Name them "from" and "to"');
}

/** With no header, only rows that can be nothing but two ends and perhaps a weight are taken. */
function columnsOfBare(rows: readonly Row[]): Columns {
  const fix =
    'Give one link a line, under a header such as "from to weight". Or put a colon after a node that is ' +
    "followed by its neighbours, or make a matrix square";
  const width = rows[0].cells.length;
  const odd = rows.find(({ cells }) => cells.length !== width);
  if (odd) {
    const cause = `it has ${counted(odd.cells.length, "cell")}, but line ${rows[0].line} has ${width}`;
    throw userErrorAt(odd, `${cause}. ${fix}`);
  }
  if (width > 3)
    throw userErrorAt(rows[0], `it has ${width} cells, and a link is two uids and a weight. ${fix}`);
  if (width === 3 && listsNeighbours(rows))
    throw userErrorAt(
      rows[0],
      `this could be a link and its weight, or a node and its two neighbours. ${fix}`,
    );
  return { from: 0, to: 1, weight: 2, type: -1, others: new Map() };
}

function listsNeighbours(rows: readonly Row[]): boolean {
  const listed = new Map(rows.map(({ cells: [node, ...others] }) => [node, others]));
  return rows.every(({ cells: [node, ...others] }) =>
    others.every((other) => listed.get(other)?.includes(node)),
  );
}
