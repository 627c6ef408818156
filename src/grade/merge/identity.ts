// What is known of whose a submission is. An id cannot tell, since it drops characters and may be numbered.
import { createHash } from "node:crypto";
import { basename, dirname, posix } from "node:path";
import type { Sources } from "../../sandbox/guest-code.ts";
import type { Received } from "../intake/item.ts";
import { PROJECT_FOLDER, stemOf } from "../intake/layout.ts";
import { COURSEWORK, ownerOf } from "../intake/lms-names.ts";

export interface Identity {
  /** Its real, absolute path. A zip counts as a folder. */
  readonly location: string;
  /** The folder or zip in which its name told it from its classmates. */
  readonly roster?: string;
  /** The name of its file or folder or, if that is one such as `lcr.ts`, of the folder around it. */
  readonly person: string;
  /** Other names that may be the student's: those of the folders just outside and inside it. */
  readonly aliases: readonly string[];
  /** A learning platform's name for the student. */
  readonly account?: string;
  /** The entry file's name. */
  readonly entry?: string;
  /** A hash of the code. */
  readonly code?: string;
}

const COMMON_NAME = new RegExp(
  `^(my[-_ ]?)?(${COURSEWORK}|main|index|automaton|starter|answer|final|)$`,
  "i",
);

export const hashOf = (content: string | Buffer) => createHash("sha256").update(content).digest("hex");

/** Without the names, so that a file is the same whatever folder it is read from. */
export const codeHash = ({ files }: Sources) => hashOf(JSON.stringify(Object.values(files)));

/** A name that any student might give their work. */
export function isCommonName(name: string, assignment: string): boolean {
  const rest = stemOf(name)
    .toLowerCase()
    .replace(assignment.toLowerCase(), "")
    .replace(/^[-_ ]|[-_ ]$/, "");
  return COMMON_NAME.test(rest) || PROJECT_FOLDER.test(`${name}/`);
}

type Known = Pick<Received, "name" | "location" | "roster" | "wrapper" | "sources">;

/** For the submissions of one run. Paths that were given side by side, as by `class/*`, count as a class. */
export function identitiesOf(submissions: readonly Known[], assignment: string): Identity[] {
  const homes = submissions.map(({ location, roster }) => (roster ? location : homeOf(location, assignment)));
  return submissions.map(({ name, location, roster, wrapper, sources }, place) => {
    const home = homes[place];
    const around = dirname(home);
    const hasSibling = () => homes.some((other) => other !== home && dirname(other) === around);
    const outside = basename(homeOf(around, assignment));
    const [own, outer] = [ownerOf(basename(home)), ownerOf(outside)];
    // Canvas names no folders. A class's reader may also have found that a name only looks like Canvas's.
    const owner = roster
      ? own?.student === name
        ? own
        : undefined
      : (own ?? (outer?.platform === "Canvas" ? undefined : outer));
    return {
      location,
      roster: roster ?? (hasSibling() ? around : undefined),
      person: stemOf(basename(home)).normalize(),
      aliases: roster ? [] : [outside.normalize(), ...(wrapper ? [stemOf(wrapper)] : [])],
      account: owner?.account,
      entry: sources && posix.basename(sources.entry),
      code: sources && codeHash(sources),
    };
  });
}

/** The path, or the nearest folder above it, that has a name of its own. */
function homeOf(path: string, assignment: string): string {
  const up = dirname(path);
  return up !== path && isCommonName(basename(path), assignment) ? homeOf(up, assignment) : path;
}
