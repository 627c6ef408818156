import { Dialog } from "./dialogs.tsx";
import { unkept } from "./drafts.ts";
import { DrivePanel } from "./drive-panel.tsx";
import { drive } from "./driving.ts";
import { Editor } from "./editor.tsx";
import { check, fuzz, grade } from "./jobs.ts";
import { Busy, Log, Results } from "./results.tsx";
import { RunView } from "./run-view.tsx";
import { dialog, diskProblem, isDriving, job, notice, pane, project, run, settings, work } from "./state.ts";
import { Tabs } from "./tabs.tsx";

export function App() {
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
