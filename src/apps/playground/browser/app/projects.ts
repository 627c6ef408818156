// Opening and changing projects. What comes from a link or a file gets a draft of its own, so it replaces nothing.
import { batch } from "@preact/signals";
import { UserError } from "../../../../model/base/errors.ts";
import { sameJson } from "../../../../trace/json.ts";
import { type Answer, answerIn, holdsAssignment, withAnswer } from "../../hand-in.ts";
import { type GalleryEntry, type Project, reachedFrom } from "../../project.ts";
import { MAX_NAME_LENGTH, projectSchema, type SharedWork, storedRun } from "../../work.ts";
import { readLink } from "../../work-link.ts";
import * as drafts from "./drafts.ts";
import { abandon } from "./jobs.ts";
import * as state from "./state.ts";
import { content, gallery, notice, type Work, work } from "./state.ts";

const NOT_RUN = "None of its code runs until you press Check, Fuzz or Drive.";

const isLiveEntry = (entry: GalleryEntry) => content.live === true && entry === gallery.value[0];

/** A live entry's description is its file's full path. */
export const idOf = (entry: GalleryEntry) =>
  isLiveEntry(entry) ? `live:${entry.description}` : `gallery:${entry.name}`;

/** Stores a new project of the user's own. The time in its id orders the drafts. */
function created(project: Project, settings: Work["settings"], runs: Work["runs"]): Work {
  const id = `own:${Date.now()}-${Math.random().toString(36).slice(2)}`;
  // A draft that the schema refuses could never be opened again.
  const readable = projectSchema.parse({ ...project, name: project.name.slice(0, MAX_NAME_LENGTH) });
  const next = { id, project: readable, settings, runs };
  drafts.saveDraft(next, true);
  return next;
}

/** The entry as the draft has changed it. */
function edited(original: GalleryEntry, { project, edited }: drafts.Draft): GalleryEntry {
  // The page may be newer than the draft, and its files may not fit the edited ones. But an assignment's must be today's.
  const isWhole = edited.length > 0 && !original.graded;
  const textOf = (path: string) => (isWhole || edited.includes(path) ? project : original).files[path];
  const paths = [project.files, original.files]
    .flatMap(Object.keys)
    .filter((path) => textOf(path) !== undefined);
  const { spec, automaton } = [project.spec, project.automaton ?? project.spec].every((path) =>
    paths.includes(path),
  )
    ? project
    : original;
  return {
    ...original,
    spec,
    automaton,
    files: Object.fromEntries(paths.map((path) => [path, textOf(path)])),
  };
}

export function workWithId(id: string): Work | undefined {
  const original = gallery.value.find((entry) => idOf(entry) === id);
  // The files of an earlier `explore` are on the disk, and may have changed.
  const draft = original || !id.startsWith("live:") ? drafts.readDraft(id) : undefined;
  const isLive = original && isLiveEntry(original);
  const project = original && draft && !isLive ? edited(original, draft) : (original ?? draft?.project);
  return (
    project && { id, project, original, isLive, settings: draft?.settings ?? {}, runs: drafts.readRuns(id) }
  );
}

function open(next: Work): void {
  abandon();
  drafts.noteSeen(next.id);
  drafts.noteOpened(next.id);
  // A reload must come back to this work, and not to a link.
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  batch(() => {
    [work.value, state.openedAs.value, state.log.value] = [next, next.id, []];
    for (const each of [state.run, state.report, state.dialog, notice]) each.value = undefined;
    const last = next.runs.at(-1);
    if (last) state.showRun(last);
    state.showFile(Object.keys(next.project.files)[0]);
  });
}

export function openDraft(id: string): void {
  const found = workWithId(id);
  if (found) open(found);
}

export const openEntry = (entry: GalleryEntry) => openDraft(idOf(entry));

export function openOwn(project: Project, settings: Work["settings"] = {}, runs: Work["runs"] = []): void {
  open(created(project, settings, runs));
}

export function openShared({ project: shared, settings, runs, step }: SharedWork, how: string): void {
  const whole = "assignment" in shared ? withAnswer(assignmentFor(shared), shared) : shared;
  // Only the gallery's own files may go without a tab, or a stranger could hide code in what the user saves.
  const isOurs = (path: string) => gallery.value.some(({ files }) => files[path] === whole.files[path]);
  const project = { ...whole, folded: whole.folded?.filter(isOurs) };
  // A link that is followed twice makes one draft, unless the first has been changed.
  const twin = drafts.draftIds().find((id) => {
    const draft = id.startsWith("own:") && drafts.readDraft(id);
    const isSame = draft && sameJson([draft.project, draft.settings], [project, settings]);
    return isSame && sameJson(drafts.readRuns(id).map(storedRun), runs.map(storedRun));
  });
  if (twin) openDraft(twin);
  else openOwn(project, settings, runs);
  const last = state.runs.value.at(-1);
  if (last) state.showRun(last, step);
  const isOther = "assignment" in shared && shared.assignment !== project.name;
  const warning = isOther
    ? ` It was written for "${shared.assignment}", and is shown in "${project.name}".`
    : "";
  notice.value = { text: `${how}${warning} ${NOT_RUN}` };
}

export async function openLink(address: string): Promise<void> {
  try {
    openShared(await readLink(address), "Opened from a link, beside your own projects.");
  } catch (error) {
    state.complain(error);
  }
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
    (entry) =>
      entry.graded && !isLiveEntry(entry) && entry.spec === spec && entry.files[spec] === files[spec],
  );
}

/** The assignment's own files that differ from those that were issued. */
export function editedRules({ spec, files }: Project): string[] {
  const original = gallery.value.find((entry) => entry.graded && entry.spec === spec)?.files ?? files;
  return reachedFrom(spec, files).filter((path) => files[path] !== original[path]);
}

/** What may leave the page: all of a spec, and of an assignment only the student's files. */
export function publicPart(): Project | Answer {
  const project = projectSchema.parse(state.project.value);
  return holdsAssignment(project) ? answerIn(project, (issued() ?? project).name) : project;
}

/** Every change to the open work goes through here, and is stored at once. */
export function update(changes: Partial<Work>): void {
  const next = { ...work.value, ...changes };
  if (drafts.isChangedElsewhere(next.id) && !next.isLive) keepApart(next);
  else {
    work.value = next;
    drafts.saveDraft(next, changes.runs !== undefined);
  }
}

export function edit(path: string, text: string): void {
  const { project } = work.value;
  update({ project: { ...project, files: { ...project.files, [path]: text } } });
}

/** Stores the work as a project of the user's own, with a new id. */
function storeAsOwn({ id, project, settings, runs }: Work, name: string): void {
  drafts.forget(id);
  const next = created({ ...project, name }, settings, runs);
  if (work.value.id !== id) return;
  work.value = next;
  drafts.noteOpened(next.id);
}

/** Where another tab has changed or deleted the draft, neither version may replace the other. */
export function keepApart(own: Work): void {
  storeAsOwn(own, `${own.project.name} (copy)`);
  const text = `Another tab changed or deleted "${own.project.name}", so this tab's version is kept as a copy.`;
  notice.value = { text };
}

/** An entry of the gallery keeps its name, so a draft of it becomes a project apart. */
export function renameProject(id: string, old: string): void {
  const name = prompt("The project's name", old)?.trim().slice(0, MAX_NAME_LENGTH);
  // The draft is read after the question, since another tab may have changed it meanwhile.
  const named = id === work.value.id ? work.value : workWithId(id);
  if (!named || !name || name === old) return;
  const project = { ...named.project, name };
  if (named.original) {
    storeAsOwn(named, name);
    // The old draft is the only stored one until there is room for the new.
    if (drafts.unkept.value.size === 0) drafts.removeDraft(id);
  } else if (named === work.value) update({ project });
  else {
    drafts.noteSeen(id);
    drafts.saveDraft({ ...named, project }, false);
  }
}

export function deleteProject(id: string, name: string): void {
  const original = gallery.value.find((entry) => idOf(entry) === id);
  const what = original ? `your changes to "${name}"` : `"${name}"`;
  if (!confirm(`Delete ${what}, with the runs? This cannot be undone.`)) return;
  drafts.removeDraft(id);
  if (work.value.id !== id) return;
  openEntry(original ?? gallery.value[0]);
  state.dialog.value = "gallery";
}
