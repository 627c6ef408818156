import { render } from "preact";
import { baseName, isCode } from "../../project.ts";
import { isPlainPath } from "../../work-link.ts";
import { Dialog } from "./dialogs.tsx";
import { unkept } from "./drafts.ts";
import { DrivePanel, RunView } from "./drive-panel.tsx";
import { drive, menu } from "./driving.ts";
import { Editor } from "./editor.tsx";
import { openFiles } from "./files.ts";
import { check, fuzz, grade, stop } from "./jobs.ts";
import { edit, openFirst } from "./projects.ts";
import { Busy, Log, Results } from "./results.tsx";
import {
  complain,
  dialog,
  diskProblem,
  file,
  isDriving,
  job,
  notice,
  pane,
  project,
  run,
  settings,
  work,
} from "./state.ts";
import { compiler, prepareSandbox } from "./workers.ts";

function App() {
  return (
    <>
      <Toolbar />
      <main>
        <Notice />
        <section id="work" aria-label="Code and run">
          <Tabs />
          <div class="pane" inert={pane.value !== "code"}>
            <Editor />
          </div>
          <div class="pane" inert={pane.value !== "run"}>
            <RunView />
          </div>
        </section>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <section id="side" aria-label="Results and moves" tabIndex={0}>
          {job.value && <Busy key={job.value.title} />}
          <div aria-live="polite">{!isDriving.value && <Results />}</div>
          {isDriving.value && <DrivePanel />}
          <Log />
        </section>
      </main>
      <Dialog />
    </>
  );
}

function opens(name: typeof dialog.value) {
  return () => {
    dialog.value = name;
  };
}

function switchTheme(): void {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  const theme = isDark ? "light" : "dark";
  style.colorScheme = theme;
  const viewer = document.getElementById("viewer") as HTMLIFrameElement;
  viewer.contentWindow?.postMessage({ type: "ringleader:theme", theme }, "*");
}

function Toolbar() {
  const { name, graded } = project.value;
  const { network, maxNodes, environment = {} } = settings.value;
  const isChanged = Boolean(network || maxNodes || Object.keys(environment).length);
  return (
    <header>
      <h1>Ringleader</h1>
      <button type="button" id="gallery" onClick={opens("gallery")}>
        <span class="soft">Gallery</span> <b>{name}</b> <span aria-hidden="true">▾</span>
      </button>
      <div class="buttons" id="jobs">
        <button type="button" id="check" class="primary" title="Ctrl-Enter" onClick={check}>
          Check
        </button>
        <button type="button" id="fuzz" onClick={fuzz}>
          Fuzz
        </button>
        {graded && (
          <button type="button" id="grade" onClick={grade}>
            Grade
          </button>
        )}
        <button type="button" id="drive" onClick={() => drive(run.value?.story)}>
          {run.value && !isDriving.value ? "Drive from here" : "Drive"}
        </button>
        <button type="button" class={isChanged ? "changed" : undefined} onClick={opens("network")}>
          Network{isChanged && " (yours)"}
        </button>
      </div>
      <div class="buttons quiet">
        {graded && (
          <button type="button" id="hand-in" onClick={opens("hand-in")}>
            Hand in
          </button>
        )}
        <button type="button" onClick={opens("open")}>
          Open
        </button>
        <button type="button" onClick={opens("save")}>
          Save
        </button>
        <button type="button" onClick={opens("share")}>
          Share
        </button>
        <button
          type="button"
          aria-label="Switch between light and dark"
          title="Light or dark"
          onClick={switchTheme}
        >
          ◐
        </button>
      </div>
    </header>
  );
}

function Notice() {
  const dismiss = () => {
    notice.value = undefined;
  };
  return (
    <div id="notice" role="status">
      {/* These two stay for as long as they are true. */}
      {work.value.isLive && diskProblem.value && <p class="note error">{diskProblem.value}</p>}
      {unkept.value.size > 0 && (
        <p class="note error">
          This browser will not keep your draft: its storage is full or turned off. Use Save before you close
          the page.
        </p>
      )}
      {notice.value && (
        <p class={notice.value.isError ? "note error" : "note"}>
          {notice.value.text}
          <button type="button" class="link" onClick={dismiss}>
            Dismiss
          </button>
        </p>
      )}
    </div>
  );
}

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

function Tabs() {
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

openFirst();
render(<App />, document.getElementById("app") as HTMLElement);

// These listen first, or the editor would take the key or the file for text.
addEventListener(
  "keydown",
  (event) => {
    if (dialog.value) return;
    if (event.key === "Escape") {
      menu.value = undefined;
      const isTyping = event.target instanceof Element && event.target.closest("#editor");
      if (job.value && !isTyping) stop();
    }
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    void check();
  },
  { capture: true },
);
addEventListener(
  "dragover",
  (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault(),
);
addEventListener(
  "drop",
  (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    event.stopPropagation();
    void openFiles([...event.dataTransfer.files]);
  },
  { capture: true },
);

// The compiler is slow the first time, so it has that time while the user reads. Compiling runs nothing.
prepareSandbox();
compiler()
  .then((ready) => ready.call("compile", project.value.files, project.value.spec))
  .catch(() => {});
