// Drafts are kept in the browser's storage, each under a key of its own, so that two tabs do not undo each other.
import { signal } from "@preact/signals";
import type { Project } from "../../project.ts";
import { projectSchema } from "../../work-link.ts";
import type { Work } from "./state.ts";

const PREFIX = "ringleader:draft:";

/** This number goes up whenever a draft is written or removed. */
export const revision = signal(0);

/** By id, the drafts that the storage refused. They last as long as the page does. */
export const unkept = signal<ReadonlyMap<string, string>>(new Map());

addEventListener("beforeunload", (event) => unkept.value.size > 0 && event.preventDefault());

/** Gives nothing where `work` throws: a private window may refuse storage altogether, and a draft may be damaged. */
function ifPossible<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const idOfKey = (key: string | null) =>
  key?.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;

interface Draft {
  readonly project: Project;
  /** The files that differ from the gallery's entry. The others are taken from the page, which may be newer. */
  readonly edited: readonly string[];
}

export function readDraft(id: string): Draft | undefined {
  return ifPossible(() => {
    const { project, edited } = JSON.parse(unkept.value.get(id) ?? localStorage.getItem(PREFIX + id) ?? "");
    return { project: projectSchema.parse(project), edited: [...edited] };
  });
}

const storedIds = () =>
  ifPossible(() => Object.keys(localStorage).flatMap((key) => idOfKey(key) ?? [])) ?? [];

export const draftIds = () => [...new Set([...storedIds(), ...unkept.value.keys()])].sort();

export function saveDraft({ id, project, original }: Work): void {
  const edited = Object.keys(project.files).filter((path) => project.files[path] !== original?.files[path]);
  write(id, edited.length === 0 ? undefined : JSON.stringify({ project, edited }));
  noteOpened(id);
}

export const removeDraft = (id: string) => write(id, undefined);

/** The drafts that were refused before are tried again, since there may be room now. */
function write(id: string, text: string | undefined): void {
  const refused = new Map<string, string>();
  const others = [...unkept.value].filter(([other]) => other !== id);
  for (const [each, draft] of [[id, text] as const, ...others]) {
    try {
      if (draft === undefined) localStorage.removeItem(PREFIX + each);
      else localStorage.setItem(PREFIX + each, draft);
    } catch {
      if (draft !== undefined) refused.set(each, draft);
    }
  }
  unkept.value = refused;
  revision.value++;
}

/** All pages on a disk or a site share one storage, so each notes its own. */
const lastKey = `ringleader:last:${location.pathname}`;

/** A tab that is reloaded goes back to its own work, whatever another has opened. */
export const lastOpened = () =>
  ifPossible(() => sessionStorage.getItem(lastKey)) ?? ifPossible(() => localStorage.getItem(lastKey));

export function noteOpened(id: string): void {
  ifPossible(() => sessionStorage.setItem(lastKey, id));
  ifPossible(() => localStorage.setItem(lastKey, id));
}
