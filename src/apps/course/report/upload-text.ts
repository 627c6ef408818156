import { counted, listed } from "../../../model/base/words.ts";
import type { Upload } from "./results.ts";

/** What went into upload.csv, and everyone who did not. */
export function uploadLines(upload: Upload): string[] {
  const { platform, column, file, filled, held, unmatched, missing, notes } = upload;
  return [
    `Filled in ${counted(filled.length, "grade")} under "${column}", for ${platform}.`,
    ...(file ? [`The file to upload is ${file}.`] : []),
    ...notes,
    ...held.map(({ id, reason }) => `Left for you: ${id}. ${reason}`),
    ...(unmatched.length > 0
      ? [`Not in the roster: ${listed(unmatched)}. Say whose with --assign ID=STUDENT.`]
      : []),
    // A name may have a comma in it.
    ...(missing.length > 0 ? [`No submission from: ${missing.join("; ")}.`] : []),
  ];
}
