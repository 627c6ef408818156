// The parts of the page that are text: its heading, the current step, and how things stand after it.
import type { Global } from "../view-model.ts";
import { byId, type Child, classes, fill, html, isLecture, svg } from "./dom.ts";
import {
  changesAt,
  endOf,
  endsOf,
  isDown,
  isGuilty,
  LAST,
  type Moment,
  messagesAt,
  model,
  newInCaption,
  stepName,
  textAt,
  titleOf,
} from "./selectors.ts";

export function drawHeading(): void {
  const { title, setting, tone, verdict, broken, notes } = model.heading;
  document.title = title;
  document.querySelector("h1")?.replaceChildren(title);
  byId("setting").textContent = setting;
  const attributes = { id: "verdict", class: tone, title: broken && "Go to the failure" };
  byId("verdict").replaceWith(
    html(broken ? "button" : "p", attributes, verdict, broken && [html("b", {}, broken[0]), broken[1]]),
  );
  fill(
    byId("notes"),
    notes.map((note) => html("p", { class: "note" }, note)),
  );
}

// What the current step did, in words.

export function drawStep({ step, selected, lap }: Moment): void {
  const items = (isLecture() ? abridgedAt : sentencesAt)(step, selected).map(([sentence, ...details]) =>
    html(
      "li",
      {},
      html("p", {}, sentence),
      details.map((detail) => html("code", {}, detail)),
    ),
  );
  fill(byId("step"), [
    html("h2", {}, stepName(step), lap > 1 && html("small", {}, `time ${lap} round the loop`)),
    step === LAST && model.failure && html("p", { id: "conclusion" }, `✗ ${model.failure.text}`),
    loopRemark(step),
    html("ul", { class: step === 0 ? "opening" : undefined }, items),
    model.frames[step].sentences.length === 0 && html("p", {}, "Nothing is sent and nothing changes."),
  ]).scrollTo(0, 0);
  // A lecture's sentence is short enough to come before what follows from it.
  if (isLecture()) byId("step").append(...document.querySelectorAll("#conclusion"));
}

/** A round has a sentence for each node. The chosen node's comes first. */
function sentencesAt(step: number, selected: number | undefined): string[][] {
  const all = model.frames[step].sentences.map((parts) => parts.map((part) => model.texts[part]));
  return all.sort((a, b) => Number(isAbout(b[0], selected)) - Number(isAbout(a[0], selected)));
}

function isAbout(sentence: string, actor: number | undefined): boolean {
  return actor !== undefined && sentence.split(/[ :]/, 2).join(" ") === titleOf(actor);
}

/** In characters, which make about three lines. */
const MAX_IN_LECTURE = 280;

/** A lecture has only the details that the picture lacks. Of a long round it tells the faults, the chosen node and the news. */
function abridgedAt(step: number, selected: number | undefined): string[][] {
  if (step === 0) return [];
  const isUnseen = (detail: string) => /^(flips|chooses|crashes|ignores|writes) /.test(detail);
  const all = sentencesAt(step, selected).map(([sentence, ...details]) => [
    sentence,
    ...details.filter(isUnseen),
  ]);
  if (model.kind !== "synchronous" || String(all).length <= MAX_IN_LECTURE) return all;
  const told = all.filter(([sentence]) => !sentence.includes(" receives ") || isAbout(sentence, selected));
  return [...told, ...newsAt(step, all)];
}

/** What each node chose in a round, and what is new in its caption. Nodes with the same news share a sentence. */
function newsAt(step: number, sentences: readonly string[][]): string[][] {
  const newsOf = (node: number) => {
    const details = sentences.findLast(([sentence]) => isAbout(sentence, node)) ?? [];
    return [...details.filter((each) => /^(flips|chooses) /.test(each)), ...newInCaption(node, step)].join(
      ", ",
    );
  };
  const groups = Map.groupBy(model.frames[step].actors, newsOf);
  groups.delete("");
  if (groups.size === 0) return [["no node shows a change"]];
  return [...groups].map(([news, nodes]) => {
    const names = nodes.map((node) => model.actors[node].name);
    return [names.length > 1 ? `at nodes ${names.join(", ")}` : `at ${titleOf(nodes[0])}`, news];
  });
}

/** In a lecture every step gets the room of the wordiest, or the picture would change size between steps. */
export function reserveStep(): void {
  const pane = byId("step");
  pane.style.minHeight = "";
  if (!isLecture()) return;
  const lengths = model.frames.map((_, step) => String(abridgedAt(step, undefined)).length);
  const wordiest = [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]).slice(0, 5);
  const heights = [...wordiest, LAST].map((step) => {
    drawStep({ step, selected: undefined, lap: 1 });
    return pane.offsetHeight;
  });
  pane.style.minHeight = `${Math.max(...heights) + 1}px`;
}

function loopRemark(step: number): Child {
  const { loopsTo, noun } = model;
  if (loopsTo === undefined || (step <= loopsTo && step < LAST)) return false;
  const since = loopsTo === 0 ? "at the start" : `after ${noun} ${loopsTo}`;
  const text =
    step === LAST
      ? `All is as it was ${since}. Next goes round again.`
      : `This repeats for ever, in a loop from ${noun} ${loopsTo + 1} to ${LAST}.`;
  return html("p", { class: "remark" }, `↻ ${text}`);
}

// How things stand after the current step, in full.

const MAX_MESSAGES = 100;

export function drawDetails(moment: Moment): void {
  const pane = byId("details");
  const { scrollTop } = pane;
  const { step, selected } = moment;
  // The rows are made anew, which would take the focus from a node's button.
  const focused = pane.contains(document.activeElement) ? document.activeElement?.id : undefined;
  const nodes = model.kind === "machine" ? [] : [...model.actors.keys()];
  const outputs = table(
    "outputs",
    "Outputs",
    "choose a node for its state",
    [
      ...nodes.filter((node) => node === selected && nodes.length > 6),
      ...nodes.filter((node) => node !== selected || nodes.length <= 6),
    ].map((node) => nodeRow(node, moment)),
  );
  const globals = model.globals.map((global) => globalRow(global, step));
  fill(pane, [
    ...operations(step),
    ...(model.kind === "asynchronous" ? inFlight(moment) : []),
    ...(globals.length > 0 && model.places.length > 0
      ? table("globals", model.kind === "machine" ? "State" : "History", "", globals)
      : []),
    ...(nodes.length > 0 ? outputs : []),
  ]);
  pane.scrollTop = scrollTop;
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Scrolls to the chosen node's row, or else to the values that the step changed, the first of them above all. */
export function revealRows(): void {
  for (const pane of [byId("details"), ...(model.places.length > 0 ? [] : [byId("network")])]) {
    pane.scrollTo(0, 0);
    const rows = [".selected", ".guilty", ":not(#in-flight) > .changed"]
      .map((kind) => [...pane.querySelectorAll(`${kind}.row`)])
      .find(({ length }) => length > 0);
    if (!rows || (model.operations && rows[0].matches(".guilty"))) continue;
    const [outer, first, last] = [pane, rows[0], rows[rows.length - 1]].map((each) =>
      each.getBoundingClientRect(),
    );
    pane.scrollBy(0, Math.min(first.top - outer.top, Math.max(0, last.bottom - outer.bottom + 8)));
  }
}

function table(id: string, title: string, aside: string, rows: HTMLElement[]): Child[] {
  return [html("h3", {}, title, html("small", {}, aside)), html("table", { id }, rows)];
}

function nodeRow(node: number, { step, selected }: Moment): HTMLElement {
  const { name, role, output, state, givens, byzantine } = model.actors[node];
  const [changed, guilty, chosen] = [changesAt(output, step), isGuilty(node, step), node === selected];
  const more = chosen && !byzantine ? [...givens, `state ${textAt(state, step)}`] : [];
  return html(
    "tr",
    { class: classes("row", { changed, guilty, selected: chosen }), "data-actor": node },
    html(
      "th",
      {},
      html(
        "button",
        { id: `node-${node}`, "aria-label": titleOf(node), "aria-pressed": String(chosen) },
        `${guilty ? "✗ " : changed ? "■ " : ""}${role ? `${role} ` : ""}${name}`,
      ),
    ),
    html(
      "td",
      {},
      html("code", {}, byzantine ? "Byzantine" : textAt(output, step)),
      blamedIn(node, step),
      [...(isDown(node, step) ? ["crashed"] : []), ...more].map((text) =>
        html("code", { class: "state" }, text),
      ),
    ),
  );
}

function globalRow({ name, value }: Global, step: number): HTMLElement {
  const [changed, blamed] = [changesAt(value, step), blamedIn(name, step)];
  return html(
    "tr",
    { class: classes("row", { changed, guilty: blamed.length > 0 }) },
    model.kind === "machine" && html("th", {}, `${changed ? "■ " : ""}${name}`),
    html("td", {}, html("code", {}, textAt(value, step)), blamed),
  );
}

/** At the last step: those of a node's or a field's values that matter to the failure. */
function blamedIn(holder: number | string, step: number): HTMLElement[] {
  // A machine whose state is no record has the one field "state".
  const isWhole = typeof holder === "string" && model.kind === "machine" && model.globals.length === 1;
  const values =
    step === LAST ? model.failure?.values.filter(({ owner }) => isWhole || owner === holder) : [];
  return (values ?? []).map(({ text }) => html("mark", {}, text));
}

function inFlight({ step, selected }: Moment): Child[] {
  const messages = messagesAt(step).filter(
    (message) => endOf(message) !== step && (selected === undefined || endsOf(message).includes(selected)),
  );
  const rows = messages.slice(0, MAX_MESSAGES).map((message) => {
    const way = endsOf(message).map((node) => model.actors[node].name);
    return html(
      "tr",
      { class: classes("row", { changed: (message.copied ?? message.sent) === step }) },
      html("th", {}, way.join(" → ")),
      html(
        "td",
        {},
        html("code", {}, model.texts[message.text]),
        step === LAST && message.waits && html("code", { class: "state" }, "waiting to be accepted"),
      ),
    );
  });
  const where = selected === undefined ? "" : ` at ${titleOf(selected)}`;
  const count =
    messages.length > MAX_MESSAGES
      ? `the oldest ${MAX_MESSAGES} of ${messages.length}`
      : String(messages.length || "nothing");
  return table("in-flight", `In flight${where}`, count, rows);
}

/** Draws each operation as an interval on the whole run's line of time, which the space-time diagram may be too short for. */
function operations(step: number): Child[] {
  if (!model.operations) return [];
  const percent = (steps: number) => `${(100 * steps) / (LAST + 1)}%`;
  const rows = model.operations.all.map(({ actor, from, to, text }) => {
    const span = to === undefined ? `from ${model.noun} ${from}` : `${model.noun}s ${from} to ${to}`;
    const bar = svg(
      "svg",
      { class: "interval", role: "img", "aria-label": span },
      svg("title", {}, span),
      svg("rect", {
        class: classes("operation", { pending: to === undefined }),
        x: percent(from + 0.25),
        width: percent((to ?? LAST + 0.25) - from + 0.5),
        y: "15%",
        height: "70%",
        rx: 3,
      }),
      svg("line", { x1: percent(step + 0.5), x2: percent(step + 0.5), y2: "100%" }),
    );
    return html(
      "tr",
      { class: classes("row", { guilty: to === LAST }) },
      html("th", {}, titleOf(actor)),
      html("td", {}, html("code", {}, model.texts[text]), bar),
    );
  });
  const [heading, list] = table("operations", "Operations", "from call to return", rows);
  return [heading, list, html("p", { id: "why" }, model.operations.why)];
}

/** A machine that draws no network has its state on the stage, a field a row. */
export function drawFields({ step }: Moment): void {
  const rows = model.globals.map((field) => {
    const row = globalRow(field, step);
    const before = changesAt(field.value, step) && textAt(field.value, step - 1);
    if (before) row.lastElementChild?.append(html("code", { class: "state" }, `was ${before}`));
    return row;
  });
  fill(byId("network"), [html("table", { id: "fields" }, rows)]);
}
