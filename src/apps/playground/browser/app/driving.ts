// The user as the scheduler. A move before a run's end makes a branch, and the work keeps every branch.
import { batch, computed, effect, signal } from "@preact/signals";
import type { Environment } from "../../../../model/network/environment.ts";
import { sameJson } from "../../../../trace/json.ts";
import type { Story } from "../../../../trace/story.ts";
import type { Offer, Picks } from "../../drive/offers.ts";
import type { Position } from "../../drive/session.ts";
import { optionsOf } from "../../settings.ts";
import { continues, hasSameSteps, type Run, withRun } from "../../work.ts";
import type { ShownRun } from "../engine/reports.ts";
import { abandon, attempt, freshSandbox, load } from "./jobs.ts";
import { update } from "./projects.ts";
import {
  basis,
  code,
  isDriving,
  job,
  notice,
  openedAs,
  project,
  run,
  runs,
  settings,
  showRun,
  step,
} from "./state.ts";
import type { Sandbox } from "./workers.ts";

const TITLE = "Drive";

/**
 * The position is kept with the run and step that it is for, since the viewer may have moved on. So is an `answer` such
 * as "no failure from here", which is true nowhere else.
 */
export const position = signal<Position & { story: Story; step: number; picks: Picks; answer?: string }>();
/** For Undo: each change, with the run that was on show before it and the runs that it replaced. */
export const changes = signal<readonly { made: Run; before: Run; step: number; replaced: readonly Run[] }[]>(
  [],
);
/** The message or node that was clicked, and where. The lecture view has no side panel, so it can ask for all moves. */
export const menu = signal<{ way: string | null; node: number | "all" | null; x: number; y: number }>();

const picks = signal<Picks>(new Map());
let sandbox: Sandbox;
let loadedCode: string | undefined;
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

/** Drive goes on from the run on show, unless another network or other faults have been chosen since. */
export const resumable = computed(() =>
  run.value?.basis.settings === basis.value.settings ? run.value : undefined,
);

const isKept = (sought: Run) => runs.value.some((kept) => continues(kept, sought));

/** Takes over a run, or starts one. */
export function drive(from: Run | undefined, at = step.value): Promise<void> {
  const now = basis.value;
  [sandbox, loadedCode] = [freshSandbox(), now.code];
  return attempt(TITLE, sandbox, async () => {
    await load(sandbox, project.value);
    const shown = await (from
      ? sandbox.ask("adopt", from.story)
      : sandbox.ask("start", optionsOf(settings.value), variant));
    const next = { ...shown, basis: { ...(from?.basis ?? now), code: now.code } };
    // Where today's code cannot make all the moves, the recorded run stays as it is.
    const isReplaced = (kept: Run) =>
      from?.story.steps.length === next.story.steps.length && hasSameSteps(kept, from);
    batch(() => {
      if (runs.value.some(isReplaced))
        update({ runs: runs.value.map((kept) => (isReplaced(kept) ? next : kept)) });
      else if (from && !isKept(next)) update({ runs: withRun(runs.value, next) });
      [position.value, isDriving.value] = [undefined, true];
      showRun(next, at);
    });
  });
}

/** Makes a change that Undo can take back. `next` gives the new run, or a sentence on why there is none. */
function change(
  next: (story: Story) => Promise<ShownRun | string>,
  { at = Infinity, isOnChosenNetwork = false } = {},
): void {
  const [before, from] = [run.value, step.value];
  if (before === undefined || job.value) return;
  notice.value = undefined;
  const madeOn = isOnChosenNetwork ? basis.value : before.basis;
  void attempt(TITLE, sandbox, async () => {
    const shown = await next(before.story);
    if (typeof shown === "string") {
      position.value &&= { ...position.value, answer: shown };
      return;
    }
    const made = { ...shown, basis: madeOn };
    const all = withRun(isKept(before) ? runs.value : [...runs.value, before], made);
    const replaced = runs.value.filter((kept) => !all.includes(kept));
    batch(() => {
      changes.value = [...changes.value, { made, before, step: from, replaced }];
      update({ runs: all });
      showRun(made, at);
    });
  });
}

export function take({ move }: Offer): void {
  if (isCurrent()) change((story) => sandbox.ask("take", story, step.value, move));
}

export function seekFailure(): void {
  change((story) => sandbox.ask("failureFrom", story, step.value));
  // Stop ends the whole sandbox, and the user wants only the search ended.
  if (job.value) job.value = { ...job.value, afterStop: () => drive(run.value) };
}

export function allow(more: Environment): void {
  change((story) => sandbox.ask("allow", story, more), { at: step.value });
}

export const startAgain = () => change((story) => sandbox.ask("restart", story));

/** The faults that were allowed in this run stay allowed, unless others have been chosen since. */
export function tryAnotherNetwork(): void {
  const another = async ({ network }: Story) => {
    const options = optionsOf(settings.value);
    const environment = { ...options.environment, ...resumable.value?.story.network.environment };
    const started = await sandbox.ask("start", { ...options, environment }, ++variant);
    return sameJson(started.story.network, network)
      ? "There is no other of this size. Choose one under Network."
      : started;
  };
  change(another, { isOnChosenNetwork: true });
}

export function undo(): void {
  const last = changes.value.at(-1);
  if (last === undefined || job.value) return;
  batch(() => {
    [changes.value, notice.value] = [changes.value.slice(0, -1), undefined];
    update({ runs: runs.value.flatMap((kept) => (hasSameSteps(kept, last.made) ? last.replaced : kept)) });
    choose(last.before, last.step);
  });
}

/** Shows a run. While driving, one that other code made is taken over first. */
export function choose(chosen: Run, at = Infinity): void {
  if (isDriving.value && chosen.basis.code !== loadedCode) void drive(chosen, at);
  else showRun(chosen, at);
}

/** A pick waits until its move is made. The start is on show already, so a pick in it takes effect at once. */
export function pick(offer: Offer, key: number, option: number): void {
  const picked = new Map(offer.move.picks).set(key, option);
  if (offer.kind === "start") take({ ...offer, move: { ...offer.move, picks: [...picked] } });
  else picks.value = new Map(picks.value).set(offer.move.event, picked);
}

/** Choices that were made in the menu are dropped, or they would apply to a later move unseen. */
export function closeMenu(): void {
  if (menu.peek() === undefined) return;
  [menu.value, picks.value] = [undefined, new Map()];
}

export function offersFor({ way, node }: NonNullable<typeof menu.value>): Offer[] {
  return (position.value?.offers ?? []).filter((offer) =>
    way === null ? node === "all" || offer.node === node : offer.way === way,
  );
}

/** A message that can only be delivered is delivered at once. A node is also clicked to read its state, so it asks. */
export function clicked(target: NonNullable<typeof menu.value>): void {
  const wasReady = isDriving.value && isCurrent() && menu.value === undefined;
  closeMenu();
  const [first, ...others] = offersFor(target);
  const isPlain =
    first?.kind === "receive" &&
    others.length === 0 &&
    first.choices.every(({ isFault, picked }) => isFault && picked === 0);
  if (isPlain && wasReady) take(first);
  else if (isDriving.value && (first || target.way !== null)) menu.value = target;
}

openedAs.subscribe(() => {
  changes.value = [];
});

// The sandbox still has the old code, so an edit ends the driving.
code.subscribe((now) => {
  if (now !== loadedCode && (isDriving.peek() || job.peek()?.title === TITLE)) abandon();
});

// Picks and the menu belong to one step of one run.
effect(() => {
  void [run.value, step.value, isDriving.value];
  [menu.value, picks.value] = [undefined, new Map()];
});

effect(() => {
  if (run.value === undefined || !isDriving.value || job.value || isCurrent()) return;
  // Only one request is made at a time. When it is done this runs again, and asks anew if the viewer has moved.
  queueMicrotask(() => {
    if (job.value || !isDriving.value || run.value === undefined) return;
    const asked = { story: run.value.story, step: step.value, picks: picks.value };
    void attempt(TITLE, sandbox, async () => {
      const found = await sandbox.ask("positionAt", asked.story, asked.step, asked.picks);
      position.value = { ...found, ...asked };
    });
  });
});
