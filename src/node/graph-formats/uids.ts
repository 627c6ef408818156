import { type LinkList, mentionsOf, userErrorAt, type WrittenLink } from "../../network/link-list.ts";
import { checkSize } from "../../network/notation.ts";
import { isNumber, NO_VALUE, quoted, uidIn } from "./cells.ts";

/** A link between two nodes as the file spells them. */
export interface TextLink extends Omit<WrittenLink, "from" | "to"> {
  readonly from: string;
  readonly to: string;
}

export interface TextNode {
  readonly id: string;
  readonly label?: string;
  readonly line?: number;
}

/** A node that GraphML or GML declares. */
export interface DeclaredNode extends TextNode {
  /** Its attribute of that name. */
  readonly uid?: string;
}

const MAX_NAME = 60;
const UID = /^\d{1,15}$/;

/** Numbers are uids. Names get the uids 1, 2, 3, … in the order of `nodes`, and then of the links. */
export function withUids(links: readonly TextLink[], nodes: readonly TextNode[] = []): LinkList {
  const ends = links.flatMap(({ from, to, line }) => [from, to].map((id) => ({ id, line })));
  const firsts = new Map<string, TextNode>();
  for (const node of [...nodes, ...ends]) if (!firsts.has(node.id)) firsts.set(node.id, node);
  const labels = new Map(nodes.flatMap(({ id, label }) => (label ? [[id, label]] : [])));
  const all = [...firsts.values()].map((node) => ({ ...node, label: labels.get(node.id) }));
  const numbered = !all.some(({ id }) => isNumber(id));
  if (numbered) checkNames(all);
  const uidOf = ({ id, line }: TextNode) => {
    // Among numbers, a word is more likely a slip than a node.
    if (!isNumber(id))
      throw userErrorAt(
        { line },
        `${quoted(id)} is not a uid. Give all nodes whole numbers, or all of them names`,
      );
    return uidIn(id, line);
  };
  return linkList(links, all, numbered ? undefined : all.map(uidOf));
}

/** The uids are the first of the `sources` that is a different whole number for every node, or else 1, 2, 3, …. */
export function withDeclaredUids(
  links: readonly TextLink[],
  nodes: readonly DeclaredNode[],
  sources: readonly ("id" | "label")[],
): LinkList {
  checkSize(nodes.length, links.length);
  const ids = new Set<string>();
  for (const node of nodes) {
    if (ids.has(node.id)) throw userErrorAt(node, `two nodes have the id ${quoted(node.id)}`);
    ids.add(node.id);
  }
  for (const link of links) {
    const unknown = [link.from, link.to].find((id) => !ids.has(id));
    if (unknown !== undefined) throw userErrorAt(link, `no node has the id ${quoted(unknown)}`);
  }
  if (nodes.some(({ uid }) => uid !== undefined)) return linkList(links, nodes, statedUids(nodes));
  const uids = sources
    .filter((source) => nodes.every((node) => UID.test(node[source] ?? "")))
    .map((source) => nodes.map((node) => Number(node[source])))
    .find((numbers) => new Set(numbers).size === nodes.length);
  return linkList(links, nodes, uids);
}

function statedUids(nodes: readonly DeclaredNode[]): number[] {
  const uids = new Set<number>();
  for (const node of nodes) {
    if (node.uid === undefined) throw userErrorAt(node, "this node has no uid, though others do");
    const uid = uidIn(node.uid, node.line);
    if (uids.has(uid)) throw userErrorAt(node, `two nodes have the uid ${uid}`);
    uids.add(uid);
  }
  return [...uids];
}

/** Nothing declares a name, so a slip in one would quietly make another node, or two into one. */
function checkNames(nodes: readonly TextNode[]): void {
  const spellings = new Map<string, string>();
  for (const { id, line } of nodes) {
    if (NO_VALUE.test(id))
      throw userErrorAt({ line }, `${quoted(id)} stands for a missing value, not a node`);
    if (id.includes("\uFFFD"))
      throw userErrorAt({ line }, `the name ${quoted(id)} is not UTF-8 text. Save the file in UTF-8`);
    const folded = id.length > 1 ? id.toLowerCase().replace(/\s+/g, " ") : id;
    const other = spellings.get(folded);
    if (other !== undefined) {
      const fix = "Spell them alike, or rename one";
      throw userErrorAt({ line }, `${quoted(other)} and ${quoted(id)} could be one node or two. ${fix}`);
    }
    spellings.set(folded, id);
  }
}

function linkList(
  links: readonly TextLink[],
  nodes: readonly TextNode[],
  given?: readonly number[],
): LinkList {
  const uids = new Map(nodes.map(({ id }, place) => [id, given?.[place] ?? place + 1]));
  const uidOf = (id: string) => uids.get(id) as number;
  const names = nodes.flatMap(({ id, label }) => {
    const name = (label || id).replace(/\s+/g, " ").trim();
    const isPlain = name === "" || (isNumber(name) && Number(name.replace(",", ".")) === uidOf(id));
    return isPlain ? [] : [[uidOf(id), name.length > MAX_NAME ? `${name.slice(0, MAX_NAME)}…` : name]];
  });
  const list = {
    links: links.map((link) => ({ ...link, from: uidOf(link.from), to: uidOf(link.to) })),
    nodes: nodes.map(({ id, line }) => ({ uid: uidOf(id), line })),
    ...(names.length > 0 && { names: Object.fromEntries(names) }),
    ...(given === undefined && { numbered: true }),
  };
  checkSize(mentionsOf(list).size, links.length);
  return list;
}
