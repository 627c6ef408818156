// A user's work as it is stored in a draft, a link or a zip. What is read back is not trusted.
import * as z from "zod/mini";
import { checksumOf, fileText } from "../../trace/file.ts";
import { parseFile } from "../../trace/file-schema.ts";
import { sameJson } from "../../trace/json.ts";
import type { Story } from "../../trace/story.ts";
import type { Answer } from "./hand-in.ts";
import { isCode, type Project } from "./project.ts";
import { FAMILY_WORDS, flagsOf, type Settings } from "./settings.ts";

export const MAX_BYTES = 20e6;

/** Checksums of what a run or a result was made with. A run that was only recorded has none for its code. */
export interface Basis {
  readonly code?: string;
  readonly settings: string;
}

export interface Run {
  readonly story: Story;
  readonly basis: Basis;
  /** It is a run of a graded automaton, which `replay` must keep in the sandbox. */
  readonly sandboxed?: boolean;
}

export interface SharedWork {
  readonly project: Project | Answer;
  readonly settings: Settings;
  /** The last is the one on show, at `step`. */
  readonly runs: readonly Run[];
  readonly step?: number;
}

export function codeChecksum({ files, spec, automaton = "" }: Project): string {
  const code = Object.entries(files).filter(([path]) => isCode(path));
  return checksumOf({ spec, automaton, files: Object.fromEntries(code) });
}

/** A limit and `keepGoing` say only how far a search goes, so they put nothing out of date. */
export const settingsChecksum = ({ maxStates: _, keepGoing: __, ...rest }: Settings) =>
  checksumOf(flagsOf(rest));

/** How many steps two runs share, the start included. One may allow more faults than the other. */
export function stepsInCommon(a: Story, b: Story): number {
  if (!sameJson({ ...a.network, environment: 0 }, { ...b.network, environment: 0 })) return 0;
  const differing = a.steps.findIndex((step, place) => !sameJson(step, b.steps[place]));
  return differing < 0 ? a.steps.length : differing;
}

export const continues = (later: Run, earlier: Run) =>
  stepsInCommon(later.story, earlier.story) === earlier.story.steps.length;

export const hasSameSteps = (a: Run, b: Run) =>
  a.story.steps.length === b.story.steps.length && continues(a, b);

/** A run takes the place of those that it continues, so it keeps its number. One with no move is not worth keeping. */
export function withRun(runs: readonly Run[], added: Run): Run[] {
  const kept = runs.filter((run) => run.story.steps.length > 1);
  return [...new Set([...kept.map((run) => (continues(added, run) ? added : run)), added])];
}

/** A zip of the project must not unpack outside its folder. */
export function isPlainPath(path: string): boolean {
  return (
    path.length <= 300 && path.split("/").every((part) => /^(?!\.\.?$|__proto__$)[^\\:\p{Cc}]+$/u.test(part))
  );
}

export const MAX_NAME_LENGTH = 200;

const path = z.string().check(z.refine(isPlainPath));
const name = z.string().check(z.maxLength(MAX_NAME_LENGTH));

export const projectSchema = z
  .object({
    name,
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
  .object({ assignment: name, automaton: path, files: z.record(path, z.string()) })
  .check(z.refine(({ files, automaton }) => Object.hasOwn(files, automaton)));

export const sharedSchema = z.union([projectSchema, answerSchema]);

// The engine says what is wrong with a value, so a half-typed one must not keep a draft from opening.
export const settingsSchema = z.object({
  network: z.optional(z.string()),
  family: z.optional(z.enum(FAMILY_WORDS)),
  maxNodes: z.optional(z.number()),
  environment: z.optional(z.record(z.string(), z.union([z.number(), z.boolean(), z.string()]))),
  maxStates: z.optional(z.number()),
  keepGoing: z.optional(z.boolean()),
});

/** `file` is the text of a counterexample file. */
const runSchema = z.object({
  file: z.string(),
  basis: z.optional(z.object({ code: z.optional(z.string()), settings: z.string() })),
});

const texts = new WeakMap<Story, string>();

/** Every move stores all the runs, so each one's text is made once. */
export function storedRun({ story, basis, sandboxed }: Run): z.infer<typeof runSchema> {
  const saved = { spec: { name: "playground" }, ...(sandboxed && { sandboxed: true as const }), story };
  const file = texts.get(story) ?? JSON.stringify(JSON.parse(fileText(saved).text));
  texts.set(story, file);
  return { file, basis };
}

export function readRun(stored: unknown, settings: Settings): Run {
  const { file, basis = { settings: settingsChecksum(settings) } } = runSchema.parse(stored);
  const { story, sandboxed } = parseFile(file);
  return { story, basis, sandboxed };
}
