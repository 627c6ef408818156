import { readFileSync } from "node:fs";
import { describeThrown, UserError } from "../base/errors.ts";
import type { GraphFile } from "../check/given-graph.ts";
import { mentionsOf, within } from "../network/link-list.ts";
import { checkSize } from "../network/notation.ts";
import { fileSize } from "./file-size.ts";

const MAX_GRAPH_MEGABYTES = 10;
const DOT_OPENING = /^[^#%\n]{0,200}?\b(?:di)?graph(?:\s*"[^"\n]*"|\s+[^\s{"]+)?\s*\{/im;

/** `graph` may name a file, which is then read. */
export async function withGraphFile<Options extends { readonly graph?: string }>(
  options: Options,
): Promise<Options & { readonly graphFile?: GraphFile }> {
  const { graph } = options;
  return typeof graph === "string" && namesFile(graph)
    ? { ...options, graphFile: await read(graph) }
    : options;
}

function namesFile(argument: string): boolean {
  if (/^[\d\s,;>–-]*$/.test(argument)) return false;
  const size = fileSize(argument);
  if (size === undefined) {
    if (/\d\s*[->]|[->]\s*\d|\s/.test(argument) && !/[./\\]/.test(argument)) return false;
    throw new UserError(`--graph takes links such as "1-2 2-3", or a file, and there is no file ${argument}`);
  }
  if (size > MAX_GRAPH_MEGABYTES * 1e6) throw new UserError(`${argument} is over ${MAX_GRAPH_MEGABYTES} MB`);
  return true;
}

async function read(path: string): Promise<GraphFile> {
  const text = textOf(path).replace(/\r\n?/g, "\n");
  const parse =
    /\.(dot|gv)$/i.test(path) || DOT_OPENING.test(text)
      ? (await import("./graph-formats/dot.ts")).parseDot
      : (await import("./graph-formats/edge-list.ts")).parseEdgeList;
  return within(path, () => {
    if (text.includes("\0"))
      throw new UserError("this is not UTF-8 text. Save it as CSV or plain text in UTF-8");
    const list = parse(text);
    checkSize(mentionsOf(list).size, list.links.length);
    return { ...list, path };
  });
}

function textOf(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${describeThrown(error)}`);
  }
}
