// The data that the page was made with, and what it shows now.
import { batch, computed, signal } from "@preact/signals";
import type { GalleryEntry, PageContent, Payload } from "../../project.ts";
import type { Settings } from "../../settings.ts";
import { type Basis, codeChecksum, type Run, settingsChecksum } from "../../work.ts";
import type { Progress } from "../engine/page-link.ts";
import type { Report, ShownRun } from "../engine/reports.ts";

const read = (id: string) => JSON.parse(document.getElementById(`${id}-data`)?.textContent ?? "");

export const content: PageContent = read("content");
export const templates: readonly GalleryEntry[] = read("templates");
export const frames: { readonly viewer: string; readonly sandbox: string } = read("frames");

const parsed = new Promise((resume) => addEventListener("DOMContentLoaded", resume));

/** These follow the program in the page, so that it need not wait for them. */
export async function payload(name: Payload): Promise<string> {
  await parsed;
  return read(name);
}

export const gallery = signal(content.gallery);

/** A project with all that the user has done in it. It is stored as the draft with this `id`. */
export interface Work {
  readonly id: string;
  readonly project: GalleryEntry;
  readonly settings: Settings;
  /** The runs that were driven or opened, oldest first. One that Check found is kept once it is driven. */
  readonly runs: readonly Run[];
  /** The gallery's entry, where it is one. */
  readonly original?: GalleryEntry;
  /** It mirrors files on the disk, and cannot be edited here. */
  readonly isLive?: boolean;
}

export const work = signal<Work>({ id: "", project: content.gallery[0], settings: {}, runs: [] });
export const project = computed(() => work.value.project);
export const settings = computed(() => work.value.settings);
export const runs = computed(() => work.value.runs);
export const file = signal("");
/** The id that the work had when it was opened. The editor's histories go by it, so they outlast a change of id. */
export const openedAs = signal("");

export const code = computed(() => codeChecksum(project.value));
export const basis = computed(
  (): Basis => ({ code: code.value, settings: settingsChecksum(settings.value) }),
);

/** Why the live project may differ from the files on the disk. */
export const diskProblem = signal<string>();

/** Why something that was made on this basis may not be true of the project as it is now. */
export function whyOutOfDate(made: Basis): string | undefined {
  if (made.code === undefined) return "It is as it was recorded, perhaps with other code.";
  if (work.value.isLive && diskProblem.value) return "The files on your disk may have changed since.";
  if (made.code !== code.value) return "The code has changed since.";
  if (made.settings !== basis.value.settings) return "The network or the faults have changed since.";
  return undefined;
}

export const pane = signal<"code" | "run">("code");
export const dialog = signal<
  "gallery" | "new" | "project" | "network" | "open" | "save" | "share" | "hand-in"
>();
export const notice = signal<{ readonly text: string; readonly isError?: boolean }>();

export const job = signal<Progress & { readonly title: string; afterStop?(): void }>();

/** What a report is about, since that may be changed afterwards. */
export interface Subject {
  readonly title: string;
  readonly files: GalleryEntry["files"];
  readonly basis: Basis;
}

export type ShownReport = Report & Subject;

export const report = signal<ShownReport>();
export const log = signal<readonly string[]>([]);

/** A run that was stored or opened has no `model`, until its spec has drawn it. */
export const run = signal<Run & Partial<ShownRun>>();
export const step = signal(0);
export const isDriving = signal(false);

/** A line for the editor to go to. */
export const place = signal<{ readonly line: number; readonly column: number }>();

/** A dialog would cover the notice, so it is closed. */
export function complain(error: unknown): void {
  dialog.value = undefined;
  notice.value = { text: error instanceof Error ? error.message : String(error), isError: true };
}

export function showFile(path: string): void {
  batch(() => {
    [file.value, pane.value] = [path, "code"];
  });
}

export const isTyping = () => document.activeElement?.closest("#editor") != null;

/** The editor stays in view while it has the keyboard. */
export function showRun(shown: Run & Partial<ShownRun>, at = Infinity): void {
  batch(() => {
    step.value = Math.max(0, Math.min(at, shown.story.steps.length - 1));
    run.value = { ...shown };
    if (!isTyping()) pane.value = "run";
  });
}
