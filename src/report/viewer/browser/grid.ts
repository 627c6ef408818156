// Where steps and lanes fall in the space-time diagram.
import { clamp, unit } from "./dom.ts";
import { LAST, model } from "./selectors.ts";
import { clipped, widthOf } from "./text.ts";

export const RULER = 28;
/** In a thinner lane there is no room for words. */
export const WORDY = 24;

export function laneName(actor: number): string {
  const { role, name } = model.actors[actor];
  return role === undefined ? clipped(name, 15) : `${clipped(role, 10)} ${name}`;
}

function narrowest(): number {
  if (model.kind !== "asynchronous") return model.kind === "machine" ? 96 : 44;
  // A step has one actor, so with many lanes it needs little width.
  if (model.actors.length > 24) return 11;
  // Names go above and below a lane in turn, so each may have two columns.
  const names = new Set(model.frames.map(({ action }) => clipped(model.texts[action ?? -1] ?? "", 14)));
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
  const lane = clamp((height - RULER - 8) / model.actors.length, 11, 56);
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
    y: (actor: number) => RULER + (rows[actor] + (lane > WORDY ? 0.62 : 0.5)) * lane - top,
  };
}

export type Grid = ReturnType<typeof measure>;
