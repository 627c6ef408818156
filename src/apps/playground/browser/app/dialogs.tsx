import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { listed } from "../../../../model/base/words.ts";
import { type Answer, handInFiles, holdsAssignment } from "../../hand-in.ts";
import { reachedFrom } from "../../placing.ts";
import { baseName, isCode } from "../../project.ts";
import { linkTo } from "../../work-link.ts";
import { openFiles, saveFile, saveProject, saveRun, saveZip } from "./files.ts";
import { GalleryList } from "./gallery-list.tsx";
import { NetworkForm } from "./network-form.tsx";
import { issued, openLink, publicPart } from "./projects.ts";
import { complain, dialog, file, project, run, settings, step } from "./state.ts";

const DIALOGS = {
  gallery: { title: "Gallery", Body: GalleryList },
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
  const close = () => {
    dialog.value = undefined;
  };
  const shown = name && DIALOGS[name];
  // Share and Hand in throw where the files may not leave the page.
  const [, reset] = useErrorBoundary((error) => {
    close();
    complain(error);
    reset();
  });
  return (
    <dialog ref={element} class={name} aria-label={shown?.title} onCancel={close}>
      {shown && (
        <>
          <div class="title">
            <h2>{shown.title}</h2>
            <button type="button" onClick={close}>
              Close
            </button>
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

function Save() {
  const ways = [
    {
      label: `This file, ${baseName(file.value)}`,
      help: "To edit elsewhere",
      save: () => saveFile(file.value),
    },
    ...(holdsAssignment(project.value)
      ? []
      : [
          {
            label: "All the files",
            help: `A zip of ${listed(Object.keys(project.value.files))}. It opens here again, and the command can check it`,
            save: saveProject,
          },
        ]),
    ...(run.value
      ? [{ label: "The run", help: "A file that ringleader replay accepts", save: saveRun }]
      : []),
  ];
  return (
    <ul class="cards">
      {ways.map(({ label, help, save }) => (
        <li key={label}>
          <button type="button" onClick={save}>
            <b>{label}</b>
            <small>{help}</small>
          </button>
        </li>
      ))}
    </ul>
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
      <button type="button" class="primary" onClick={save}>
        Save the zip
      </button>
    </>
  );
}

function Share() {
  const shared = publicPart();
  const isAnswer = "assignment" in shared;
  // A run may show a hidden property by its name, or by where it fails.
  const shown =
    run.value && (!isAnswer || issued()) ? { story: run.value.story, step: step.value } : undefined;
  const [link, setLink] = useState("");
  const [said, say] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    linkTo({ project: shared, settings: settings.value, run: shown }).then(
      (hash) => setLink(location.href.split("#")[0] + hash),
      (error) => {
        dialog.value = undefined;
        complain(error);
      },
    );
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
        This link holds {listed([...Object.keys(shared.files), "the network", ...(shown ? ["the run"] : [])])}
        <input id="link" ref={field} readOnly value={link} />
      </label>
      <div class="buttons">
        <button type="button" class="primary" onClick={copy}>
          Copy
        </button>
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
