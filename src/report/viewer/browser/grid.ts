// Where steps and lanes fall in the space-time diagram, and the arrows of the messages between them.
import type { Message, Point } from "../view-model.ts";
import { clamp, classes, clipped, svg, unit, widthOf } from "./dom.ts";
import { type Curve, heading, lengthOf } from "./geometry.ts";
import { arrowhead, lossMark, pathOf } from "./marks.ts";
import { endOf, endsOf, isMessageAside, LAST, type Moment, model } from "./selectors.ts";

export const RULER = 28;
/** In a thinner lane there is no room for words. */
export const WORDY = 24;

/** The width of a character in what a process reads and writes. */
export const CHARACTER = 6.8;

export function laneName(actor: number): string {
  const { role, name } = model.actors[actor];
  return role === undefined ? clipped(name, 15) : `${clipped(role, 15)} ${name}`;
}

function narrowest(): number {
  if (model.frames[0].accesses) {
    const accesses = model.frames.flatMap(({ accesses }) => Object.values(accesses ?? {}).flat());
    const longest = accesses.reduce((most, each) => Math.max(most, model.texts[each].length), 0);
    return clamp(CHARACTER * ("writes ".length + longest + 1), 192, 310);
  }
  if (model.kind !== "asynchronous") return model.kind === "machine" ? 96 : 44;
  // A step has one actor, so with many lanes it needs little width.
  if (model.actors.length > 24) return 11;
  // Names go above and below a lane in turn, so each may have two columns.
  const names = new Set(model.frames.map(({ action }) => clipped(model.texts[action ?? -1] ?? "", 28)));
  return Math.max(19, ...[...names].map((name) => widthOf(name, 11) / 2 + 4));
}

/** A large graph's lanes follow its drawing, which keeps neighbours close and arrows short. */
function rowsByActor(): number[] {
  const rows: number[] = [];
  const order = [...model.actors.keys()];
  if (!model.round && model.places.length > 12) order.sort((a, b) => model.places[a][0] - model.places[b][0]);
  for (const [row, actor] of order.entries()) rows[actor] = row;
  return rows;
}

let fixed: { model: object; gutter: number; least: number; rows: number[] } | undefined;

/** Sizes and the visible window, in units. */
export function measure(pane: HTMLElement) {
  if (fixed?.model !== model) {
    const names = model.actors.map((_, actor) => widthOf(laneName(actor), 13));
    fixed = { model, gutter: 34 + Math.max(8, ...names), least: narrowest(), rows: rowsByActor() };
  }
  const { gutter, least, rows } = fixed;
  const pixels = [pane.clientWidth, pane.clientHeight, pane.scrollLeft, pane.scrollTop];
  const [width, height, left, top] = pixels.map((each) => each / unit());
  const column = clamp((width - gutter - 40) / (LAST + 1), least, 240);
  const [thinnest, thickest] = model.frames[0].accesses ? [96, 130] : [11, 56];
  const lane = clamp((height - RULER - 8) / model.actors.length, thinnest, thickest);
  return {
    width,
    height,
    left,
    top,
    gutter,
    column,
    lane,
    first: clamp(Math.floor(left / column) - 1, 0, LAST),
    last: clamp(Math.ceil((left + width) / column), 0, LAST),
    x: (step: number) => gutter + (step + 0.5) * column - left,
    y: (actor: number) =>
      RULER + (rows[actor] + (lane > WORDY && thinnest < WORDY ? 0.62 : 0.5)) * lane - top,
  };
}

export type Grid = ReturnType<typeof measure>;

// The messages in the space-time diagram.

/** More would be a solid block, and slow. */
const MAX_ARROWS = 3000;

export function startOf({ sent, copied = sent }: Message): number {
  return copied;
}

export function isCurrent(message: Message, step: number): boolean {
  return endOf(message) === step || (model.kind === "asynchronous" && startOf(message) === step);
}

export function arrows(grid: Grid, { step, selected }: Moment): SVGElement[] {
  const inView = (at: number) => at >= grid.first && at <= grid.last;
  // An arrow with neither end in view would only be a stray line.
  const shown = model.messages.filter((message) => inView(startOf(message)) || inView(endOf(message) ?? -1));
  const current = shown.filter((message) => isCurrent(message, step));
  const others = shown.filter((message) => !isCurrent(message, step));
  const isChosen = (message: Message) => endsOf(message).some((node) => node === selected);
  const flagsOf = (message: Message) =>
    isChosen(message)
      ? { chosen: true }
      : { later: startOf(message) >= step, many: others.length > 120 || selected !== undefined };
  return [
    ...(others.length > MAX_ARROWS ? others.filter(isChosen).slice(0, MAX_ARROWS) : others).map((message) =>
      arrow(grid, message, classes("arrow", flagsOf(message))),
    ),
    ...current
      .slice(0, MAX_ARROWS)
      .map((message) => arrow(grid, message, classes("arrow current", { many: current.length > 20 }))),
  ];
}

export function curveOf({ x, y, lane }: Grid, message: Message): Curve {
  const { sent, received, lost, copied, lie, unsent } = message;
  const [sender, receiver] = endsOf(message);
  // A duplicate begins between the lanes, and one that never arrives stops there.
  const short =
    y(receiver) +
    (sender === receiver && lost !== undefined ? -1 : Math.sign(y(sender) - y(receiver))) * lane * 0.4;
  // A lie, or a message to a faulty node, takes no time. It gets a slant all the same.
  const slant = endOf(message) === startOf(message) ? 0.45 : 0;
  const from: Point = copied === undefined ? [x(lie ? sent - slant : sent), y(sender)] : [x(copied), short];
  const to: Point =
    received === undefined
      ? [lost === undefined ? x(LAST + 0.5) + 14 : x(lost + slant), short]
      : [x(lie ? received : received + slant), y(receiver)];
  const hump = sender === receiver ? lane * 1.6 : 0;
  const reach = unsent ? 0.45 : 1;
  return (along) => {
    const t = along * reach;
    return [from[0] + (to[0] - from[0]) * t, from[1] + (to[1] - from[1]) * t - hump * t * (1 - t)];
  };
}

function arrow(grid: Grid, message: Message, name: string): SVGElement {
  const { lost, copied, lie, unsent, ignored } = message;
  const curve = curveOf(grid, message);
  const end = lost === undefined ? 1 - Math.min(0.3, 6 / lengthOf(curve)) : 1;
  const flags = {
    unreceived: endOf(message) === undefined,
    copy: copied !== undefined,
    lie,
    unsent,
    ignored,
    aside: isMessageAside(message),
  };
  return svg(
    "g",
    { class: classes(name, { ...flags, lost: lost !== undefined && !unsent }) },
    svg("path", { d: pathOf(curve, 0, end) }),
    lost === undefined
      ? arrowhead(curve(end), heading(curve, end), clamp(grid.lane / 3, 5, 9))
      : lossMark(curve(1), clamp(grid.lane / 6, 3, 5)),
  );
}
