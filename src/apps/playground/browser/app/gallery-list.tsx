import { useState } from "preact/hooks";
import { draftIds, readDraft, removeDraft, revision } from "./drafts.ts";
import { idOf, openDraft, openEntry } from "./projects.ts";
import { dialog, gallery, work } from "./state.ts";

export function GalleryList() {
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
                <li key={entry.name}>
                  <button type="button" onClick={() => openEntry(entry)}>
                    <b>{entry.name}</b>
                    <small>{entry.description}</small>
                  </button>
                </li>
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
          <li key={id}>
            <button type="button" onClick={() => openDraft(id)}>
              <b>{name}</b>
              <small>{originOf(id)}</small>
            </button>
            <button
              type="button"
              aria-label={`Discard your draft of ${name}`}
              onClick={() => discard(id, name)}
            >
              Discard
            </button>
          </li>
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
