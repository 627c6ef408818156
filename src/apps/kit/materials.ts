import { readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Assignment } from "../../model/assignment.ts";
import { UserError } from "../../model/base/errors.ts";
import { fileSize } from "../../platform/files.ts";
import { bundledAssignments, type LoadedAssignment } from "../../platform/load-assignment.ts";
import { SPECS } from "../../platform/load-spec.ts";
import { sourceText } from "../../platform/sandbox/read-sources.ts";

/** What lies beside an assignment's file. */
interface Materials {
  readonly name: string;
  readonly starterFile: string;
  readonly starter: string;
  /** The part that its author wrote. */
  readonly handout: string;
}

/** The spec's name, fit for a file. */
export const nameOf = ({ spec }: Assignment) =>
  spec.name.replace(/[^\p{L}\p{N}_-]+/gu, "-").replace(/^-+(?=.)/, "");

export function materialsOf({ assignment, source }: LoadedAssignment, command: string): Materials {
  const folder = bundledAssignments().includes(source) ? join(SPECS, source) : dirname(source);
  const read = (path: string) => {
    if (fileSize(path) === undefined)
      throw new UserError(`${command} needs a ${basename(path)} beside the assignment: there is no ${path}`);
    return sourceText(readFileSync(path));
  };
  const starterFile = join(folder, "starter.ts");
  return {
    name: nameOf(assignment),
    starterFile,
    handout: read(join(folder, "handout.md")),
    starter: read(starterFile),
  };
}
