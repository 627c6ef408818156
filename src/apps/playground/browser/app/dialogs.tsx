import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted, listed } from "../../../../model/base/words.ts";
import { type Answer, handInFiles, holdsAssignment } from "../../hand-in.ts";
import { baseName, isCode, reachedFrom } from "../../project.ts";
import type { Run, SharedWork } from "../../work.ts";
import { linkTo } from "../../work-link.ts";
import { checkCommand } from "../../work-zip.ts";
import { invocation, openFiles, saveFile, saveProject, saveRun, saveZip, sharedWork } from "./files.ts";
import { GalleryList } from "./gallery-list.tsx";
import { NetworkForm } from "./network-form.tsx";
import { NewProject, ProjectForm } from "./project-dialogs.tsx";
import { editedRules, issued, openLink, publicPart } from "./projects.ts";
import { complain, dialog, file, project, run, runs, settings, whyOutOfDate } from "./state.ts";
import { Button, Card, sets } from "./widgets.tsx";

const DIALOGS = {
  gallery: { title: "Gallery", Body: GalleryList },
  new: { title: "New project", Body: NewProject },
  project: { title: "Project and files", Body: ProjectForm },
  network: { title: "Network and faults", Body: NetworkForm },
  open: { title: "Open", Body: Open },
  save: { title: "Save", Body: Save },
  share: { title: "Share", Body: Share },
  "hand-in": { title: "Hand in", Body: HandIn },
};

export function Dialog() {
  const element = useRef<HTMLDialogElement>(null);
  const name = dialog.value;
  useLayoutEffect(() => (name ? element.current?.showModal() : element.current?.close()), [name]);
  const close = sets(dialog, undefined);
  const shown = name && DIALOGS[name];
  // Share and Hand in throw where the files may not leave the page.
  const [, reset] = useErrorBoundary((error) => {
    complain(error);
    reset();
  });
  return (
    <dialog ref={element} class={name} aria-label={shown?.title} onCancel={close}>
      {shown && (
        <>
          <div class="title">
            <h2>{shown.title}</h2>
            <Button onClick={close}>Close</Button>
          </div>
          <shown.Body />
        </>
      )}
    </dialog>
  );
}

function Open() {
  const [address, setAddress] = useState("");
  return (
    <>
      <label class="field">
        Code, a saved zip or a saved run. You can also drop them on the page
        <input
          type="file"
          multiple
          onChange={({ currentTarget }) => openFiles([...(currentTarget.files ?? [])])}
        />
      </label>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void openLink(address);
        }}
      >
        <label class="field">
          Or a link, from any copy of the playground
          <input id="address" required onInput={({ currentTarget }) => setAddress(currentTarget.value)} />
        </label>
        <button type="submit">Open the link</button>
      </form>
    </>
  );
}

function contentsOf({ project, runs }: SharedWork): string {
  return listed([
    ...Object.keys(project.files).map(baseName),
    "the network and faults",
    ...(runs.length > 0 ? [counted(runs.length, "run")] : []),
  ]);
}

/** Whoever opens a link or a zip is told the same. */
function OutOfDate({ sent }: { sent: readonly Run[] }) {
  const reasons = [...new Set(sent.flatMap(({ basis }) => whyOutOfDate(basis) ?? []))];
  return reasons.length > 0 ? <p class="note">This includes an earlier run. {reasons.join(" ")}</p> : null;
}

function Save() {
  // An assignment's files stay here, so the command would not see any change to them.
  const mayZip =
    !holdsAssignment(project.value) || (issued() !== undefined && editedRules(project.value).length === 0);
  const save = () => {
    try {
      saveProject();
    } catch (error) {
      complain(error);
    }
  };
  const zipText = "A zip that also keeps your network, faults and branches. It opens here again";
  return (
    <>
      <ul class="cards">
        <Card title={`This file, ${baseName(file.value)}`} text="To edit elsewhere" onClick={saveFile} />
        {mayZip && <Card title="All the files" text={zipText} onClick={save} />}
        {run.value && <Card title="The run" text="A file that ringleader replay accepts" onClick={saveRun} />}
      </ul>
      <OutOfDate sent={[runs.value, run.value ?? []].flat()} />
      {mayZip && <p class="soft">With the zip unpacked, this command gives the verdict of Check:</p>}
      {mayZip && <pre id="command">{checkCommand(invocation(), settings.value)}</pre>}
    </>
  );
}

function HandIn() {
  const answer = publicPart() as Answer;
  const zip = handInFiles(answer);
  const { files, spec } = project.value;
  const used = [...Object.keys(answer.files), ...reachedFrom(spec, files)];
  const unused = Object.keys(files).filter((path) => isCode(path) && !used.includes(path));
  const save = () => saveZip(`${answer.assignment.replace(/ assignment$/, "")}-hand-in`, zip);
  return (
    <>
      <p>
        The zip holds what Grade judges: <b>{listed(Object.keys(answer.files))}</b>. Upload it to your course
        as it is.
      </p>
      {unused.length > 0 && <p class="note">Nothing imports {listed(unused)}, so that code is left out.</p>}
      <Button class="primary" onClick={save}>
        Save the zip
      </Button>
    </>
  );
}

function Share() {
  const shared = sharedWork();
  const isAnswer = "assignment" in shared.project;
  const [link, setLink] = useState("");
  const [said, say] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    linkTo(shared).then((hash) => setLink(location.href.split("#")[0] + hash), complain);
  }, []);
  const copy = async () => {
    field.current?.select();
    try {
      await navigator.clipboard.writeText(link);
      say("Copied.");
    } catch {
      say("It is selected: copy it with Ctrl-C.");
    }
  };
  return (
    <>
      <label class="field">
        This link holds {contentsOf(shared)}
        <input id="link" ref={field} readOnly value={link} />
      </label>
      <OutOfDate sent={shared.runs} />
      <div class="buttons">
        <Button class="primary" onClick={copy}>
          Copy
        </Button>
        <span role="status">{said}</span>
      </div>
      <p class="soft">
        Nothing is uploaded. Someone whose playground is at another address pastes it under Open.
        {isAnswer &&
          " The link has none of the assignment's files, so their playground must have the assignment."}
      </p>
    </>
  );
}
