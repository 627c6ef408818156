// Drafts are kept in the browser's storage, each under a key of its own, so that two tabs do not undo each other.
import { signal } from "@preact/signals";
import type { Project } from "../../project.ts";
import { projectSchema } from "../../shared-work.ts";
import { complain, type Work } from "./state.ts";

const PREFIX = "ringleader:draft:";
const LAST = "ringleader:last";

/** Raised whenever a draft is written or removed. */
export const revision = signal(0);

/** A private window may refuse storage altogether. */
function stored(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export const idOfKey = (key: string | null) =>
  key?.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;

export interface Draft {
  readonly project: Project;
  /** Of a gallery's entry: the files that differ from it. The others follow the page when it is issued again. */
  readonly edited: readonly string[];
}

export function readDraft(id: string): Draft | undefined {
  try {
    const { project, edited } = JSON.parse(stored(PREFIX + id) ?? "");
    return { project: projectSchema.parse(project), edited: [...edited] };
  } catch {
    return undefined;
  }
}

export function draftIds(): string[] {
  try {
    return Object.keys(localStorage)
      .flatMap((key) => idOfKey(key) ?? [])
      .sort();
  } catch {
    return [];
  }
}

export function saveDraft({ id, project, original }: Work): void {
  const edited = Object.keys(project.files).filter((path) => project.files[path] !== original?.files[path]);
  try {
    if (edited.length === 0) localStorage.removeItem(PREFIX + id);
    else localStorage.setItem(PREFIX + id, JSON.stringify({ project, edited }));
    noteOpened(id);
    revision.value++;
  } catch {
    complain("This browser will not keep your draft: its storage is full or turned off. Use Save.");
  }
}

export function removeDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
  revision.value++;
}

/** All pages on a disk or a site share one storage, so each notes its own. */
const lastKey = `${LAST}:${location.pathname}`;

export const lastOpened = () => stored(lastKey);

export function noteOpened(id: string): void {
  try {
    localStorage.setItem(lastKey, id);
  } catch {
    // The next visit opens on the first entry.
  }
}
