// Work as the end of an address.
import * as z from "zod/mini";
import { UserError } from "../../model/base/errors.ts";
import { MAX_BYTES, readRun, type SharedWork, settingsSchema, sharedSchema, storedRun } from "./work.ts";

/** Browsers refuse a longer address. */
const MAX_LINK_LENGTH = 2e6;

const schema = z.object({
  project: sharedSchema,
  settings: settingsSchema,
  branches: z.optional(z.array(z.unknown())),
  run: z.optional(z.looseObject({ step: z.optional(z.int()) })),
});

/** The part of an address from its `#`, which a browser sends to no server. */
export async function linkTo({ project, settings, runs, step = 0 }: SharedWork): Promise<string> {
  // A playground that knows only version 1 cannot open an answer, and says that it is too old.
  const version = "assignment" in project ? 2 : 1;
  const branches = runs.map(storedRun);
  const run = branches.pop();
  const json = JSON.stringify({
    project: sharedSchema.parse(project),
    settings,
    branches,
    run: run && { ...run, step },
  });
  const zipped = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MAX_LINK_LENGTH || new Blob([json]).size > MAX_BYTES)
    throw new UserError("This is too large for a link. Save all the files instead.");
  return `#v${version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Takes a whole address, or its end. Mail programs break and quote long lines, and a sentence may go on after it. */
export async function readLink(address: string): Promise<SharedWork> {
  const partsOf = (text: string) => /#v(\d+)\.([\w-]*)/.exec(text) ?? [];
  const [, version, joined] = partsOf(address.replace(/(\s|%20|%0[AD])+(>[>\s]*)?/gi, ""));
  if (Number(version) > 2)
    throw new UserError("This link is from a newer playground, which is needed to open it.");
  try {
    const json = await unzipped(joined).catch(() => unzipped(partsOf(address)[2]));
    const { project, settings, branches = [], run } = schema.parse(JSON.parse(json));
    const runs = [...branches, ...(run ? [run] : [])].map((each) => readRun(each, settings));
    return { project, settings, runs, step: run?.step };
  } catch {
    throw new UserError("This link is damaged or cut short, so nothing was opened. Ask for it again.");
  }
}

/** Gzip has a checksum, so any change to the text throws. */
async function unzipped(body: string): Promise<string> {
  const binary = atob(body.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, next) {
      size += chunk.length;
      if (size > MAX_BYTES) throw new RangeError("too large");
      next.enqueue(chunk);
    },
  });
  const zipped = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
  return new Response(zipped.pipeThrough(new DecompressionStream("gzip")).pipeThrough(limit)).text();
}
