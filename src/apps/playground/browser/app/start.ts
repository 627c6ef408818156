// What the page opens first, and how it follows its address, the other tabs and the disk.

import { effect } from "@preact/signals";
import type { GalleryEntry } from "../../project.ts";
import { hasSameSteps } from "../../work.ts";
import * as drafts from "./drafts.ts";
import { drive } from "./driving.ts";
import { abandon, check } from "./jobs.ts";
import { idOf, keepApart, openDraft, openEntry, openLink, workWithId } from "./projects.ts";
import * as state from "./state.ts";
import { code, content, file, gallery, isDriving, pane, run, runs, step, work } from "./state.ts";

export function start(): void {
  const { hash } = location;
  const first = gallery.value.find(({ name }) => name === content.open) ?? gallery.value[0];
  const view = drafts.lastView();
  if (view || !content.live) openDraft(drafts.lastOpened() ?? "");
  if (work.value.id === "") openEntry(first);
  if (hash.length > 1) void openLink(hash);
  else if (view?.id === work.value.id) restore(view);
  effect(() => {
    const place = runs.value.findIndex((kept) => run.value && hasSameSteps(kept, run.value));
    const driven = isDriving.value ? code.value : undefined;
    drafts.noteView({
      id: work.value.id,
      file: file.value,
      pane: pane.value,
      run: place,
      step: step.value,
      driven,
    });
  });
  // Another tab, or the disk, may take away the file that is on show.
  effect(() => {
    if (!Object.hasOwn(state.project.value.files, file.value)) file.value = state.project.value.spec;
  });
  addEventListener("hashchange", () => location.hash.length > 1 && openLink(location.hash));
  addEventListener("storage", followOtherTabs);
  if (content.live) followDisk();
}

/** Driving goes on only with the very code that the user had set running. */
function restore(view: drafts.View): void {
  const shown = runs.value[view.run];
  if (shown) state.showRun(shown, view.step);
  [file.value, pane.value] = [view.file, shown ? view.pane : "code"];
  if (shown && view.driven === code.value) void drive(shown);
}

function followOtherTabs(): void {
  drafts.revision.value++;
  const { id, isLive } = work.value;
  if (!drafts.isChangedElsewhere(id)) return;
  const now = workWithId(id);
  if (now === undefined || (drafts.isOnlyHere(id) && !isLive)) keepApart(work.value);
  else {
    drafts.noteSeen(id);
    work.value = now;
  }
}

/** The files are the user's own, so a check that they have asked for is made again. */
function followDisk(): void {
  const news = new EventSource("events");
  news.onmessage = ({ data }) => {
    const { entry, problem }: { entry: GalleryEntry; problem?: string } = JSON.parse(data);
    const isChanged = JSON.stringify(entry) !== JSON.stringify(gallery.value[0]);
    if (isChanged) gallery.value = [entry, ...gallery.value.slice(1)];
    state.diskProblem.value = problem;
    if (!work.value.isLive || !isChanged) return;
    const wasChecking = !isDriving.value && (state.job.value ?? state.report.value)?.title === "Check";
    abandon();
    drafts.noteSeen(idOf(entry));
    work.value = { ...work.value, id: idOf(entry), project: entry, original: entry };
    if (wasChecking) void check();
  };
  news.onerror = () => {
    state.diskProblem.value = "ringleader explore has stopped, so this page no longer follows your files.";
  };
}
