// Code as fingerprints of its syntax, which renaming, layout, comments and types do not change.
import { SourceMap } from "node:module";
import { WinnowFilter } from "@dodona/dolos-core";
import { type AnyNode, parse } from "acorn";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { transform } from "../../../platform/sandbox/toolchain.ts";

/** A match is at least this many nodes of the syntax tree in a row, which is about a line. */
const MATCH_LENGTH = 10;
/** What is beyond is not compared. It is some 2,000 lines. */
const MAX_TOKENS = 20_000;

/** Where in the submission a fingerprint comes from. Lines count from 0. */
export interface Span {
  readonly path: string;
  readonly lines: readonly number[];
}

export type Fingerprints = ReadonlyMap<number, readonly Span[]>;

/** A file that does not parse has none. */
export async function fingerprintsOf({ files }: Sources): Promise<Fingerprints> {
  // An automaton is short, so none of its fingerprints is winnowed out.
  const filter = new WinnowFilter(MATCH_LENGTH, 1);
  const found = new Map<number, Span[]>();
  let room = MAX_TOKENS;
  for (const [path, text] of Object.entries(files)) {
    const tokens = room > 0 && !/\.json$/i.test(path) ? await tokensOf(text, room).catch(() => []) : [];
    room -= tokens.length;
    for (const { hash, start, stop } of filter.fingerprints(tokens.map(({ kind }) => kind))) {
      const span = { path, lines: [...new Set(tokens.slice(start, stop + 1).map(({ line }) => line))] };
      if (!found.get(hash)?.push(span)) found.set(hash, [span]);
    }
  }
  return found;
}

async function tokensOf(text: string, most: number): Promise<{ kind: string; line: number }[]> {
  // Without types, comments, or declarations that nothing uses.
  const output = await transform(text, {
    loader: "ts",
    treeShaking: true,
    sourcemap: "external",
    logLevel: "silent",
  });
  const program = parse(output.code, { ecmaVersion: "latest", sourceType: "module", locations: true });
  const map = new SourceMap(JSON.parse(output.map));
  const tokens = [];
  for (const node of nodesUnder(program)) {
    const kind = kindOf(node);
    if (kind === undefined || !node.loc) continue;
    const place = map.findEntry(node.loc.start.line - 1, node.loc.start.column);
    if (tokens.push({ kind, line: "originalLine" in place ? place.originalLine : 0 }) >= most) break;
  }
  return tokens;
}

/** A node and all under it but imports, parents first. It does not recurse, since a student's code may nest very deep. */
function* nodesUnder(root: AnyNode): Generator<AnyNode> {
  for (const stack = [root]; stack.length > 0; ) {
    const node = stack.pop() as AnyNode;
    if (node.type === "ImportDeclaration") continue;
    yield node;
    const children: AnyNode[] = Object.values(node)
      .flat()
      .filter((child) => typeof child?.type === "string");
    for (const child of children.sort((a, b) => a.start - b.start).reverse()) stack.push(child);
  }
}

/** Every name is alike, and so is every string. What a copier adds or drops at will has no kind. */
function kindOf(node: AnyNode): string | undefined {
  if (/^(Program|BlockStatement|ExpressionStatement|ReturnStatement|EmptyStatement)$/.test(node.type))
    return undefined;
  if (node.type.includes("Function")) return "Function";
  if (node.type === "Literal") return typeof node.value === "string" ? "string" : String(node.value);
  return "operator" in node ? node.operator.replace(/^([=!])==$/, "$1=") : node.type;
}
