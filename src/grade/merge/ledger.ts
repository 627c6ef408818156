// The record from which a folder's reports are made. It is apart from them, so that they can be edited or deleted.
import { resolve } from "node:path";
import { relativePath } from "../../node/source-locations.ts";
import { jsonWithoutStories } from "../../report/json.ts";
import type { GradedSubmission } from "../report/results.ts";
import type { AssignmentStamp } from "./assignment-stamp.ts";
import type { Identity } from "./identity.ts";

export const LEDGER = ".ringleader-grades.json";
export const LEDGER_VERSION = 1;

export interface Row {
  /** One that was read back has no stories: they are in its counterexample files. */
  readonly grade: GradedSubmission;
  /** Each under which it was graded, the latest last. */
  readonly identities: readonly Identity[];
  /** The version of the assignment that gave the grade. */
  readonly version?: string;
  /** Why it may be the same student as another row. */
  readonly doubt?: string;
  /** The grade that this one took the place of. It may be a namesake's, so it is kept out of the feedback. */
  readonly replacement?: { readonly note: string; readonly isDoubtful: boolean };
  /** A run had other code for it, and was stopped before grading that. */
  readonly outdated?: boolean;
}

/** A run's notes stay for as long as one of its grades does. */
export interface Run {
  readonly notes: readonly string[];
  readonly ids: readonly string[];
}

export interface Ledger {
  /** Counts the saves. Where one had to go under another name, the highest is the latest. */
  readonly revision: number;
  readonly assignment: AssignmentStamp;
  readonly rows: readonly Row[];
  readonly runs: readonly Run[];
}

/** Paths are saved relative to the folder, so that a course's files can be moved together. */
export function ledgerText(ledger: Ledger, folder: string): string {
  const rows = withPaths(ledger.rows, (path) => relativePath(path, folder));
  return `${jsonWithoutStories({ version: LEDGER_VERSION, ...ledger, rows })}\n`;
}

export function withAbsolutePaths(ledger: Ledger, folder: string): Ledger {
  return { ...ledger, rows: withPaths(ledger.rows, (path) => resolve(folder, path)) };
}

function withPaths(rows: readonly Row[], convert: (path: string) => string): Row[] {
  return rows.map((row) => ({
    ...row,
    identities: row.identities.map(({ location, roster, ...rest }) => ({
      ...rest,
      location: convert(location),
      roster: roster === undefined ? undefined : convert(roster),
    })),
  }));
}
