// Work is kept in the browser's storage, which all tabs share. A tab never writes over a text that it has not seen.

import { signal } from "@preact/signals";
import { quietly } from "../../../../model/base/errors.ts";
import type { Project } from "../../project.ts";
import type { Settings } from "../../settings.ts";
import { projectSchema, type Run, readRun, settingsSchema, storedRun } from "../../work.ts";
import type { Work } from "./state.ts";

const DRAFT = "ringleader:draft:";
/** Runs have a key of their own, so that a long one neither slows typing nor keeps the code from being stored. */
const RUNS = "ringleader:runs:";

const keysOf = (id: string) => [DRAFT + id, RUNS + id];

/** This number goes up whenever a draft is written or removed. */
export const revision = signal(0);

/** By key, the texts that the storage refused. They last as long as the page does. */
export const unkept = signal<ReadonlyMap<string, string>>(new Map());

/** By key, what the storage held when this tab last opened or wrote it. */
const seen = new Map<string, string | undefined>();

addEventListener("beforeunload", (event) => unkept.value.size > 0 && event.preventDefault());

// A private window may refuse storage altogether, and a draft may be damaged, so each use of either may fail.
const stored = (key: string) => quietly(() => localStorage.getItem(key)) ?? undefined;
const read = (key: string) => JSON.parse(unkept.value.get(key) ?? stored(key) ?? "");

export interface Draft {
  readonly project: Project;
  readonly settings: Settings;
  /** The files that differ from the gallery's entry, or are gone. */
  readonly edited: readonly string[];
}

export function readDraft(id: string): Draft | undefined {
  return quietly(() => {
    const { project, settings = {}, edited } = read(DRAFT + id);
    return {
      project: projectSchema.parse(project),
      settings: settingsSchema.parse(settings),
      edited: [...edited],
    };
  });
}

export function readRuns(id: string): Run[] {
  const all: unknown[] = quietly(() => [...read(RUNS + id)]) ?? [];
  return all.flatMap((run) => quietly(() => readRun(run, {})) ?? []);
}

export function draftIds(): string[] {
  const keys = [...(quietly(() => Object.keys(localStorage)) ?? []), ...unkept.value.keys()];
  return [
    ...new Set(keys.filter((key) => key.startsWith(DRAFT)).map((key) => key.slice(DRAFT.length))),
  ].sort();
}

/** Notes that the page shows the draft as it is stored now. */
export function noteSeen(id: string): void {
  for (const key of keysOf(id)) if (!unkept.value.has(key)) seen.set(key, stored(key));
}

export const isChangedElsewhere = (id: string) => keysOf(id).some((key) => stored(key) !== seen.get(key));

/** Whether the storage lacks something that this tab shows of the draft, so that reading it anew would lose work. */
export const isOnlyHere = (id: string) =>
  stored(DRAFT + id) === undefined || keysOf(id).some((key) => unkept.value.has(key));

export function saveDraft({ id, project, original, settings, runs }: Work, withRuns: boolean): void {
  const paths = new Set([project.files, original?.files ?? {}].flatMap(Object.keys));
  const edited = [...paths].filter((path) => project.files[path] !== original?.files[path]);
  const texts = new Map([[DRAFT + id, JSON.stringify({ project, settings, edited })]]);
  if (withRuns) texts.set(RUNS + id, JSON.stringify(runs.map(storedRun)));
  write(texts);
}

/** Stops trying to store the texts of a draft that the storage refused. */
export function forget(id: string): void {
  unkept.value = new Map([...unkept.value].filter(([key]) => !keysOf(id).includes(key)));
}

export function removeDraft(id: string): void {
  forget(id);
  for (const key of keysOf(id)) quietly(() => localStorage.removeItem(key));
  noteSeen(id);
  write(new Map());
}

/** The texts that were refused before are tried again, since there may be room now. */
function write(texts: ReadonlyMap<string, string>): void {
  const refused = new Map([...unkept.value, ...texts]);
  for (const [key, text] of refused) {
    if (stored(key) !== seen.get(key)) continue;
    quietly(() => {
      localStorage.setItem(key, text);
      seen.set(key, text);
      refused.delete(key);
    });
  }
  unkept.value = refused;
  revision.value++;
}

/** All pages on a disk or a site share one storage, so each notes its own. */
const LAST = `ringleader:last:${location.pathname}`;
const VIEW = `ringleader:view:${location.pathname}`;

/** A tab that is reloaded goes back to its own work, whatever another has opened. */
export const lastOpened = () => quietly(() => sessionStorage.getItem(LAST)) ?? stored(LAST);

export function noteOpened(id: string): void {
  quietly(() => sessionStorage.setItem(LAST, id));
  quietly(() => localStorage.setItem(LAST, id));
}

/** Where in its work a tab was, for a reload. */
export interface View {
  readonly id: string;
  readonly file: string;
  readonly pane: "code" | "run";
  /** A place among the work's runs. */
  readonly run: number;
  readonly step: number;
  /** The checksum of the code that was being driven. */
  readonly driven?: string;
}

export const lastView = () => quietly((): View => JSON.parse(sessionStorage.getItem(VIEW) ?? ""));
export const noteView = (view: View) => quietly(() => sessionStorage.setItem(VIEW, JSON.stringify(view)));
