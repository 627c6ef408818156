import { replaceFile } from "../../platform/files.ts";
import { loadAssignment } from "../../platform/load-assignment.ts";
import { plain } from "../../report/text.ts";
import { autograderZip } from "../course/autograder.ts";
import { print } from "./output.ts";

const AUTOGRADER = { name: "an autograder", fits: (content: Buffer) => content.includes("run_autograder") };

export async function autograder(
  assignment: string,
  { out, entry }: { out: string; entry?: string },
): Promise<void> {
  replaceFile(out, AUTOGRADER, await autograderZip(await loadAssignment(assignment), entry));
  print([plain(`Wrote ${out}. Upload it to Gradescope under "Configure Autograder".`)]);
}
