import { DOMParser, type Element, ParseError } from "@xmldom/xmldom";
import { type LinkList, userErrorAt } from "../../model/network/link-list.ts";
import { checkSize } from "../../model/network/notation.ts";
import { type DeclaredLink, type DeclaredNode, withDeclaredUids } from "./uids.ts";

/** An attribute that `<data>` elements may give. */
interface Key {
  readonly id: string;
  readonly name: string;
  readonly domain: string;
  readonly fallback?: string;
}

export function parseGraphMl(text: string): LinkList {
  const root = rootOf(text);
  const [graph, second] = root.getElementsByTagNameNS("*", "graph");
  if (!graph) throw errorAt(root, "it has no <graph>");
  if (second) throw errorAt(second, "a second or nested <graph> is not read. Save one graph, with no groups");
  const [hyperedge] = childrenOf(graph, "hyperedge");
  if (hyperedge) throw errorAt(hyperedge, "a <hyperedge> is not read: a link has two ends");
  const keys = childrenOf(root, "key").map((key) => ({
    id: required(key, "id"),
    name: (key.getAttribute("attr.name") ?? required(key, "id")).toLowerCase(),
    domain: key.getAttribute("for") ?? "all",
    fallback: textOf(childrenOf(key, "default")[0]),
  }));
  const directed = graph.getAttribute("edgedefault") === "directed";
  return withDeclaredUids(
    childrenOf(graph, "edge").map((edge) => linkOf(edge, keys, directed)),
    childrenOf(graph, "node").map((node) => nodeOf(node, keys)),
    ["id", "label"],
  );
}

function rootOf(text: string): Element {
  // The tree takes kilobytes a link, so a file with too many is refused first.
  checkSize(1, text.match(/<edge\s/g)?.length ?? 0);
  let cause: string | undefined;
  const onError = (level: string, message: string) => {
    if (level === "warning") return;
    cause ??= message;
    throw new Error(message);
  };
  try {
    // A declaration must come first, and is of no use once the bytes are text.
    const body = text.replace(/<\?xml\s[^>\n]*>/, "");
    return new DOMParser({ onError }).parseFromString(body, "text/xml").documentElement as Element;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const line = error.locator?.lineNumber || undefined;
    throw userErrorAt({ line }, `this cannot be read as GraphML: ${(cause ?? error.message).slice(0, 200)}`);
  }
}

function nodeOf(node: Element, keys: readonly Key[]): DeclaredNode {
  const data = dataOf(node, keys);
  return {
    id: required(node, "id"),
    label: data.get("label") || data.get("name") || textOf(drawn(node, "NodeLabel")),
    uid: data.get("uid"),
    line: node.lineNumber,
  };
}

function linkOf(edge: Element, keys: readonly Key[], byDefault: boolean): DeclaredLink {
  const own = edge.getAttribute("directed");
  // yEd calls every graph directed, and leaves the arrowheads off an edge that is not.
  const arrows = drawn(edge, "Arrows");
  const isPlain = arrows?.getAttribute("source") === "none" && arrows.getAttribute("target") === "none";
  return {
    from: required(edge, "source"),
    to: required(edge, "target"),
    kind: (own === null ? byDefault : own === "true" || own === "1") && !isPlain ? "arc" : "edge",
    attributes: new Map([["label", textOf(drawn(edge, "EdgeLabel"))], ...dataOf(edge, keys)]),
    line: edge.lineNumber,
  };
}

/** An element's attributes by name. NetworkX declares a key for each type that one attribute's values have. */
function dataOf(element: Element, keys: readonly Key[]): Map<string, string> {
  const own = keys.filter(({ domain }) => domain === "all" || domain === element.localName);
  const data = new Map(own.flatMap(({ name, fallback }) => (fallback ? [[name, fallback]] : [])));
  for (const child of childrenOf(element, "data")) {
    const id = required(child, "key");
    const value = textOf(child);
    if (value) data.set(own.find((key) => key.id === id)?.name ?? id.toLowerCase(), value);
  }
  return data;
}

/** A part of yEd's drawing of the element. */
function drawn(element: Element, name: string): Element | undefined {
  return element.getElementsByTagNameNS("*", name)[0];
}

function childrenOf(parent: Element, name: string): Element[] {
  return [...parent.childNodes].filter((child): child is Element => child.localName === name);
}

const textOf = (element: Element | undefined) => element?.textContent?.trim();

function required(element: Element, name: string): string {
  const value = element.getAttribute(name);
  if (!value) throw errorAt(element, `this <${element.localName}> has no ${name}`);
  return value;
}

function errorAt({ lineNumber }: Element, cause: string): Error {
  return userErrorAt({ line: lineNumber }, cause);
}
