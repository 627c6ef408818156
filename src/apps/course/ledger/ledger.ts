// The record from which a folder's reports are made. It is apart from them, so that they can be edited or deleted.
import { jsonWithoutStories } from "../../../report/json.ts";
import type { Account } from "../intake/lms-names.ts";
import type { GradedSubmission } from "../report/results.ts";
import type { AssignmentStamp } from "./assignment-stamp.ts";

export const LEDGER = ".ringleader-grades.json";
export const LEDGER_VERSION = 2;

export interface Row {
  /** One that was read back has no stories: they are in its counterexample files. */
  readonly grade: GradedSubmission;
  /** Whose it is. The id cannot tell, since it drops characters and may be numbered. */
  readonly name: string;
  readonly account?: Account;
  /** The roster's ids of those whose the instructor said it is. */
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
  /** Counts the saves. Where one had to go under another name, the highest is the latest. */
  readonly revision: number;
  readonly assignment: AssignmentStamp;
  /** The folder is an instructor's, and does not only hold one student's own tries. */
  readonly isClass: boolean;
  readonly rows: readonly Row[];
  readonly runs: readonly Run[];
}

export function ledgerText(ledger: Ledger): string {
  return `${jsonWithoutStories({ version: LEDGER_VERSION, ...ledger })}\n`;
}
