// The dialog that lists the user's projects and the gallery's entries.
import { useMemo, useState } from "preact/hooks";
import { flagsOf } from "../../settings.ts";
import { codeChecksum } from "../../work.ts";
import { draftIds, revision } from "./drafts.ts";
import { deleteProject, openDraft, openEntry, renameProject, workWithId } from "./projects.ts";
import { gallery, type Work } from "./state.ts";
import { Button, Card } from "./widgets.tsx";

export const isEdited = ({ project, original }: Work) =>
  original !== undefined && codeChecksum(project) !== codeChecksum(original);

/** Where a draft came from. A gallery entry that the user has not changed has no origin, and is not listed. */
function originOf(draft: Work): string | false {
  const [, time] = /^own:(\d+)/.exec(draft.id) ?? [];
  if (time) return `Begun ${new Date(Number(time)).toLocaleString()}`;
  const changed = [
    (!draft.original || isEdited(draft)) && "edits",
    flagsOf(draft.settings).length > 0 && "network",
    draft.runs.length > 0 && "runs",
  ].filter(Boolean);
  return (
    !draft.id.startsWith("live:") && changed.length > 0 && `The gallery's, with your ${changed.join(", ")}`
  );
}

export function GalleryList() {
  const [sought, setSought] = useState("");
  const fits = (...texts: (string | undefined)[]) =>
    texts.join(" ").toLowerCase().includes(sought.trim().toLowerCase());
  const entries = gallery.value.filter(({ name, description, group }) => fits(name, description, group));
  const all = useMemo(
    () =>
      draftIds()
        .flatMap((id) => workWithId(id) ?? [])
        .filter(originOf),
    [revision.value],
  );
  const own = all.filter((draft) => fits(draft.project.name));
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
      <p role="status">{entries.length + own.length === 0 && `Nothing matches "${sought.trim()}".`}</p>
      {own.length > 0 && (
        <section id="drafts">
          <h3>Your projects</h3>
          <ul class="cards">
            {own.map((draft) => (
              <DraftCard key={draft.id} {...draft} />
            ))}
          </ul>
        </section>
      )}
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

function DraftCard(draft: Work) {
  const [{ id }, { name }] = [draft, draft.project];
  return (
    <Card title={name} text={originOf(draft) || ""} onClick={() => openDraft(id)}>
      <div class="tools small">
        <Button aria-label={`Rename ${name}`} onClick={() => renameProject(id, name)}>
          Rename
        </Button>
        <Button aria-label={`Delete ${name}`} onClick={() => deleteProject(id, name)}>
          Delete
        </Button>
      </div>
    </Card>
  );
}
