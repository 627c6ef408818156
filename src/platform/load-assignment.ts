import { join } from "node:path";
import { type Assignment, isAssignment } from "../model/assignment.ts";
import { UserError } from "../model/base/errors.ts";
import { listed, suggestion } from "../model/base/words.ts";
import { compile } from "./compile.ts";
import { fileSize } from "./files.ts";
import { type Compiled, defaultExportOf } from "./load-module.ts";
import { bundledNames, SPECS } from "./load-spec.ts";

export interface LoadedAssignment {
  readonly assignment: Assignment;
  readonly code: Compiled;
  /** A bundled name, or a file. */
  readonly source: string;
}

export function bundledAssignments(): string[] {
  return bundledNames().filter((name) => fileSize(join(SPECS, name, "assignment.ts")) !== undefined);
}

export async function loadAssignment(source: string): Promise<LoadedAssignment> {
  const bundled = bundledAssignments().includes(source);
  if (!bundled && !/[./\\]/.test(source)) {
    throw new UserError(
      `there is no assignment "${source}".${suggestion(source, bundledAssignments())} Give a file, or one of ${listed(bundledAssignments())}`,
    );
  }
  const code = await compile(bundled ? join(SPECS, source, "assignment.ts") : source);
  const assignment = await defaultExportOf(code);
  if (isAssignment(assignment)) return { assignment, code, source };
  throw new UserError(`${source}: the default export must be assignment({ spec, … })`);
}
