// Opening and editing projects. What comes from a link or a file gets a draft of its own, so it replaces nothing.
import { batch } from "@preact/signals";
import { UserError } from "../../../../model/base/errors.ts";
import { buildViewModel } from "../../../../report/viewer/build-view-model.ts";
import type { Story } from "../../../../trace/story.ts";
import { type Answer, answerIn, holdsAssignment, withAnswer } from "../../hand-in.ts";
import type { GalleryEntry, Project } from "../../project.ts";
import { projectSchema, readLink } from "../../work-link.ts";
import { idOfKey, lastOpened, noteOpened, readDraft, revision, saveDraft } from "./drafts.ts";
import { abandon, check } from "./jobs.ts";
import * as state from "./state.ts";
import { content } from "./state.ts";

const { work, gallery, notice } = state;

const NOT_RUN = "None of its code runs until you press Check, Fuzz or Drive.";

export const idOf = ({ name }: GalleryEntry) => `gallery:${name}`;

function open(next: state.Work): void {
  abandon();
  batch(() => {
    work.value = next;
    state.file.value = Object.keys(next.project.files)[0];
    state.settings.value = {};
    state.pane.value = "code";
    state.log.value = [];
    for (const each of [state.run, state.report, state.dialog, notice]) each.value = undefined;
  });
}

/** A reload must not go back to the link, now that there is something newer. */
function leaveLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

function isLiveEntry(entry: GalleryEntry): boolean {
  return content.live === true && entry === gallery.value[0];
}

function workOf(original: GalleryEntry): state.Work {
  if (isLiveEntry(original)) return { id: "live", project: original, original, isLive: true };
  const draft = readDraft(idOf(original));
  const edits = draft?.edited.map((path) => [path, draft.project.files[path] ?? ""]) ?? [];
  return {
    id: idOf(original),
    original,
    project: { ...original, files: { ...original.files, ...Object.fromEntries(edits) } },
  };
}

function workWithId(id: string): state.Work | undefined {
  const entry = gallery.value.find((each) => idOf(each) === id && !isLiveEntry(each));
  const draft = readDraft(id);
  return entry ? workOf(entry) : draft && { id, project: draft.project };
}

export function openEntry(entry: GalleryEntry): void {
  openKnown(workOf(entry));
}

export function openDraft(id: string): void {
  const found = workWithId(id);
  if (found) openKnown(found);
}

function openKnown(next: state.Work): void {
  open(next);
  noteOpened(next.id);
  leaveLink();
}

/** Only the gallery's own files may go without a tab, or a stranger could hide code in what the user saves. */
export function openNew(shared: Project | Answer, how: string): void {
  const project = "assignment" in shared ? withAnswer(assignmentFor(shared), shared) : shared;
  const isOurs = (path: string) => gallery.value.some(({ files }) => files[path] === project.files[path]);
  const id = `own:${Date.now()}-${Math.random().toString(36).slice(2)}`;
  open({ id, project: { ...project, folded: project.folded?.filter(isOurs) } });
  const isOther = "assignment" in shared && shared.assignment !== project.name;
  const warning = isOther
    ? ` It was written for "${shared.assignment}", and is shown in "${project.name}".`
    : "";
  notice.value = { text: `${how}${warning} ${NOT_RUN}` };
}

/** Under `explore` an assignment goes by its file's name, so the one that is open stands in for a name that is unknown. */
function assignmentFor({ assignment }: Answer): Project {
  const found = [...gallery.value.filter(({ name }) => name === assignment), state.project.value].find(
    ({ graded }) => graded,
  );
  if (found) return found;
  throw new UserError(`Nothing was opened: it is work on "${assignment}". Open it in that kit's playground.`);
}

/** The gallery's entry for the open assignment. One that was built into the page has no hidden properties. */
export function issued(): GalleryEntry | undefined {
  const { files, spec } = state.project.value;
  return gallery.value.find(
    (entry) => entry.graded && !isLiveEntry(entry) && entry.files[spec] === files[spec],
  );
}

/** What may leave the page: all of a spec, and of an assignment only the student's files. */
export function publicPart(): Project | Answer {
  const project = projectSchema.parse(state.project.value);
  return holdsAssignment(project) ? answerIn(project, (issued() ?? project).name) : project;
}

export function keep(): void {
  saveDraft(work.value);
  leaveLink();
}

export function edit(path: string, text: string): void {
  const { project } = work.value;
  if (state.isDriving.value) abandon();
  work.value = { ...work.value, project: { ...project, files: { ...project.files, [path]: text } } };
  keep();
}

/** Shows a run as it was recorded. The spec's drawing hints are code, so they are left out. */
export function showRecorded(story: Story, title: string, at?: number): void {
  const headline = story.failure ? undefined : ({ tone: "undecided", text: "A recorded run" } as const);
  state.showRun({ story, model: buildViewModel(story, { title, headline }) }, at);
}

export async function openLink(address: string): Promise<void> {
  try {
    const { project, settings, run } = await readLink(address);
    openNew(project, "Opened from a link, beside your own drafts.");
    state.settings.value = settings;
    if (run) showRecorded(run.story, state.project.value.name, run.step);
  } catch (error) {
    state.dialog.value = undefined;
    state.complain(error);
  }
}

export function openFirst(): void {
  const first = gallery.value.find(({ name }) => name === content.open) ?? gallery.value[0];
  open((content.live ? undefined : workWithId(lastOpened() ?? "")) ?? workOf(first));
  const followLink = () => location.hash.length > 1 && openLink(location.hash);
  addEventListener("hashchange", followLink);
  followLink();
  // Another tab has edited this draft, and the next key pressed here must not undo that.
  addEventListener("storage", ({ key }) => {
    revision.value++;
    const now = idOfKey(key) === work.value.id && workWithId(work.value.id);
    if (!now) return;
    if (state.isDriving.value) abandon();
    work.value = now;
  });
  if (content.live) followDisk();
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
    const wasChecking = !state.isDriving.value && (state.job.value ?? state.report.value)?.title === "Check";
    abandon();
    work.value = workOf(entry);
    if (!Object.hasOwn(entry.files, state.file.value)) state.file.value = entry.spec;
    if (wasChecking) void check();
  };
  news.onerror = () => {
    state.diskProblem.value = "ringleader explore has stopped, so this page no longer follows your files.";
  };
}
