// Reading code without running it.
import { createRequire } from "node:module";
import { type AnyNode, type Program, parse } from "acorn";
import type { TransformOptions, TransformResult } from "esbuild";

const esbuild: typeof import("esbuild") = createRequire(import.meta.url)("esbuild");

/** Without types, comments, or declarations that nothing uses. There is no result for code with a syntax error. */
export async function transformed(
  code: string,
  options: TransformOptions,
): Promise<TransformResult | undefined> {
  const settings = { treeShaking: true, legalComments: "none", logLevel: "silent", ...options } as const;
  return esbuild.transform(code, settings).catch(() => undefined);
}

export function parseModule(code: string): Program | undefined {
  try {
    return parse(code, { ecmaVersion: "latest", sourceType: "module", locations: true });
  } catch {
    return undefined;
  }
}

/** A node and all under it, parents first. It does not recurse, since a student's code may nest very deep. */
export function* nodesUnder(root: AnyNode, enters = (_: AnyNode) => true): Generator<AnyNode> {
  for (const stack = [root]; stack.length > 0; ) {
    const node = stack.pop() as AnyNode;
    if (!enters(node)) continue;
    yield node;
    const children: AnyNode[] = Object.values(node)
      .flat()
      .filter((child) => typeof child?.type === "string");
    for (const child of children.sort((a, b) => a.start - b.start).reverse()) stack.push(child);
  }
}
