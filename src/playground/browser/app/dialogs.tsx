import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { baseName } from "../../project.ts";
import { linkTo } from "../../work-link.ts";
import { openFiles, saveFile, saveProject, saveRun } from "./files.ts";
import { GalleryList } from "./gallery-list.tsx";
import { NetworkForm } from "./network-form.tsx";
import { openLink } from "./projects.ts";
import { complain, dialog, file, project, run, settings, step } from "./state.ts";

const DIALOGS = {
  gallery: { title: "Gallery", Body: GalleryList },
  network: { title: "Network and faults", Body: NetworkForm },
  open: { title: "Open", Body: Open },
  save: { title: "Save", Body: Save },
  share: { title: "Share", Body: Share },
};

export function Dialog() {
  const element = useRef<HTMLDialogElement>(null);
  const name = dialog.value;
  useLayoutEffect(() => (name ? element.current?.showModal() : element.current?.close()), [name]);
  const close = () => {
    dialog.value = undefined;
  };
  const shown = name && DIALOGS[name];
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
      help: "To hand in, or to edit elsewhere",
      save: () => saveFile(file.value),
    },
    {
      label: "All the files",
      help: "A zip that opens here again, and that the command can check",
      save: saveProject,
    },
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

function Share() {
  const [link, setLink] = useState("");
  const [said, say] = useState("");
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const shown = run.value && { story: run.value.story, step: step.value };
    linkTo({ project: project.value, settings: settings.value, run: shown }).then(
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
        This link holds the code{run.value ? ", the network and the run" : " and the network"}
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
      </p>
    </>
  );
}
