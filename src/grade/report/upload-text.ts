import { counted, listed } from "../../base/words.ts";
import type { Upload } from "./results.ts";

/** What went into upload.csv, and everyone who did not. */
export function uploadLines({ platform, column, filled, held, unmatched, missing, notes }: Upload): string[] {
  return [
    `Filled in ${counted(filled.length, "grade")} under "${column}", for ${platform}.`,
    ...notes,
    ...held.map(({ id, reason }) => `Left for you: ${id}. ${reason}`),
    ...(unmatched.length > 0 ? [`Not in the roster: ${listed(unmatched)}.`] : []),
    // A name may have a comma in it.
    ...(missing.length > 0 ? [`No submission from: ${missing.join("; ")}.`] : []),
  ];
}
