// What comes from outside the page: a link, or a saved project. None of it is trusted.
import * as z from "zod/mini";
import { UserError } from "../../model/base/errors.ts";
import type { Environment } from "../../model/network/environment.ts";
import { fileText } from "../../trace/file.ts";
import { parseFile } from "../../trace/file-schema.ts";
import type { Story } from "../../trace/story.ts";
import type { Answer } from "./hand-in.ts";
import type { Project } from "./project.ts";

export const MAX_BYTES = 20e6;
/** Browsers refuse a longer address. */
const MAX_LINK_LENGTH = 2e6;

/** Where the user's choice differs from the spec's. */
export interface Settings {
  /** As `--ring` or `--graph` takes it. */
  readonly network?: string;
  readonly maxNodes?: number;
  readonly environment?: Environment;
  readonly keepGoing?: boolean;
}

export interface SharedWork {
  readonly project: Project | Answer;
  readonly settings: Settings;
  readonly run?: { readonly story: Story; readonly step: number };
}

/** A zip of the project must not unpack outside its folder. */
export function isPlainPath(path: string): boolean {
  return (
    path.length <= 300 && path.split("/").every((part) => /^(?!\.\.?$|__proto__$)[^\\:\p{Cc}]+$/u.test(part))
  );
}

const path = z.string().check(z.refine(isPlainPath));

export const projectSchema = z
  .object({
    name: z.string().check(z.maxLength(200)),
    files: z.record(path, z.string()),
    spec: path,
    automaton: z.optional(path),
    graded: z.optional(z.boolean()),
    folded: z.optional(z.array(path)),
  })
  .check(
    z.refine(({ files, spec, automaton = spec }) =>
      [spec, automaton].every((each) => Object.hasOwn(files, each)),
    ),
  );

const answerSchema = z
  .object({
    assignment: z.string().check(z.maxLength(200)),
    automaton: path,
    files: z.record(path, z.string()),
  })
  .check(z.refine(({ files, automaton }) => Object.hasOwn(files, automaton)));

export const sharedSchema = z.union([projectSchema, answerSchema]);

const schema = z.object({
  project: sharedSchema,
  settings: z.object({
    network: z.optional(z.string()),
    maxNodes: z.optional(z.int()),
    // The engine says what is wrong with any of these.
    environment: z.optional(z.record(z.string(), z.union([z.number(), z.boolean(), z.string()]))),
    keepGoing: z.optional(z.boolean()),
  }),
  run: z.optional(z.object({ file: z.string(), step: z.int() })),
});

/** The part of an address from its `#`, which a browser sends to no server. */
export async function linkTo({ project, settings, run }: SharedWork): Promise<string> {
  // A playground that knows only version 1 cannot open an answer, and says that it is too old.
  const [version, name] = "assignment" in project ? [2, project.assignment] : [1, project.name];
  const file = run && JSON.stringify(JSON.parse(fileText({ spec: { name }, story: run.story }).text));
  const json = JSON.stringify({
    project: sharedSchema.parse(project),
    settings,
    run: run && { file, step: run.step },
  });
  const zipped = new Blob([json]).stream().pipeThrough(new CompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(zipped).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  if (base64.length > MAX_LINK_LENGTH || new Blob([json]).size > MAX_BYTES)
    throw new UserError("This is too large for a link. Save the files and the run instead.");
  return `#v${version}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Takes a whole address, or its end. Mail programs break long lines, so white space is ignored. */
export async function readLink(address: string): Promise<SharedWork> {
  const [, version, body] = /#v(\d+)\.(.*)$/.exec(address.replace(/\s|%20|%0[AD]/gi, "")) ?? [];
  if (Number(version) > 2)
    throw new UserError("This link is from a newer playground, which is needed to open it.");
  try {
    const { project, settings, run } = schema.parse(JSON.parse(await unzipped(body)));
    return { project, settings, run: run && { story: parseFile(run.file).story, step: run.step } };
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
