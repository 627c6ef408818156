// The page's frame, with its toolbar and tabs, and its start.
import { render } from "preact";
import { baseName, looksLikeSpec } from "../../project.ts";
import { flagsOf } from "../../settings.ts";
import { Dialog } from "./dialogs.tsx";
import { unkept } from "./drafts.ts";
import { DrivePanel, Runs } from "./drive-panel.tsx";
import { closeMenu, drive, menu, resumable } from "./driving.ts";
import { Editor } from "./editor.tsx";
import { openFiles } from "./files.ts";
import { isEdited } from "./gallery-list.tsx";
import { check, fuzz, grade } from "./jobs.ts";
import { addFile, chooseSpec } from "./project-dialogs.tsx";
import { Busy, Log, Results } from "./results.tsx";
import { forwardKey, isLecture, RunView, tellViewer } from "./run-view.tsx";
import { start } from "./start.ts";
import {
  dialog,
  diskProblem,
  file,
  isDriving,
  isTyping,
  job,
  notice,
  pane,
  project,
  run,
  settings,
  showFile,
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
          <div class={isLecture.value ? "pane lecture" : "pane"} inert={pane.value !== "run"}>
            <RunView />
          </div>
        </section>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
        <section id="side" aria-label="Results and moves" tabIndex={0}>
          {job.value && <Busy key={job.value.title} />}
          <div aria-live="polite">{!isDriving.value && <Results />}</div>
          {isDriving.value ? <DrivePanel /> : <Runs />}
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
  tellViewer("theme", { theme });
}

function Toolbar() {
  const { name, graded } = project.value;
  const isChanged = flagsOf(settings.value).length > 0;
  return (
    <header>
      <h1>Ringleader</h1>
      <Button id="gallery" onClick={sets(dialog, "gallery")}>
        <span class="soft">Gallery</span> <b>{name}</b>
        {isEdited(work.value) && <span class="soft"> edited</span>} <span aria-hidden="true">▾</span>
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
        <Button id="drive" onClick={() => drive(resumable.value)}>
          {resumable.value && !isDriving.value ? "Drive from here" : "Drive"}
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
        <Button onClick={sets(dialog, "new")}>New</Button>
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
          This browser will not keep your work: its storage is full or turned off. Use Save before you close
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

function Tabs() {
  const { project, isLive } = work.value;
  const paths = Object.keys(project.files).filter(
    (path) => path === file.value || !project.folded?.includes(path),
  );
  const nameOf = (path: string) =>
    paths.some((other) => other !== path && baseName(other) === baseName(path))
      ? path.split("/").slice(-2).join("/")
      : baseName(path);
  const isOtherSpec =
    pane.value === "code" &&
    !project.graded &&
    file.value !== project.spec &&
    looksLikeSpec(project.files[file.value] ?? "");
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
          onClick={() => showFile(path)}
        >
          {nameOf(path)}
        </Button>
      ))}
      {isLive ? (
        <span class="soft">Edit and save in your own editor</span>
      ) : (
        <>
          <Button aria-label="Add a file" title="Add a file" onClick={addFile}>
            +
          </Button>
          <Button
            title="Rename or delete the project or a file, or choose the spec"
            onClick={sets(dialog, "project")}
          >
            Project
          </Button>
          {isOtherSpec && (
            <Button
              class="link"
              onClick={() => {
                chooseSpec(file.value);
                void check();
              }}
            >
              Check this spec
            </Button>
          )}
        </>
      )}
    </nav>
  );
}

start();
render(<App />, document.getElementById("app") as HTMLElement);

// These listeners capture their events, or the editor would take the key or the file for text.
addEventListener(
  "keydown",
  (event) => {
    if (dialog.value) return;
    forwardKey(event);
    if (event.key === "Escape" && menu.value) closeMenu();
    // While driving, a move is a job too, and only one that is slow enough to show Stop may be stopped.
    else if (event.key === "Escape" && !isTyping()) document.getElementById("stop")?.click();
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
