// The data that the page was made with, and what it shows now.
import { computed, signal } from "@preact/signals";
import type { GalleryEntry, PageContent, Payload } from "../../project.ts";
import type { Settings } from "../../work-link.ts";
import type { Progress } from "../engine/page-link.ts";
import type { Report, ShownRun } from "../engine/reports.ts";

const read = (id: string) => JSON.parse(document.getElementById(`${id}-data`)?.textContent ?? "");

export const content: PageContent = read("content");
export const frames: { readonly viewer: string; readonly sandbox: string } = read("frames");

const parsed = new Promise((resume) => addEventListener("DOMContentLoaded", resume));

/** These follow the program in the page, so that it need not wait for them. */
export async function payload(name: Payload): Promise<string> {
  await parsed;
  return read(name);
}

export const gallery = signal(content.gallery);

/** The project that is open. An edit is saved as the draft with this `id`. */
export interface Work {
  readonly id: string;
  readonly project: GalleryEntry;
  /** The gallery's entry, where it is one. */
  readonly original?: GalleryEntry;
  /** It mirrors files on the disk, and cannot be edited here. */
  readonly isLive?: boolean;
}

export const work = signal<Work>({ id: "", project: content.gallery[0] });
export const project = computed(() => work.value.project);
export const file = signal("");
export const settings = signal<Settings>({});

/** Why the live project may differ from the files on the disk. */
export const diskProblem = signal<string>();

export const pane = signal<"code" | "run">("code");
export const dialog = signal<"gallery" | "network" | "open" | "save" | "share" | "hand-in">();
export const notice = signal<{ readonly text: string; readonly isError?: boolean }>();

export const job = signal<Progress & { readonly title: string }>();

/** What a report is about, since that may be changed afterwards. */
export interface Subject {
  readonly title: string;
  readonly files: GalleryEntry["files"];
  readonly settings: Settings;
}

export type ShownReport = Report & Subject;

export const report = signal<ShownReport>();
export const log = signal<readonly string[]>([]);

export const run = signal<ShownRun & { readonly sandboxed?: boolean }>();
export const step = signal(0);
export const isDriving = signal(false);

/** A line for the editor to go to. */
export const place = signal<{ readonly line: number; readonly column: number }>();

export function complain(error: unknown): void {
  notice.value = { text: error instanceof Error ? error.message : String(error), isError: true };
}

export function showRun(shown: NonNullable<typeof run.value>, at = Infinity): void {
  step.value = Math.max(0, Math.min(at, shown.story.steps.length - 1));
  run.value = { ...shown };
  pane.value = "run";
}
