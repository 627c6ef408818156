import { counted } from "../../model/base/words.ts";
import { userErrorAt } from "../../model/network/link-list.ts";
import type { Row } from "./rows.ts";

/** Places in a row. -1 is for a column that the table lacks. */
export interface Columns {
  readonly from: number;
  readonly to: number;
  readonly weight: number;
  /** Gephi's, which says "Directed" or "Undirected". */
  readonly type: number;
  /** Columns of unknown meaning, by place. */
  readonly others: ReadonlyMap<number, string>;
}

const NAMES = {
  from: /^(node)?(from|source|src|sender|start|origin|u|a|(node|vertex|uid|id)1)(node)?(u?id)?$/,
  to: /^(node)?(to|target|dst|dest|destination|receiver|end|v|b|(node|vertex|uid|id)2)(node)?(u?id)?$/,
  weight: /^(edge|link)?(w|weights?|costs?|length|distance)$/,
  type: /^type$/,
  id: /^(|id|index|no|row|edge|link|(edge|link)id)$/,
};

/** Lower case, without punctuation or a unit in brackets. */
const plain = (cell: string) => cell.toLowerCase().replace(/\(.*\)|\[.*\]|[^\p{L}\p{N}]/gu, "");

/** Whether the row has a name for both ends of a link. */
export function namesEnds({ cells }: Row): boolean {
  return [NAMES.from, NAMES.to].every((name) => cells.some((cell) => name.test(plain(cell))));
}

/** The same, by words that are unlikely to name nodes, as "a" and "node1" do. */
export function namesEndsInWords(row: Row): boolean {
  return namesEnds({ ...row, cells: row.cells.filter((cell) => cell.length > 1 && !/\d$/.test(cell)) });
}

export function isEnd(cell: string): boolean {
  return NAMES.from.test(plain(cell)) || NAMES.to.test(plain(cell));
}

export function namesWeight(name: string): boolean {
  return NAMES.weight.test(plain(name));
}

export function columnsUnder(header: Row): Columns {
  const names = header.cells.map(plain);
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
export function columnsOfBare(rows: readonly Row[]): Columns {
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
