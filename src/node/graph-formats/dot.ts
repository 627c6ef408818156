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
import { type LinkList, type Mention, userErrorAt, type WrittenLink } from "../../network/link-list.ts";
import { checkSize, MAX_LINKS, MAX_NODES } from "../../network/notation.ts";
import { isNumber, uidIn, weightIn } from "./cells.ts";

type Attributes = Readonly<Record<string, string | undefined>>;

/** The links that Graphviz would draw. A node's name is its uid. */
export function parseDot(text: string): LinkList {
  const links: WrittenLink[] = [];
  const nodes: Mention[] = [];
  const visit = (statements: readonly ClusterStatementASTNode[], inherited: Attributes) => {
    let defaults = inherited;
    for (const statement of statements) {
      if (statement.type === "Subgraph") visit(statement.children, defaults);
      if (statement.type === "Node") nodes.push(mention(statement.id));
      if (statement.type === "AttributeList" && statement.kind === "Edge")
        defaults = { ...defaults, ...attributesOf(statement.children) };
      if (statement.type === "Edge") addLinks(statement, defaults, links, nodes);
    }
  };
  for (const root of syntaxOf(text).children) {
    if (root.type === "Graph") visit(root.children, { dir: root.directed ? "forward" : "none" });
  }
  return { links, nodes };
}

function syntaxOf(text: string): DotASTNode {
  // The syntax tree takes kilobytes a link, so a file with too many is refused first.
  checkSize(1, text.match(/(--|->)\s*["{\d]/g)?.length ?? 0);
  try {
    return parse(text, { maxEdgeChainDepth: MAX_NODES + 1, maxASTNodes: 10 * MAX_LINKS });
  } catch (error) {
    const { message, cause } = error as Error & { cause?: { location?: FileRange; found?: string | null } };
    const found = cause?.found ? JSON.stringify(cause.found) : "end of the file";
    const reason = message.startsWith("Expected") ? `unexpected ${found}` : message;
    throw userErrorAt({ line: cause?.location?.start.line }, `this cannot be read as DOT: ${reason}`);
  }
}

function addLinks(edge: EdgeASTNode, defaults: Attributes, links: WrittenLink[], nodes: Mention[]): void {
  const { dir, style, weight, label } = { ...defaults, ...attributesOf(edge.children) };
  const groups = edge.targets.map(membersOf);
  // An invisible edge only steers the layout.
  if (style?.includes("invis")) {
    for (const node of groups.flat()) nodes.push(node);
    return;
  }
  const kind = dir === "forward" || dir === "back" ? "arc" : "edge";
  const doubt = isNumber(label) ? `the label ${label} may be a weight. Write weight=${label}` : undefined;
  for (let hop = 1; hop < groups.length; hop++) {
    checkSize(1, links.length + groups[hop - 1].length * groups[hop].length);
    for (const tail of groups[hop - 1]) {
      for (const head of groups[hop]) {
        const [from, to] = dir === "back" ? [head.uid, tail.uid] : [tail.uid, head.uid];
        links.push({ from, to, kind, weight: weightIn(weight) ?? doubt, line: head.line });
      }
    }
  }
}

function membersOf(target: EdgeTargetASTNode): Mention[] {
  return (target.type === "NodeRef" ? [target] : target.children).map(({ id }) => mention(id));
}

function mention({ value, location }: LiteralASTNode): Mention {
  const line = location?.start.line;
  return { uid: uidIn(value, line), line };
}

function attributesOf(children: readonly (AttributeASTNode | CommentASTNode)[]): Attributes {
  return Object.fromEntries(
    children.flatMap((child) => (child.type === "Attribute" ? [[child.key.value, child.value.value]] : [])),
  );
}
