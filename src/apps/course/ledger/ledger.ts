// The record from which a folder's reports are made. It is a file of its own, so that they can be edited or deleted.
import { createHash } from "node:crypto";
import { realpathSync } from "node:fs";
import { UserError } from "../../../model/base/errors.ts";
import { bundledAssignments, type LoadedAssignment } from "../../../platform/load-assignment.ts";
import type { Sources } from "../../../platform/sandbox/guest-code.ts";
import { slug } from "../../../platform/save.ts";
import { relativePath } from "../../../platform/source-locations.ts";
import { unmarked } from "../../../usercode/marks.ts";
import type { Account } from "../intake/names.ts";
import type { GradedSubmission } from "./results.ts";

export const LEDGER = ".ringleader-grades.json";
export const LEDGER_VERSION = 2;

export interface Row {
  /** A grade that was read back has no stories, since they are in its counterexample files. */
  readonly grade: GradedSubmission;
  /** Whose it is. The id cannot tell, since it drops characters and may be numbered. */
  readonly name: string;
  readonly account?: Account;
  /** The roster's ids of the students to whom the instructor has assigned this row. */
  readonly students?: readonly string[];
  /** A hash of the code that gave the grade. */
  readonly code?: string;
  /** Hashes of the code that it had before. */
  readonly earlier?: readonly string[];
  /** The version of the assignment that gave the grade. */
  readonly version?: string;
  /** Why this code may not be what the student meant to have graded. */
  readonly doubt?: string;
  /** What is wrong with a later upload, in place of which this grade is kept. */
  readonly unread?: string;
  /** A run had other code for it, and was stopped before grading that. */
  readonly outdated?: boolean;
}

/** A run's notes stay for as long as one of its grades does. */
export interface Run {
  readonly notes: readonly string[];
  readonly ids: readonly string[];
}

export interface Ledger {
  /** It counts the saves. Where one had to go under another name, the highest revision is the latest. */
  readonly revision: number;
  readonly assignment: AssignmentStamp;
  /** The folder is an instructor's, and does not only hold one student's own tries. */
  readonly isClass: boolean;
  readonly rows: readonly Row[];
  readonly runs: readonly Run[];
}

export const hashOf = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex");

/** A hash of the files without their names, so that a file is the same whatever folder it is read from. */
export const codeHash = ({ files }: Sources) => hashOf(JSON.stringify(Object.values(files)));

/** What tells whether a folder's grades are for the assignment that is being graded. */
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
    // The hash leaves out what the bundler makes of the files' names, so that a moved or renamed file is the same.
    version: hashOf(unmarked(code.code).replace(/^\/\/ .*$|\b\w+_default\b/gm, "")),
  };
}

/** A later edit of an assignment counts as the same one, unless none of its properties is left. */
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
