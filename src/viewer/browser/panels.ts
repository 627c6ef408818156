// The words beside the drawing: what the step did, and how things stand after it.
import { byId, type Child, clamp, classes, fill, html } from "./dom.ts";
import {
  changesAt,
  endOf,
  endsOf,
  hasCrashed,
  isGuilty,
  LAST,
  type Moment,
  messagesAt,
  model,
  stepName,
  textAt,
} from "./selectors.ts";

const MAX_MESSAGES = 100;
/** With more nodes than this, the chosen one moves to the top of the list. */
const FEW_NODES = 6;

export function drawStep({ step, selected }: Moment): void {
  const { sentences, actors } = model.frames[step];
  const items = sentences.map(([sentence, ...details]) =>
    html(
      "li",
      {},
      html("p", {}, model.texts[sentence]),
      details.map((detail) => html("code", {}, model.texts[detail])),
    ),
  );
  // A round of many nodes is long, so the chosen node's part comes first.
  const chosen = selected === undefined ? -1 : actors.indexOf(selected);
  const faults = Math.max(0, items.length - actors.length);
  if (chosen > 0) items.unshift(...items.splice(faults + chosen, 1));
  fill(byId("step"), [
    html("h2", {}, stepName(step)),
    ...remarks(step),
    html("ul", { class: step === 0 ? "opening" : undefined }, items),
    items.length === 0 && html("p", {}, "Nothing is sent and nothing changes."),
  ]).scrollTo(0, 0);
}

function remarks(step: number): Child[] {
  const { failure, loopsTo, noun } = model;
  const loop = (text: string) => html("p", { class: "remark" }, `↻ ${text}`);
  return [
    step === LAST && failure && html("p", { id: "conclusion" }, `✗ ${failure.text}`),
    step === loopsTo && loop("From here on it repeats for ever."),
    loopsTo !== undefined && step > loopsTo && step < LAST && loop("Inside the loop."),
    loopsTo !== undefined &&
      step === LAST &&
      loop(
        `All is as it was ${loopsTo === 0 ? "at the start" : `after ${noun} ${loopsTo}`}. Next goes round again.`,
      ),
  ];
}

export function drawDetails(moment: Moment): void {
  const pane = byId("details");
  const { scrollTop } = pane;
  const rows = model.actors.map((_, node) => nodeRow(node, moment));
  if (moment.selected !== undefined && rows.length > FEW_NODES)
    rows.unshift(...rows.splice(moment.selected, 1));
  fill(pane, [
    html("h3", {}, "Outputs", html("small", {}, "click a node for its state")),
    html("table", { id: "outputs" }, rows),
    ...inFlight(moment),
  ]);
  pane.scrollTop = scrollTop;
  const notable =
    pane.querySelector<HTMLElement>("#outputs .guilty") ?? pane.querySelector("#outputs .changed");
  if (notable && moment.selected === undefined) {
    const top = notable.getBoundingClientRect().top - pane.getBoundingClientRect().top;
    pane.scrollBy(0, top - clamp(top, 0, pane.clientHeight - notable.offsetHeight));
  }
}

function nodeRow(node: number, { step, selected }: Moment): HTMLElement {
  const { name, output, state, givens } = model.actors[node];
  const [changed, guilty] = [changesAt(output, step), isGuilty(node, step)];
  return html(
    "tr",
    { class: classes("row", { changed, guilty, selected: node === selected }), "data-actor": node },
    html(
      "th",
      {},
      html("button", { "aria-label": `node ${name}` }, `${guilty ? "✗ " : changed ? "■ " : ""}${name}`),
    ),
    html(
      "td",
      {},
      html("code", {}, textAt(output, step)),
      hasCrashed(node, step) && html("code", { class: "state" }, "crashed"),
      node === selected &&
        [...givens, `state ${textAt(state, step)}`].map((text) => html("code", { class: "state" }, text)),
    ),
  );
}

function inFlight({ step, selected }: Moment): Child[] {
  if (model.kind !== "asynchronous") return [];
  const messages = messagesAt(step).filter(
    (message) => endOf(message) !== step && (selected === undefined || endsOf(message).includes(selected)),
  );
  const rows = messages.slice(0, MAX_MESSAGES).map((message) =>
    html(
      "tr",
      { class: classes("row", { changed: (message.copied ?? message.sent) === step }) },
      html(
        "th",
        {},
        endsOf(message)
          .map((node) => model.actors[node].name)
          .join(" → "),
      ),
      html("td", {}, html("code", {}, model.texts[message.text])),
    ),
  );
  const where = selected === undefined ? "" : ` at node ${model.actors[selected].name}`;
  const count =
    messages.length > MAX_MESSAGES
      ? `the oldest ${MAX_MESSAGES} of ${messages.length}`
      : String(messages.length || "nothing");
  return [
    html("h3", {}, `In flight${where}`, html("small", {}, count)),
    html("table", { id: "in-flight" }, rows),
  ];
}

/** A machine has no nodes, so its state takes the stage, a field a row. */
export function drawMachine({ step }: Moment): void {
  const rows = model.actors.map(({ name, output }) => {
    const changed = changesAt(output, step);
    const before = changed && textAt(output, step - 1);
    return html(
      "tr",
      { class: classes("row", { changed }) },
      html("th", {}, `${changed ? "■ " : ""}${name}`),
      html(
        "td",
        {},
        html("code", {}, textAt(output, step)),
        before && html("code", { class: "state" }, `was ${before}`),
      ),
    );
  });
  fill(byId("network"), [html("table", { id: "fields" }, rows)]);
}
