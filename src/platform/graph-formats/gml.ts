import { DOMParser } from "@xmldom/xmldom";
import { UserError } from "../../model/base/errors.ts";
import { type LinkList, userErrorAt } from "../../model/network/link-list.ts";
import { namesWeight, quoted } from "./cells.ts";
import { withDeclaredUids } from "./uids.ts";

/** GML is a tree of these: a key, and then a word, a string or a bracketed list. */
interface Entry {
  readonly key: string;
  readonly line: number;
  readonly children: Entry[];
  value?: string;
}

const TOKEN = /\n|#.*|"[^"]*"?|[[\]]|[^\s[\]"]+/g;

export function parseGml(text: string): LinkList {
  const [graph, second] = under(treeOf(text), "graph");
  if (!graph) throw new UserError("this cannot be read as GML: it has no graph [ … ]");
  if (second) throw userErrorAt(second, "a second graph is not read. Save one graph in a file");
  const kind = valueIn(graph, "directed") === "1" ? "arc" : "edge";
  return withDeclaredUids(
    under(graph, "edge").map((edge) => ({
      from: required(edge, "source"),
      to: required(edge, "target"),
      kind,
      attributes: new Map(edge.children.map(({ key, value }) => [key, value])),
      line: edge.line,
    })),
    under(graph, "node").map((node) => ({
      id: required(node, "id"),
      label: valueIn(node, "label") ?? valueIn(node, "name"),
      uid: valueIn(node, "uid"),
      line: node.line,
    })),
    // NetworkX counts the ids from 0, and keeps what its nodes are called in their labels.
    ["label", "id"],
    (name) => namesWeight(name) || name === "value",
  );
}

function treeOf(text: string): Entry {
  const open: Entry[] = [{ key: "", line: 1, children: [] }];
  let line = 1;
  let pending: Entry | undefined;
  const unreadable = (at: number, cause: string) =>
    userErrorAt({ line: at }, `this cannot be read as GML: ${cause}`);
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "\n") line++;
    else if (token.startsWith("#")) continue;
    else if (pending && token !== "]") {
      if (token === "[") open.push(pending);
      else if (!token.startsWith('"')) pending.value = token;
      else if (token.length > 1 && token.endsWith('"')) pending.value = unescaped(token.slice(1, -1));
      else throw unreadable(line, "a quotation mark is not closed");
      line += token.split("\n").length - 1;
      pending = undefined;
    } else if (token === "]" && !pending && open.length > 1) open.pop();
    else if (/^[a-z_]/i.test(token)) {
      pending = { key: token.toLowerCase(), line, children: [] };
      open.at(-1)?.children.push(pending);
    } else throw unreadable(line, `unexpected ${quoted(token)}`);
  }
  const unfinished = pending ?? open[open.length - 1];
  if (unfinished !== open[0])
    throw unreadable(unfinished.line, `the file ends inside ${quoted(unfinished.key)}`);
  return open[0];
}

/** GML writes what is not ASCII as HTML's entities. One that HTML lacks stays as it is. */
function unescaped(text: string): string {
  const read = (entity: string) =>
    new DOMParser({ onError() {} }).parseFromString(`<p>${entity}</p>`, "text/html");
  return text.replace(/&#?\w+;/g, (entity) => read(entity).documentElement?.textContent ?? entity);
}

function under(parent: Entry, wanted: string): Entry[] {
  return parent.children.filter(({ key }) => key === wanted);
}

const valueIn = (parent: Entry, wanted: string) => under(parent, wanted)[0]?.value;

function required(entry: Entry, key: string): string {
  const value = valueIn(entry, key);
  if (value === undefined) throw userErrorAt(entry, `this ${entry.key} has no ${key}`);
  return value;
}
