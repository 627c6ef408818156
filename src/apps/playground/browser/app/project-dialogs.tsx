// The dialogs that start, find, name and delete projects and their files.

import { batch } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import { foldCase } from "../../../../platform/sandbox/resolve-import.ts";
import {
  baseName,
  folderOf,
  type GalleryEntry,
  isCode,
  reachedFrom,
  slug,
  withFileRenamed,
} from "../../project.ts";
import { flagsOf } from "../../settings.ts";
import { codeChecksum, isPlainPath, MAX_NAME_LENGTH } from "../../work.ts";
import { draftIds, revision } from "./drafts.ts";
import {
  deleteProject,
  edit,
  openDraft,
  openEntry,
  openOwn,
  renameProject,
  update,
  workWithId,
} from "./projects.ts";
import { file, gallery, project, showFile, templates, type Work, work } from "./state.ts";
import { Button, Card } from "./widgets.tsx";

export function NewProject() {
  const [typed, setTyped] = useState("");
  const start = ({ files, spec }: GalleryEntry) => {
    const name = typed.trim() || "My project";
    openOwn({ name, spec, files: { ...files, [spec]: files[spec].replace("my-project", slug(name)) } });
  };
  return (
    <>
      <label class="field">
        Its name
        <input
          autofocus
          maxLength={MAX_NAME_LENGTH}
          placeholder="My project"
          onInput={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      </label>
      <ul class="cards">
        {templates.map((template) => (
          <Card
            key={template.name}
            title={template.name}
            text={template.description}
            onClick={() => start(template)}
          />
        ))}
      </ul>
    </>
  );
}

/** Asks until the name is free. The path is in the folder of `beside`, so that one can import the other by its bare name. */
function askForPath(beside: string, suggested: string, question = "The file's name"): string | undefined {
  const name = prompt(question, suggested)?.trim();
  const path = name && folderOf(beside) + (isCode(name) ? name : `${name}.ts`);
  if (!name || !path || path === beside) return undefined;
  const isTaken = Object.keys(project.value.files).some(
    (other) => other !== beside && foldCase(other) === foldCase(path),
  );
  if (!isTaken && isPlainPath(path) && !/[/"']/.test(name)) return path;
  return askForPath(
    beside,
    name,
    `"${name}" ${isTaken ? "is taken" : "cannot be a file's name"}. Give another name`,
  );
}

export function addFile(): void {
  const path = askForPath(folderOf(file.value), "helpers.ts");
  if (path === undefined) return;
  edit(path, "");
  showFile(path);
}

function renameFile(from: string): void {
  const to = askForPath(from, baseName(from));
  if (to === undefined) return;
  batch(() => {
    update({ project: withFileRenamed(project.value, from, to) });
    if (file.value === from) file.value = to;
  });
}

function deleteFile(path: string): void {
  if (!confirm(`Delete ${path}? This cannot be undone.`)) return;
  const { [path]: _, ...files } = project.value.files;
  update({ project: { ...project.value, files } });
}

/** A spec is checked with its own automaton, unless the user then names another. */
export const chooseSpec = (spec: string) =>
  update({ project: { ...project.value, spec, automaton: undefined } });

export function ProjectForm() {
  const { id, project, original } = work.value;
  const { name, files, spec, automaton, graded, folded = [] } = project;
  const fixed = graded ? reachedFrom(spec, files) : [];
  const paths = Object.keys(files).filter(
    (path) => isCode(path) && !folded.includes(path) && !fixed.includes(path),
  );
  const options = paths.map((path) => <option key={path}>{path}</option>);
  return (
    <>
      <div class="buttons">
        <b class="wide">{name}</b>
        <Button aria-label="Rename the project" onClick={() => renameProject(id)}>
          Rename
        </Button>
        <Button
          aria-label={original ? undefined : "Delete the project"}
          onClick={() => deleteProject(id, name)}
        >
          {original ? "Back to the original" : "Delete"}
        </Button>
      </div>
      {graded ? (
        <p class="soft">
          An assignment is checked by its own spec, whose files cannot be renamed or deleted.
        </p>
      ) : (
        <label class="field">
          The spec that is checked
          <select value={spec} onChange={({ currentTarget }) => chooseSpec(currentTarget.value)}>
            {options}
          </select>
        </label>
      )}
      <label class="field">
        The automaton that is run
        <select
          value={automaton ?? ""}
          onChange={({ currentTarget }) =>
            update({ project: { ...project, automaton: currentTarget.value || undefined } })
          }
        >
          {!graded && <option value="">the spec's own</option>}
          {options.filter(({ key }) => key !== spec)}
        </select>
      </label>
      <ul>
        {paths.map((path) => (
          <li key={path} class="buttons small">
            <span class="wide">{path}</span>
            <Button aria-label={`Rename ${baseName(path)}`} onClick={() => renameFile(path)}>
              Rename
            </Button>
            <Button
              aria-label={`Delete ${baseName(path)}`}
              disabled={path === spec || path === automaton}
              title={path === spec || path === automaton ? "First choose another file above" : undefined}
              onClick={() => deleteFile(path)}
            >
              Delete
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}

export const isEdited = ({ project, original }: Work) =>
  original !== undefined && codeChecksum(project) !== codeChecksum(original);

/** A draft of one's own has the time at which it was made in its id. One that differs in nothing is not listed. */
function originOf(draft: Work): string | false {
  const [, time] = /^own:(\d+)/.exec(draft.id) ?? [];
  if (time) return `Begun ${new Date(Number(time)).toLocaleString()}`;
  const changed = [
    (!draft.original || isEdited(draft)) && "edits",
    flagsOf(draft.settings).length > 0 && "network",
    draft.runs.length > 0 && "runs",
  ].filter(Boolean);
  return (
    !draft.id.startsWith("live:") && changed.length > 0 && `The gallery's, with your ${changed.join(", ")}`
  );
}

export function GalleryList() {
  const [sought, setSought] = useState("");
  const fits = (...texts: (string | undefined)[]) =>
    texts.join(" ").toLowerCase().includes(sought.trim().toLowerCase());
  const entries = gallery.value.filter(({ name, description, group }) => fits(name, description, group));
  const all = useMemo(
    () =>
      draftIds()
        .flatMap((id) => workWithId(id) ?? [])
        .filter(originOf),
    [revision.value],
  );
  const own = all.filter((draft) => fits(draft.project.name));
  return (
    <>
      <label class="field">
        Search
        <input
          type="search"
          autofocus
          value={sought}
          onInput={({ currentTarget }) => setSought(currentTarget.value)}
        />
      </label>
      <p role="status">{entries.length + own.length === 0 && `Nothing matches "${sought.trim()}".`}</p>
      {own.length > 0 && (
        <section id="drafts">
          <h3>Your projects</h3>
          <ul class="cards">
            {own.map((draft) => (
              <DraftCard key={draft.id} {...draft} />
            ))}
          </ul>
        </section>
      )}
      {[...new Set(entries.map(({ group }) => group))].map((group) => (
        <section key={group}>
          {group && <h3>{group}</h3>}
          <ul class="cards">
            {entries
              .filter((entry) => entry.group === group)
              .map((entry) => (
                <Card
                  key={entry.name}
                  title={entry.name}
                  text={entry.description}
                  onClick={() => openEntry(entry)}
                />
              ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function DraftCard(draft: Work) {
  const {
    id,
    project: { name },
  } = draft;
  return (
    <Card title={name} text={originOf(draft) || ""} onClick={() => openDraft(id)}>
      <div class="tools small">
        <Button aria-label={`Rename ${name}`} onClick={() => renameProject(id)}>
          Rename
        </Button>
        <Button aria-label={`Delete ${name}`} onClick={() => deleteProject(id, name)}>
          Delete
        </Button>
      </div>
    </Card>
  );
}
