import { useEffect, useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";
import { listed } from "../../../../model/base/words.ts";
import { type Answer, handInFiles, holdsAssignment } from "../../hand-in.ts";
import { baseName, isCode, reachedFrom } from "../../project.ts";
import { linkTo } from "../../work-link.ts";
import { draftIds, readDraft, removeDraft, revision } from "./drafts.ts";
import { openFiles, saveFile, saveProject, saveRun, saveZip } from "./files.ts";
import { NetworkForm } from "./network-form.tsx";
import { idOf, issued, openDraft, openEntry, openLink, publicPart } from "./projects.ts";
import { complain, dialog, file, gallery, project, run, settings, step, work } from "./state.ts";
import { Button, Card, sets } from "./widgets.tsx";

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
  const close = sets(dialog, undefined);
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

function Save() {
  const all = listed(Object.keys(project.value.files));
  const zipText = `A zip of ${all}. It opens here again, and the command can check it`;
  return (
    <ul class="cards">
      <Card title={`This file, ${baseName(file.value)}`} text="To edit elsewhere" onClick={saveFile} />
      {!holdsAssignment(project.value) && <Card title="All the files" text={zipText} onClick={saveProject} />}
      {run.value && <Card title="The run" text="A file that ringleader replay accepts" onClick={saveRun} />}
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
      <Button class="primary" onClick={save}>
        Save the zip
      </Button>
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

function GalleryList() {
  const [sought, setSought] = useState("");
  const fits = (...texts: (string | undefined)[]) =>
    texts.join(" ").toLowerCase().includes(sought.trim().toLowerCase());
  const entries = gallery.value.filter(({ name, description, group }) => fits(name, description, group));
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
      <Drafts key={revision.value} fits={fits} />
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

function Drafts({ fits }: { fits(name: string): boolean }) {
  const drafts = draftIds().flatMap((id) => {
    const { name } = readDraft(id)?.project ?? {};
    return name !== undefined && fits(name) ? [{ id, name }] : [];
  });
  if (drafts.length === 0) return null;
  return (
    <section id="drafts">
      <h3>Your drafts</h3>
      <ul class="cards">
        {drafts.map(({ id, name }) => (
          <Card key={id} title={name} text={originOf(id)} onClick={() => openDraft(id)}>
            <Button aria-label={`Discard your draft of ${name}`} onClick={() => discard(id, name)}>
              Discard
            </Button>
          </Card>
        ))}
      </ul>
    </section>
  );
}

/** A draft of one's own has the time at which it was made in its id. */
function originOf(id: string): string {
  const [, time] = /^own:(\d+)/.exec(id) ?? [];
  return time ? `Opened ${new Date(Number(time)).toLocaleString()}` : "Your edits to the gallery's";
}

function discard(id: string, name: string): void {
  if (!confirm(`Discard your draft of ${name}? This cannot be undone.`)) return;
  removeDraft(id);
  if (work.value.id !== id) return;
  openEntry(gallery.value.find((entry) => idOf(entry) === id) ?? gallery.value[0]);
  dialog.value = "gallery";
}
