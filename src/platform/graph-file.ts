import { readFileSync } from "node:fs";
import type { GraphFile } from "../check/given-graph.ts";
import { describeThrown, UserError } from "../model/base/errors.ts";
import { within } from "../model/network/link-list.ts";
import { fileSize } from "./file-size.ts";

const MAX_GRAPH_MEGABYTES = 10;
/** A byte order mark outranks it. A file whose declaration reads as ASCII is not UTF-16, whatever that says. */
const XML_ENCODING = /^\s*<\?xml\s[^>]*encoding\s*=\s*["'](?!utf)([\w.:-]+)/i;

/** `graph` may name a file, which is then read. */
export async function withGraphFile<Options extends { readonly graph?: string; readonly ring?: string }>(
  options: Options,
): Promise<Options & { readonly graphFile?: GraphFile }> {
  const { graph, ring } = options;
  if (typeof ring === "string" && /[^\d\s,;]/.test(ring) && fileSize(ring) !== undefined)
    throw new UserError(`--ring takes uids, such as 3,1,2. To read them from a file, use --graph ${ring}`);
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
  const { parserFor } = await import("./graph-formats/formats.ts");
  const { legacyHookDecode } = await import("@exodus/bytes/encoding.js");
  let text: string;
  try {
    const bytes = readFileSync(path);
    text = legacyHookDecode(bytes, XML_ENCODING.exec(bytes.toString("latin1", 0, 200))?.[1]);
  } catch (error) {
    throw new UserError(`${path} cannot be read: ${describeThrown(error)}`);
  }
  return { ...within(path, await parserFor(path, text.normalize().replace(/\r\n?/g, "\n"))), path };
}
