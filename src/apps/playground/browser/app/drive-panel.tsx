// The side panel's moves and runs, and the picture's menu of moves.

import { useLayoutEffect, useRef } from "preact/hooks";
import { counted, listed } from "../../../../model/base/words.ts";
import {
  describeEnvironment,
  ENVIRONMENT,
  type Environment,
  mergeEnvironments,
} from "../../../../model/network/environment.ts";
import { describeNetwork } from "../../../../model/network/notation.ts";
import { stepNoun } from "../../../../report/step-text.ts";
import { hasNetwork } from "../../../../report/story-text.ts";
import { lengthOf, type Story } from "../../../../trace/story.ts";
import { type Choice, MAX_OFFERS, type Offer } from "../../drive/offers.ts";
import { hasSameSteps, type Run, stepsInCommon } from "../../work.ts";
import {
  allow,
  changes,
  choose,
  drive,
  isCurrent,
  menu,
  offersFor,
  pick,
  position,
  seekFailure,
  startAgain,
  take,
  tryAnotherNetwork,
  undo,
} from "./driving.ts";
import { update } from "./projects.ts";
import { Placed } from "./results.tsx";
import { run, runs, settings, step, whyOutOfDate } from "./state.ts";
import { Button, Card } from "./widgets.tsx";

const MARKS = { holds: "✓", broken: "✗", open: "…", error: "!" };

const FAULTS = [
  { key: "loss", label: "a loss" },
  { key: "duplication", label: "a duplicate" },
  { key: "crashes", label: "a crash" },
] as const;

const isFault = ({ kind }: Offer) => ["lose", "duplicate", "crash", "lie"].includes(kind);

/** Deliveries are listed first, since timers can nearly always fire and would push them out of sight. */
const rank = (offer: Offer) => (isFault(offer) ? 2 : Number(offer.kind === "action"));

/** Broken properties are listed first, since a long list would hide them. */
const isWrong = ({ state }: { state: string }) => Number(state === "broken" || state === "error");

export function DrivePanel() {
  const list = useRef<HTMLUListElement>(null);
  const { offers = [], properties = [], ending, answer } = position.value ?? {};
  // The move that had the focus may be gone, and the keyboard must not be sent back to the top of the page.
  const hadFocus = list.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus && !list.current?.contains(document.activeElement))
      (list.current?.querySelector("button") ?? document.getElementById("undo"))?.focus();
  });
  if (run.value === undefined) return null;
  const { story } = run.value;
  return (
    <div id="driving" aria-busy={!isCurrent()}>
      <div class="buttons">
        <Button id="undo" aria-disabled={changes.value.length === 0} onClick={undo}>
          Undo
        </Button>
        <Button onClick={seekFailure}>Find a failure from here</Button>
      </div>
      <div id="answer" role="status">
        {answer && <p class="note">{answer}</p>}
      </div>
      <h2>
        {step.value < story.steps.length - 1 ? `Branch off after step ${step.value}` : "What happens next?"}
      </h2>
      <OtherFaults story={story} />
      {ending && <p class="soft">{ending}</p>}
      <ul id="moves" class="moves" ref={list}>
        {offers
          .toSorted((a, b) => rank(a) - rank(b))
          .map((offer, place) => (
            <Move key={place} offer={offer} />
          ))}
      </ul>
      {offers.length >= MAX_OFFERS && <p class="soft">Only the first {MAX_OFFERS} moves are listed.</p>}
      <Faults story={story} />
      <div class="buttons small">
        <Button onClick={startAgain}>Start again</Button>
        <Button onClick={tryAnotherNetwork}>Another network</Button>
      </div>
      <Runs />
      <h2>After step {position.value?.step ?? 0}</h2>
      <ul id="standings" class="rows">
        {properties
          .toSorted((a, b) => isWrong(b) - isWrong(a))
          .map(({ name, state, text }) => (
            <li key={name} class={state}>
              <span class="mark" aria-hidden="true">
                {MARKS[state]}
              </span>
              <b>{name}</b>
              <Placed text={text} />
            </li>
          ))}
      </ul>
    </div>
  );
}

const faultsIn = (...layers: (Environment | undefined)[]) =>
  listed(describeEnvironment(mergeEnvironments(...layers))) || "no faults";

/** A run keeps the faults that it began with, so what is found in it may differ from what Check finds. */
function OtherFaults({ story }: { story: Story }) {
  const own = faultsIn(story.network.environment);
  const checked = faultsIn(position.value?.environment, settings.value.environment);
  if (position.value === undefined || own === checked) return null;
  return (
    <p class="note">
      This run has {own}, but Check has {checked}.{" "}
      <Button class="link" onClick={() => drive(undefined)}>
        Start a run like Check's
      </Button>
    </p>
  );
}

function Faults({ story }: { story: Story }) {
  const possible = FAULTS.filter(
    ({ key }) =>
      ENVIRONMENT[key].kinds(1).includes(story.kind) &&
      (key === "crashes" || !story.network.environment?.unreliable),
  );
  if (possible.length === 0) return null;
  return (
    <div class="buttons small">
      <span class="soft">Allow</span>
      {possible.map(({ key, label }) => (
        <Button
          key={key}
          aria-label={`Allow ${label}`}
          onClick={() => allow({ [key]: (story.network.environment?.[key] ?? 0) + 1 })}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}

function Move({ offer }: { offer: Offer }) {
  const { kind, verb, label, details, choices } = offer;
  const selects = (wanted: boolean) =>
    choices
      .filter(({ isFault }) => isFault === wanted)
      .map((choice) => <Select key={choice.key} offer={offer} choice={choice} />);
  const faults = selects(true);
  return (
    <li class={isFault(offer) ? "fault" : undefined}>
      {/* The second click of a double click would hit the move that has taken this one's place. */}
      <Button data-kind={kind} title={details.join("\n")} onClick={({ detail }) => detail > 1 || take(offer)}>
        <span class="verb">{verb}</span> {label}
        {details.length > 0 && <small>{details.join(" · ")}</small>}
      </Button>
      {selects(false)}
      {faults.length > 0 && (
        <details
          open={
            kind === "round" ||
            kind === "start" ||
            choices.some(({ isFault, picked }) => isFault && picked > 0)
          }
        >
          <summary>Faults in this step</summary>
          {faults}
        </details>
      )}
    </li>
  );
}

function Select({ offer, choice: { key, label, options, picked } }: { offer: Offer; choice: Choice }) {
  return (
    <label>
      {label}
      <select value={picked} onChange={({ currentTarget }) => pick(offer, key, currentTarget.selectedIndex)}>
        {options.map((option, place) => (
          <option key={place} value={place}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}

export function Menu() {
  if (menu.value === undefined) return null;
  const { way, x, y } = menu.value;
  const offers = offersFor(menu.value);
  const style = { left: `clamp(0px, ${x}px, 100% - 21em)`, top: `min(${y + 12}px, 50%)` };
  return (
    <ul id="menu" class="moves" style={style} aria-label="Moves here">
      {way !== null && !offers.some(({ kind }) => kind === "receive") && (
        <li class="soft">{whyWaiting(way)}</li>
      )}
      {way === null && offers.length === 0 && <li class="soft">{position.value?.ending}</li>}
      {offers.map((offer, place) => (
        <Move key={place} offer={offer} />
      ))}
    </ul>
  );
}

function whyWaiting(way: string): string {
  const [, receiver] = way.split(" ");
  const { obstacles = {}, offers = [], ending } = position.value ?? {};
  if (run.value?.story.kind === "synchronous") return "A round delivers all its messages at once.";
  if (obstacles[receiver]) return `Node ${receiver} ${obstacles[receiver]}, so this must wait.`;
  if (offers.length >= MAX_OFFERS) return `This is not among the first ${MAX_OFFERS} moves.`;
  return (offers.length === 0 && ending) || `Node ${receiver} does not accept this now.`;
}

/** The runs that the project keeps. */
export function Runs() {
  if (runs.value.length === 0) return null;
  const remove = (gone: Run, name: string) =>
    confirm(`Delete ${name}? This cannot be undone.`) &&
    update({ runs: runs.value.filter((each) => each !== gone) });
  return (
    <section id="runs">
      <h2>Your runs</h2>
      <ul class="cards">
        {runs.value.map((each, place) => (
          <Card
            key={place}
            title={`Run ${place + 1}: ${counted(lengthOf(each.story), stepNoun(each.story))}`}
            text={summaryOf(each, runs.value.slice(0, place))}
            aria-pressed={run.value && hasSameSteps(each, run.value)}
            onClick={() => choose(each)}
          >
            <Button aria-label={`Delete run ${place + 1}`} onClick={() => remove(each, `run ${place + 1}`)}>
              ×
            </Button>
          </Card>
        ))}
      </ul>
    </section>
  );
}

/** A branch is described by where it leaves the earlier run with which it shares the most steps. */
function summaryOf({ story, basis }: Run, earlier: readonly Run[]): string {
  const shared = earlier.map((other) => stepsInCommon(story, other.story));
  const most = Math.max(0, ...shared);
  const origin =
    most > 0
      ? `Leaves run ${shared.indexOf(most) + 1} after step ${most - 1}.`
      : hasNetwork(story) && `On ${describeNetwork(story.network)}.`;
  return [origin, story.failure && `Broke "${story.failure.property}".`, whyOutOfDate(basis)]
    .filter(Boolean)
    .join(" ");
}
