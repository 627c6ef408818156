import { type LinkList, userErrorAt } from "../../model/network/link-list.ts";
import { checkSize } from "../../model/network/notation.ts";
import { type TextLink, withUids } from "./uids.ts";

const NODE_AND_COLON = /^[\p{L}\p{N}_.]+\s*:/u;

/** A node and its neighbours on each line. A colon after every node shows it, or else the file's ending must. */
export function adjacencyListIn(text: string, isKnown: boolean): LinkList | undefined {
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
