import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { join, resolve } from "node:path";
import type { SpecResult } from "../check/results.ts";
import { fileContent, type Provenance, type SavedStory } from "../trace/file.ts";
import { writeAtomically } from "./files.ts";
import { isBundled, type SpecSource } from "./load-spec.ts";
import { PACKAGE_ROOT } from "./package-root.ts";
import { displayPath, relativePath } from "./source-locations.ts";

export function provenanceOf(name: string, { spec, automaton }: SpecSource): Provenance {
  return {
    spec: isBundled(spec) ? { name: spec } : { name, file: relativePath(resolve(spec)) },
    automaton: automaton && relativePath(resolve(automaton)),
  };
}

/** A folder that cannot be written, or a run too large to replay, costs the file, never the verdict. */
export function withSavedCounterexamples(
  result: SpecResult,
  provenance: Provenance,
  folder: string,
  saveBundled = true,
): SpecResult {
  const { spec, automaton } = provenance;
  const isOurs = spec.file === undefined && !spec.inCode && automaton === undefined;
  const properties = result.properties.map((property) => {
    const { counterexample } = property;
    if (counterexample === undefined) return property;
    try {
      const saved = { ...provenance, story: counterexample.story };
      const isKnown = isOurs && !saveBundled && property.verdict === "refuted";
      const file = isKnown ? shippedCopy(saved) : saveCounterexample(saved, folder);
      return { ...property, counterexample: { ...counterexample, file } };
    } catch (error) {
      const reason = `the counterexample could not be saved: ${(error as Error).message}`;
      return { ...property, message: property.message ? `${property.message}; ${reason}` : reason };
    }
  });
  return { ...result, properties };
}

/** The package's own file of this run, if it has one. */
function shippedCopy(saved: SavedStory): string | undefined {
  const { pieces, checksum } = fileContent(saved);
  const file = join(PACKAGE_ROOT, "counterexamples", `${stemOf(saved, checksum)}.json`);
  return existsSync(file) && holds(file, pieces()) ? displayPath(file) : undefined;
}

function stemOf({ spec, story }: SavedStory, checksum: string): string {
  return [slug(spec.name), slug(story.failure?.property ?? ""), checksum].filter(Boolean).join("-");
}

/** The name comes from the content, and a file with other content is never replaced. */
function saveCounterexample(saved: SavedStory, folder: string): string {
  const { pieces, checksum } = fileContent(saved);
  const stem = stemOf(saved, checksum);
  for (let copy = 1; ; copy++) {
    const file = join(folder, `${stem}${copy === 1 ? "" : `-${copy}`}.json`);
    if (!existsSync(file)) writeAtomically(file, pieces());
    if (holds(file, pieces())) return file;
  }
}

/** Compares a piece at a time, since the file may be large. */
function holds(file: string, pieces: Iterable<string>): boolean {
  const descriptor = openSync(file, "r");
  try {
    for (const piece of pieces) {
      const wanted = Buffer.from(piece);
      const found = Buffer.alloc(wanted.length);
      readSync(descriptor, found);
      if (!found.equals(wanted)) return false;
    }
    return readSync(descriptor, Buffer.alloc(1)) === 0;
  } finally {
    closeSync(descriptor);
  }
}

export function slug(name: string): string {
  return (name.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-").slice(0, 60);
}
