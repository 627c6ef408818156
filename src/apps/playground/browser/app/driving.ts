// The user as the scheduler. Every change makes a new run, and Undo goes back through them.
import { batch, effect, signal } from "@preact/signals";
import type { Environment } from "../../../../model/network/environment.ts";
import type { Story } from "../../../../trace/story.ts";
import type { Offer, Picks } from "../../drive/offers.ts";
import type { Position } from "../../drive/session.ts";
import type { ShownRun } from "../engine/reports.ts";
import { attempt, freshSandbox, load, options } from "./jobs.ts";
import { isDriving, job, notice, project, run, showRun, step } from "./state.ts";
import type { Sandbox } from "./workers.ts";

const TITLE = "Drive";

/** The position is kept with the run and step that it is for, since the viewer may have moved on. */
export const position = signal<Position & { story: Story; step: number; picks: Picks }>();
export const earlier = signal<readonly { run: ShownRun; step: number }[]>([]);
/** The moves of the message or node that was clicked, and where. */
export const menu = signal<{ offers: readonly Offer[]; x: number; y: number }>();

const picks = signal<Picks>(new Map());
let sandbox: Sandbox;
let variant = 0;

export function isCurrent(): boolean {
  const known = position.value;
  return (
    !job.value &&
    known?.story === run.value?.story &&
    known?.step === step.value &&
    known.picks === picks.value
  );
}

/** Goes on from the run that is shown, or starts one. */
export function drive(from: Story | undefined): Promise<void> {
  const at = from ? step.value : 0;
  sandbox = freshSandbox();
  return attempt(TITLE, sandbox, async () => {
    await load(sandbox, project.value);
    const shown = await (from ? sandbox.ask("adopt", from) : sandbox.ask("start", options(), variant));
    batch(() => {
      [earlier.value, position.value, picks.value, isDriving.value] = [[], undefined, new Map(), true];
      showRun(shown, at);
    });
  });
}

/** `next` gives the new run and the step to show, or a sentence in place of one. */
function change(next: (story: Story) => Promise<ShownRun | string>, at = Infinity): void {
  const before = run.value && { run: run.value, step: step.value };
  if (before === undefined || job.value) return;
  [menu.value, notice.value] = [undefined, undefined];
  void attempt(TITLE, sandbox, async () => {
    const shown = await next(before.run.story);
    if (typeof shown === "string") notice.value = { text: shown };
    else
      batch(() => {
        [earlier.value, picks.value] = [[...earlier.value, before], new Map()];
        showRun(shown, at);
      });
  });
}

export function take({ move }: Offer): void {
  if (isCurrent()) change((story) => sandbox.ask("take", story, step.value, move));
}

export function seekFailure(): void {
  change((story) => sandbox.ask("failureFrom", story, step.value));
}

export function allow(changes: Environment): void {
  change((story) => sandbox.ask("allow", story, changes), step.value);
}

/** `skip` is 1 for the next network of the scope. */
export function startAgain(skip: number): void {
  variant += skip;
  change(() => sandbox.ask("start", options(), variant));
}

export function undo(): void {
  const last = earlier.value.at(-1);
  if (last === undefined || job.value) return;
  batch(() => {
    [earlier.value, picks.value, notice.value] = [earlier.value.slice(0, -1), new Map(), undefined];
    showRun(last.run, last.step);
  });
}

export function pick({ move }: Offer, key: number, option: number): void {
  picks.value = new Map(picks.value).set(move.event, new Map(move.picks).set(key, option));
}

/** A message with only one thing to do is delivered at once. A node is also clicked to read its state, so it asks. */
export function clicked(way: string | null, node: number | null, x: number, y: number): void {
  const all = isDriving.value && isCurrent() ? (position.value?.offers ?? []) : [];
  const offers = all.filter((offer) => (way === null ? offer.node === node : offer.way === way));
  const isPlain = way !== null && offers.length === 1 && offers[0].choices.every(({ isFault }) => isFault);
  if (isPlain) take(offers[0]);
  else menu.value = offers.length > 0 ? { offers, x, y } : undefined;
}

effect(() => {
  const asked = run.value && { story: run.value.story, step: step.value, picks: picks.value };
  menu.value = undefined;
  if (asked === undefined || !isDriving.value || job.value || isCurrent()) return;
  // Only one request is made at a time. When it is done this runs again, and asks anew if the viewer has moved.
  queueMicrotask(() => {
    if (job.value || !isDriving.value) return;
    void attempt(TITLE, sandbox, async () => {
      const found = await sandbox.ask("positionAt", asked.story, asked.step, asked.picks);
      position.value = { ...found, ...asked };
    });
  });
});
