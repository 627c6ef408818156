// The dialogs that start a project, and name and delete it and its files.
import { batch } from "@preact/signals";
import { useState } from "preact/hooks";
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
import { isPlainPath, MAX_NAME_LENGTH } from "../../work.ts";
import { deleteProject, edit, openOwn, renameProject, update } from "./projects.ts";
import { file, project, showFile, templates, work } from "./state.ts";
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
  // A quote would break an import, and Windows cannot unpack a name with one of the others.
  if (!isTaken && isPlainPath(path) && !/["'`/*?<>|]/.test(name)) return path;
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
  const paths = Object.keys(files).filter((path) => !folded.includes(path) && !fixed.includes(path));
  // Without a value, an option would give its text with the spaces collapsed.
  const options = paths.filter(isCode).map((path) => (
    <option key={path} value={path}>
      {path}
    </option>
  ));
  return (
    <>
      <div class="buttons">
        <b class="wide">{name}</b>
        <Button aria-label="Rename the project" onClick={() => renameProject(id, name)}>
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
            <Button
              aria-label={`Rename ${baseName(path)}`}
              disabled={!isCode(path)}
              onClick={() => renameFile(path)}
            >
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
