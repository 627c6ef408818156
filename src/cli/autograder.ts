import { readFileSync } from "node:fs";
import { Mistake } from "../base/errors.ts";
import { autograderZip } from "../grade/platforms/autograder-zip.ts";
import { plain } from "../report/text.ts";
import { fileSize } from "../workers/file-size.ts";
import { loadAssignment } from "../workers/load-assignment.ts";
import { writeAtomically } from "../workers/write-atomically.ts";
import { print } from "./output.ts";

export async function autograder(
  assignment: string,
  { out, entry }: { out: string; entry?: string },
): Promise<void> {
  // A slip of the command line must not cost the class's submissions.
  if (fileSize(out) && !readFileSync(out).includes("run_autograder"))
    throw new Mistake(`${out} is not an autograder, so it is not replaced`);
  const zip = await autograderZip(await loadAssignment(assignment), entry);
  try {
    writeAtomically(out, zip);
  } catch (error) {
    throw new Mistake(`${out} cannot be written: ${(error as Error).message}`);
  }
  print([plain(`Wrote ${out}. Upload it to Gradescope under "Configure Autograder".`)]);
}
