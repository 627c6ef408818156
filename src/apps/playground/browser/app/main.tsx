// The page's frame, with its toolbar and tabs, and its start.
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
import { Button, sets } from "./widgets.tsx";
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
      <Button id="gallery" onClick={sets(dialog, "gallery")}>
        <span class="soft">Gallery</span> <b>{name}</b> <span aria-hidden="true">▾</span>
      </Button>
      <div class="buttons" id="jobs">
        <Button id="check" class="primary" title="Ctrl-Enter" onClick={check}>
          Check
        </Button>
        <Button id="fuzz" onClick={fuzz}>
          Fuzz
        </Button>
        {graded && (
          <Button id="grade" onClick={grade}>
            Grade
          </Button>
        )}
        <Button id="drive" onClick={() => drive(run.value?.story)}>
          {run.value && !isDriving.value ? "Drive from here" : "Drive"}
        </Button>
        <Button class={isChanged ? "changed" : undefined} onClick={sets(dialog, "network")}>
          Network{isChanged && " (yours)"}
        </Button>
      </div>
      <div class="buttons quiet">
        {graded && (
          <Button id="hand-in" onClick={sets(dialog, "hand-in")}>
            Hand in
          </Button>
        )}
        <Button onClick={sets(dialog, "open")}>Open</Button>
        <Button onClick={sets(dialog, "save")}>Save</Button>
        <Button onClick={sets(dialog, "share")}>Share</Button>
        <Button aria-label="Switch between light and dark" title="Light or dark" onClick={switchTheme}>
          ◐
        </Button>
      </div>
    </header>
  );
}

function Notice() {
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
          <Button class="link" onClick={sets(notice, undefined)}>
            Dismiss
          </Button>
        </p>
      )}
    </div>
  );
}

function show(path: string): void {
  [file.value, pane.value] = [path, "code"];
}

/** The new file goes beside the one that is open, so that one can import it by its bare name. */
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
  return (
    <nav id="tabs" aria-label="Files and run">
      {run.value && (
        <Button id="run-tab" aria-current={pane.value === "run"} onClick={sets(pane, "run")}>
          Run
        </Button>
      )}
      {paths.map((path) => (
        <Button
          key={path}
          title={path}
          aria-current={pane.value === "code" && path === file.value}
          onClick={() => show(path)}
        >
          {nameOf(path)}
        </Button>
      ))}
      {isLive ? (
        <span class="soft">Edit and save in your own editor</span>
      ) : (
        <Button aria-label="Add a file" title="Add a file" onClick={addFile}>
          +
        </Button>
      )}
    </nav>
  );
}

openFirst();
render(<App />, document.getElementById("app") as HTMLElement);

// These listeners capture their events, or the editor would take the key or the file for text.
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
