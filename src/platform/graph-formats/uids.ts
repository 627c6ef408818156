import { type LinkList, mentionsOf, userErrorAt, type WrittenLink } from "../../model/network/link-list.ts";
import { checkSize } from "../../model/network/notation.ts";
import { isNumber, labelAsWeight, NO_VALUE, namesWeight, quoted, uidIn, weightIn } from "./cells.ts";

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
  /** The value of its attribute "uid". */
  readonly uid?: string;
}

export type DeclaredLink = TextLink & { readonly attributes: ReadonlyMap<string, string | undefined> };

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
  // Among numbers, a word is more likely a slip than a node.
  const word = numbered ? undefined : all.find(({ id }) => !isNumber(id));
  const fix = "Give all nodes whole numbers, or all of them names";
  if (word) throw userErrorAt(word, `${quoted(word.id)} is not a uid. ${fix}`);
  return linkList(links, all, numbered ? undefined : all.map(({ id, line }) => uidIn(id, line)));
}

/** The uids are the first of the `sources` that is a different whole number for every node, or else 1, 2, 3, …. */
export function withDeclaredUids(
  edges: readonly DeclaredLink[],
  nodes: readonly DeclaredNode[],
  sources: readonly ("id" | "label")[],
  isWeight = namesWeight,
): LinkList {
  checkSize(nodes.length, edges.length);
  const links = withWeights(edges, isWeight);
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

/** One attribute holds all of a file's weights: `weight`, or else the only one that is named like it. */
function withWeights(edges: readonly DeclaredLink[], isWeight: (name: string) => boolean): TextLink[] {
  const alike = [...new Set(edges.flatMap(({ attributes }) => [...attributes.keys()]))].filter(isWeight);
  const [name, rival] = alike.includes("weight") ? ["weight"] : alike;
  const doubt = rival && `${quoted(name)} and ${quoted(rival)} could both be the weight. Name one "weight"`;
  return edges.map(({ attributes, ...link }) => ({
    ...link,
    weight: doubt ?? weightIn(attributes.get(name)) ?? labelAsWeight(attributes.get("label")),
  }));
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
  const names = nodes.flatMap(({ id, label, line }) => {
    const name = (label || id).replace(/\s+/g, " ").trim();
    if (`${id}${name}`.includes("\uFFFD"))
      throw userErrorAt({ line }, `the name ${quoted(name)} is not UTF-8 text. Save the file in UTF-8`);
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
