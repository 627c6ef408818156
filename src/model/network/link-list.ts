import { UserError } from "../base/errors.ts";

/** A uid where it was written. Links on the command line have no line. */
export interface Mention {
  readonly uid: number;
  readonly line?: number;
}

export interface WrittenLink {
  readonly from: number;
  readonly to: number;
  /** A pair is two cells of a table, which do not say whether they have a direction. */
  readonly kind: "edge" | "arc" | "pair";
  /** A string says why it cannot be read, which matters only to a spec that knows weights. */
  readonly weight?: number | string;
  readonly line?: number;
}

/** A network as it was written, by uid. It is plain data, so that a file is read once for all threads. */
export interface LinkList {
  readonly links: readonly WrittenLink[];
  /** Nodes that are named on their own. */
  readonly nodes: readonly Mention[];
  readonly names?: Names;
  /** The file has no uids, so its nodes were numbered from 1. */
  readonly numbered?: boolean;
  /** What of the file was left out. */
  readonly note?: string;
}

/** What a file calls its nodes, by uid. */
export type Names = Readonly<Record<number, string | undefined>>;

export function userErrorAt({ line }: { readonly line?: number }, cause: string): UserError {
  return new UserError(line === undefined ? cause : `line ${line}: ${cause}`);
}

/** Puts a file's name or a line in front of the mistakes that `read` finds. */
export function within<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${place}: ${error.message}`) : error;
  }
}

/** Each uid, with the first link that has it, or else its own line. */
export function mentionsOf({ links, nodes }: LinkList): Map<number, Mention> {
  const mentions = new Map<number, Mention>();
  const note = (uid: number, line?: number) => mentions.has(uid) || mentions.set(uid, { uid, line });
  for (const { from, to, line } of links) for (const uid of [from, to]) note(uid, line);
  for (const { uid, line } of nodes) note(uid, line);
  return mentions;
}

/** A node as its file knows it, so that a message can be followed up there. */
export function nameOfNode(uid: number, { names, numbered }: LinkList): string {
  const name = names?.[uid];
  if (name === undefined) return String(uid);
  return numbered ? name : `${uid} (${name})`;
}

export function nameOfLink({ from, to, kind }: WrittenLink, list: LinkList): string {
  return `${nameOfNode(from, list)}${kind === "arc" ? ">" : "-"}${nameOfNode(to, list)}`;
}
