// Whether a folder's grades are for the assignment that is being graded.

import { realpathSync } from "node:fs";
import { UserError } from "../../../model/base/errors.ts";
import { bundledAssignments, type LoadedAssignment } from "../../../platform/load-assignment.ts";
import { slug } from "../../../platform/save.ts";
import { relativePath } from "../../../platform/source-locations.ts";
import { unmarked } from "../../../usercode/marks.ts";
import { hashOf } from "./identity.ts";

export interface AssignmentStamp {
  readonly name: string;
  readonly points: readonly (readonly [property: string, worth: number])[];
  /** A bundled name, or the file's path from the folder. Like `version`, version 0.1.0 did not record it. */
  readonly source?: string;
  /** A hash of its code. */
  readonly version?: string;
}

export class OtherAssignment extends UserError {
  /** A folder to use in its place. */
  readonly alternative: string;

  constructor(
    folder: string,
    { name, source }: AssignmentStamp,
    wanted: string,
    /** The folder holds only one student's own tries at an assignment of another name. */
    readonly isPersonal: boolean,
  ) {
    const alternative = `${folder.replace(/[/\\]+$/, "")}-${slug(wanted) || "2"}`;
    const other =
      name === wanted
        ? `another assignment named "${name}"${source ? ` (${source})` : ""}`
        : `the assignment "${name}"`;
    const path = /^[\w./-]+$/.test(alternative) ? alternative : `"${alternative}"`;
    super(
      `${folder} holds grades for ${other}, so nothing was written. Give this one its own folder: add --out ${path}`,
    );
    this.alternative = alternative;
  }
}

/** `folder` is a real path. */
export function stampOf({ assignment, code, source }: LoadedAssignment, folder: string): AssignmentStamp {
  return {
    name: assignment.spec.name,
    points: Object.entries(assignment.points),
    source: bundledAssignments().includes(source)
      ? source
      : `./${relativePath(realpathSync(code.file), folder)}`.replace(/^\.\/\.\./, ".."),
    // Without what the bundler makes of the files' names, so that a moved or renamed file is still the same.
    version: hashOf(unmarked(code.code).replace(/^\/\/ .*$|\b\w+_default\b/gm, "")),
  };
}

/** True also for a later edit of it, unless no property is left. */
export function isSameAssignment(earlier: AssignmentStamp, next: AssignmentStamp): boolean {
  if (earlier.name !== next.name) return false;
  if (earlier.source === undefined) return hasSamePoints(earlier, next);
  const sharesProperty = earlier.points.some(([name]) => new Map(next.points).has(name));
  return earlier.version === next.version || (earlier.source === next.source && sharesProperty);
}

export function hasSamePoints({ points: earlier }: AssignmentStamp, { points }: AssignmentStamp): boolean {
  const worths = new Map(points);
  return earlier.length === worths.size && earlier.every(([name, worth]) => worths.get(name) === worth);
}
