import { baseName, isCode } from "../../project.ts";
import { isPlainPath } from "../../work-link.ts";
import { edit } from "./projects.ts";
import { complain, file, pane, run, work } from "./state.ts";

function show(path: string): void {
  [file.value, pane.value] = [path, "code"];
}

/** It goes beside the file that is open, so that one can import it by its bare name. */
function addFile(): void {
  const name = prompt("The new file's name", "helpers.ts")?.trim();
  if (!name) return;
  const path = file.value.replace(/[^/]*$/, () => (isCode(name) ? name : `${name}.ts`));
  if (!isPlainPath(path)) {
    complain(`"${name}" cannot be a file's name.`);
    return;
  }
  if (!Object.hasOwn(work.value.project.files, path)) edit(path, "");
  show(path);
}

export function Tabs() {
  const { project, isLive } = work.value;
  const paths = Object.keys(project.files).filter(
    (path) => path === file.value || !project.folded?.includes(path),
  );
  const nameOf = (path: string) =>
    paths.some((other) => other !== path && baseName(other) === baseName(path))
      ? path.split("/").slice(-2).join("/")
      : baseName(path);
  const showRun = () => {
    pane.value = "run";
  };
  return (
    <nav id="tabs" aria-label="Files and run">
      {run.value && (
        <button type="button" id="run-tab" aria-current={pane.value === "run"} onClick={showRun}>
          Run
        </button>
      )}
      {paths.map((path) => (
        <button
          type="button"
          key={path}
          title={path}
          aria-current={pane.value === "code" && path === file.value}
          onClick={() => show(path)}
        >
          {nameOf(path)}
        </button>
      ))}
      {isLive ? (
        <span class="soft">Edit and save in your own editor</span>
      ) : (
        <button type="button" aria-label="Add a file" title="Add a file" onClick={addFile}>
          +
        </button>
      )}
    </nav>
  );
}
