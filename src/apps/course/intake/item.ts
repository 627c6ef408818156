import { grouped } from "../../../model/base/words.ts";
import type { Submission } from "../marking/grade.ts";
import type { Account } from "./names.ts";

/** Something found in a folder or zip. A zip inside it is a folder like any other. */
export interface Item {
  /** Relative, with `/`. A folder's ends in one. */
  readonly path: string;
  /** The content, if it is code. Other files are only named. */
  readonly text?: string;
  /** Why it was not read, as the rest of a sentence about it. */
  readonly problem?: string;
  /** Where it is on the disk, unless it is in a zip. */
  readonly file?: string;
}

/** A submission, and what the instructor should know about how it was read. */
export interface Received extends Submission {
  /** Its path, or its name in the class's folder or zip. */
  readonly origin: string;
  /** Whether Canvas marked it as late. */
  readonly late?: boolean;
  readonly notes: readonly string[];
  /** Whose it is. Its id is made from this. */
  readonly name: string;
  /** The student's account, if a learning platform named the submission. */
  readonly account?: Account;
}

/** A submission that has yet to get its id. */
export type Found = Omit<Received, "id">;

export function flag<T extends Pick<Received, "flagged" | "notes">>(submission: T, note: string): T {
  return { ...submission, flagged: true, notes: [...submission.notes, note] };
}

export const isCode = (path: string) => /\.[cm]?[jt]s$/i.test(path);
export const isImportable = (path: string) => isCode(path) || /\.json$/i.test(path);
export const isZip = (path: string) => /\.zip$/i.test(path);
export const isFolder = ({ path }: Item) => path === "" || path.endsWith("/");

/** The file in each grades folder that lists the files that we wrote there. */
export const MANIFEST = ".ringleader-files";

/** This file is in every zip that the playground or `hand-in` writes. Its `automaton` is the entry file. */
export const PROJECT_MANIFEST = "playground.json";

/** What systems and tools leave in a folder. */
export function isClutter(name: string): boolean {
  return name !== MANIFEST && /^(\..*|__MACOSX|node_modules|Thumbs\.db|desktop\.ini)$/is.test(name);
}

export const megabytes = (bytes: number) => `${grouped(bytes / 1e6)} MB`;
