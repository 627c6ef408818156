import { effect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Story } from "../../../../trace/story.ts";
import { type Choice, MAX_OFFERS, type Offer } from "../../drive/offers.ts";
import {
  allow,
  clicked,
  earlier,
  isCurrent,
  menu,
  pick,
  position,
  seekFailure,
  startAgain,
  take,
  undo,
} from "./driving.ts";
import { Placed } from "./results.tsx";
import { frames, run, step } from "./state.ts";
import { Button } from "./widgets.tsx";

const MARKS = { holds: "✓", broken: "✗", open: "…", error: "!" };

const FAULTS = [
  { key: "loss", label: "a loss", kinds: ["synchronous", "asynchronous"] },
  { key: "duplication", label: "a duplicate", kinds: ["asynchronous"] },
  { key: "crashes", label: "a crash", kinds: ["synchronous", "asynchronous"] },
] as const;

const isFault = ({ kind }: Offer) => ["lose", "duplicate", "crash", "lie"].includes(kind);

/** Deliveries are listed first, since timers can nearly always fire and would push them out of sight. */
const rank = (offer: Offer) => (isFault(offer) ? 2 : Number(offer.kind === "action"));

/** Broken properties are listed first, since a long list would hide them. */
const isWrong = ({ state }: { state: string }) => Number(state === "broken" || state === "error");

export function DrivePanel() {
  const list = useRef<HTMLUListElement>(null);
  const { offers = [], properties = [], ending } = position.value ?? {};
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
        <Button id="undo" aria-disabled={earlier.value.length === 0} onClick={undo}>
          Undo
        </Button>
        <Button onClick={seekFailure}>Find a failure from here</Button>
      </div>
      <h2>
        {step.value < story.steps.length - 1 ? `Branch off after step ${step.value}` : "What happens next?"}
      </h2>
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
      <div class="buttons">
        <Button onClick={() => startAgain(0)}>Start again</Button>
        <Button onClick={() => startAgain(1)}>Another network</Button>
      </div>
    </div>
  );
}

function Faults({ story }: { story: Story }) {
  const possible = FAULTS.filter(({ kinds }) => kinds.some((kind) => kind === story.kind));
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
      <Button data-kind={kind} title={details.join("\n")} onClick={() => take(offer)}>
        <span class="verb">{verb}</span> {label}
        {details.length > 0 && <small>{details.join(" · ")}</small>}
      </Button>
      {selects(false)}
      {faults.length > 0 && (
        <details open={kind === "round" || kind === "start"}>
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

/** The viewer of saved pages, in a frame with no origin, since what it shows was made by users' code. */
export function RunView() {
  const frame = useRef<HTMLIFrameElement>(null);
  useLayoutEffect(() => connect(frame.current as HTMLIFrameElement), []);
  return (
    <>
      <iframe id="viewer" ref={frame} title="The run" sandbox="allow-scripts" srcdoc={frames.viewer} />
      <Menu />
    </>
  );
}

function Menu() {
  if (menu.value === undefined) return null;
  const { offers, x, y } = menu.value;
  const style = { left: `clamp(0px, ${x}px, 100% - 21rem)`, top: `min(${y + 12}px, 50%)` };
  return (
    <ul id="menu" class="moves" style={style} aria-label="Moves here">
      {offers.map((offer) => (
        <Move key={offer.move.event} offer={offer} />
      ))}
    </ul>
  );
}

function connect(frame: HTMLIFrameElement): void {
  // The viewer reports each step that it shows, and those of a run that has been replaced mean nothing.
  let unanswered = 0;
  const show = () => {
    if (run.value === undefined) return;
    unanswered++;
    frame.contentWindow?.postMessage(
      { type: "ringleader:show", model: run.value.model, step: step.peek() },
      "*",
    );
  };
  let hasStarted = false;
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data?.type === "ringleader:pick") clicked(data.way, data.node, Number(data.x), Number(data.y));
    if (data?.type !== "ringleader:step") return;
    if (!hasStarted) {
      hasStarted = true;
      effect(show);
    } else if (unanswered > 0) unanswered--;
    else step.value = Number(data.step);
  });
}
