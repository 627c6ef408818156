// Which submissions are alike. It is for the instructor's eye, and no score depends on it.
import { dirname, join } from "node:path";
import { fileSize } from "../../../platform/file-size.ts";
import { bundledAssignments, type LoadedAssignment } from "../../../platform/load-assignment.ts";
import { bundledNames, SPECS } from "../../../platform/load-spec.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { readSources } from "../../../platform/sandbox/read-sources.ts";
import type { GradeResult } from "../report/results.ts";
import { type Fingerprints, fingerprintsOf } from "./fingerprints.ts";

/** The least similarity that is listed. */
const THRESHOLD = 0.6;
/** With fewer fingerprints than this in common, a likeness means nothing. */
const MIN_SHARED = 25;
/** A class of 1,000 with the same code has half a million pairs. */
const MAX_PAIRS = 10_000;

/** A submission or a bundled reference, without the fingerprints of the starter. */
export interface Work {
  readonly id: string;
  readonly sources: Sources;
  readonly fingerprints: Fingerprints;
}

export interface Pair {
  readonly works: readonly [Work, Work];
  /** The share of their fingerprints that both have, from 0 to 1. */
  readonly similarity: number;
}

/** Each list has the most alike first. */
export interface Likenesses {
  readonly pairs: readonly Pair[];
  /** Submissions, each with the bundled reference that it is most like. */
  readonly references: readonly Pair[];
}

export const NONE_ALIKE: Likenesses = { pairs: [], references: [] };

/** Those that concern one of these submissions, as the JSON has them. */
export function likenessesOf(
  { pairs, references }: Likenesses,
  submissions: readonly { readonly id: string }[],
): Pick<GradeResult, "similar" | "likeReference"> {
  const ids = new Set(submissions.map(({ id }) => id));
  return {
    similar: pairs
      .filter(({ works }) => works.some(({ id }) => ids.has(id)))
      .map(({ works: [a, b], similarity }) => ({ ids: [a.id, b.id], similarity })),
    likeReference: references
      .filter(({ works }) => ids.has(works[0].id))
      .map(({ works: [own, reference], similarity }) => ({
        id: own.id,
        reference: reference.id,
        similarity,
      })),
  };
}

export async function compare(
  { source, code }: LoadedAssignment,
  submissions: readonly { readonly id: string; readonly sources?: Sources }[],
): Promise<Likenesses> {
  // A student who grades their own work need not wait for this.
  if (submissions.length < 2) return NONE_ALIKE;
  const folder = bundledAssignments().includes(source) ? join(SPECS, source) : dirname(code.file);
  const starter = sourcesAt(join(folder, "starter.ts"));
  const given = starter ? await fingerprintsOf(starter) : new Map();
  const worksOf = (all: typeof submissions) =>
    Promise.all(
      all
        .flatMap(({ id, sources }) => (sources ? [{ id, sources }] : []))
        .map(async (each) => {
          const own = [...(await fingerprintsOf(each.sources))].filter(([hash]) => !given.has(hash));
          return { ...each, fingerprints: new Map(own) };
        }),
    );
  const works = await worksOf(submissions);
  // The assignment's own comes first, so that it wins a tie.
  const names = [...new Set([source, ...bundledNames()])].filter((name) => bundledNames().includes(name));
  const references = await worksOf(names.map((id) => ({ id, sources: referenceOf(id) })));
  return {
    pairs: ranked(works.flatMap((work, place) => alike(work, works.slice(place + 1)))).slice(0, MAX_PAIRS),
    references: ranked(works.flatMap((work) => ranked(alike(work, references)).slice(0, 1))),
  };
}

function sourcesAt(file: string): Sources | undefined {
  return fileSize(file) === undefined ? undefined : readSources(file);
}

/** Without the files that it imports, which have its types and the spec's properties. */
function referenceOf(name: string): Sources | undefined {
  const { entry, files } = sourcesAt(join(SPECS, name, "automaton.ts")) ?? {};
  return entry && files ? { entry, files: { [entry]: files[entry] } } : undefined;
}

function alike(work: Work, others: readonly Work[]): Pair[] {
  const hashes = [...work.fingerprints.keys()];
  return others.flatMap((other) => {
    let shared = 0;
    for (const hash of hashes) if (other.fingerprints.has(hash)) shared++;
    const similarity = Number(((2 * shared) / (hashes.length + other.fingerprints.size)).toFixed(3));
    return shared >= MIN_SHARED && similarity >= THRESHOLD ? [{ works: [work, other], similarity }] : [];
  });
}

function ranked(pairs: Pair[]): Pair[] {
  return pairs.sort((a, b) => b.similarity - a.similarity);
}
