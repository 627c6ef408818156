import {
  type AttributeASTNode,
  type ClusterStatementASTNode,
  type CommentASTNode,
  type DotASTNode,
  type EdgeASTNode,
  type EdgeTargetASTNode,
  type FileRange,
  type LiteralASTNode,
  parse,
} from "@ts-graphviz/ast";
import { type LinkList, userErrorAt } from "../../model/network/link-list.ts";
import { checkSize, MAX_LINKS, MAX_NODES } from "../../model/network/notation.ts";
import { labelAsWeight, weightIn } from "./cells.ts";
import { type TextLink, type TextNode, withUids } from "./uids.ts";

type Attributes = Readonly<Record<string, string | undefined>>;

/** The links that Graphviz would draw. */
export function parseDot(text: string): LinkList {
  const links: TextLink[] = [];
  const nodes: TextNode[] = [];
  const visit = (statements: readonly ClusterStatementASTNode[], inherited: Attributes) => {
    let defaults = inherited;
    for (const statement of statements) {
      if (statement.type === "Subgraph") visit(statement.children, defaults);
      if (statement.type === "Node") {
        const { label } = attributesOf(statement.children);
        // Escapes and markup are for Graphviz to draw.
        nodes.push({ ...mention(statement.id), label: /[\\<]/.test(label ?? "") ? undefined : label });
      }
      if (statement.type === "AttributeList" && statement.kind === "Edge")
        defaults = { ...defaults, ...attributesOf(statement.children) };
      if (statement.type === "Edge") addLinks(statement, defaults, links, nodes);
    }
  };
  for (const root of syntaxOf(text).children) {
    if (root.type === "Graph") visit(root.children, { dir: root.directed ? "forward" : "none" });
  }
  return withUids(links, nodes);
}

function syntaxOf(text: string): DotASTNode {
  // The syntax tree takes kilobytes a link, so a file with too many is refused first.
  checkSize(1, text.match(/(--|->)\s*["{\w]/g)?.length ?? 0);
  try {
    return parse(text, { maxEdgeChainDepth: MAX_NODES + 1, maxASTNodes: 10 * MAX_LINKS });
  } catch (error) {
    const { message, cause } = error as Error & { cause?: { location?: FileRange; found?: string | null } };
    const found = cause?.found ? JSON.stringify(cause.found) : "end of the file";
    const reason = message.startsWith("Expected") ? `unexpected ${found}` : message;
    throw userErrorAt({ line: cause?.location?.start.line }, `this cannot be read as DOT: ${reason}`);
  }
}

function addLinks(edge: EdgeASTNode, defaults: Attributes, links: TextLink[], nodes: TextNode[]): void {
  const { dir, style, weight, label } = { ...defaults, ...attributesOf(edge.children) };
  const groups = edge.targets.map(membersOf);
  for (const node of groups.flat()) nodes.push(node);
  // An invisible edge only steers the layout.
  if (style?.includes("invis")) return;
  const kind = dir === "forward" || dir === "back" ? "arc" : "edge";
  for (let hop = 1; hop < groups.length; hop++) {
    checkSize(1, links.length + groups[hop - 1].length * groups[hop].length);
    for (const tail of groups[hop - 1]) {
      for (const head of groups[hop]) {
        const [from, to] = dir === "back" ? [head.id, tail.id] : [tail.id, head.id];
        links.push({ from, to, kind, weight: weightIn(weight) ?? labelAsWeight(label), line: head.line });
      }
    }
  }
}

function membersOf(target: EdgeTargetASTNode): TextNode[] {
  return (target.type === "NodeRef" ? [target] : target.children).map(({ id }) => mention(id));
}

function mention({ value, location }: LiteralASTNode): TextNode {
  return { id: value, line: location?.start.line };
}

function attributesOf(children: readonly (AttributeASTNode | CommentASTNode)[]): Attributes {
  return Object.fromEntries(
    children.flatMap((child) => (child.type === "Attribute" ? [[child.key.value, child.value.value]] : [])),
  );
}
