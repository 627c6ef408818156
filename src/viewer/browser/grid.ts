// Where steps and lanes fall in the space-time diagram.
import { clamp, unit } from "./dom.ts";
import { LAST, model } from "./selectors.ts";

export const RULER = 28;
export const GUTTER = 34 + 8 * model.actors.reduce((most, { name }) => clamp(name.length, most, 15), 1);

/** Under schedules a step has one actor, so with many lanes it needs little width. */
const NARROWEST = { machine: 96, synchronous: 44, asynchronous: model.actors.length > 24 ? 11 : 26 }[
  model.kind
];

/** By actor. A large graph's lanes follow its drawing, which keeps neighbours close and arrows short. */
const ROWS: number[] = [];
const order = [...model.actors.keys()];
if (!model.ring && model.places.length > 12) order.sort((a, b) => model.places[a][0] - model.places[b][0]);
for (const [row, actor] of order.entries()) ROWS[actor] = row;

/** Sizes and the visible window, in units. */
export function measure(pane: HTMLElement) {
  const [width, height, left, top] = [
    pane.clientWidth,
    pane.clientHeight,
    pane.scrollLeft,
    pane.scrollTop,
  ].map((pixels) => pixels / unit());
  const column = clamp((width - GUTTER - 40) / (LAST + 1), NARROWEST, 240);
  const lane = clamp((height - RULER - 8) / model.actors.length, 11, 56);
  return {
    width,
    height,
    left,
    top,
    column,
    lane,
    first: clamp(Math.floor(left / column) - 1, 0, LAST),
    last: clamp(Math.ceil((left + width) / column), 0, LAST),
    x: (step: number) => GUTTER + (step + 0.5) * column - left,
    y: (actor: number) => RULER + (ROWS[actor] + (lane > 24 ? 0.65 : 0.5)) * lane - top,
  };
}

export type Grid = ReturnType<typeof measure>;
