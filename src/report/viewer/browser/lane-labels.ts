// The words in the space-time diagram. One that finds no room is left out: the step's own text has it.
import type { Point } from "../view-model.ts";
import { curveOf, isCurrent, startOf } from "./arrows.ts";
import { type Child, clamp, classes, svg } from "./dom.ts";
import { lengthOf } from "./geometry.ts";
import { type Grid, RULER, WORDY } from "./grid.ts";
import { LabelPlacer } from "./label-placer.ts";
import { eventSize } from "./lanes.ts";
import { translated } from "./marks.ts";
import { briefOf, changesAt, endsOf, LAST, lookAt, type Moment, model } from "./selectors.ts";
import { clipped, sizeOf, widthOf } from "./text.ts";

const FONT = 11;

interface Label {
  readonly name: string;
  /** The fullest first. */
  readonly wordings: readonly string[];
  readonly places: (text: string) => Point[];
}

export function laneLabels(grid: Grid, steps: readonly number[], moment: Moment): Child[] {
  const { x, y, gutter, width, height, lane } = grid;
  const placer = new LabelPlacer([gutter - 4, RULER - 4], [width, height]);
  const size = eventSize(grid);
  const block = (step: number, actor: number) => placer.block([x(step), y(actor)], [size, size]);
  for (const step of steps) for (const actor of model.frames[step].actors) block(step, actor);
  for (const [actor, { down }] of model.actors.entries())
    for (const step of down.flat()) block(step ?? 0, actor);
  for (const actor of model.failure?.guilty ?? []) placer.block([x(LAST) + 18, y(actor)], [18, 18]);
  const labels = [
    ...copies(grid),
    ...operations(grid),
    ...actions(grid, steps),
    ...(lane > WORDY ? [...carried(grid, moment), ...changes(grid, steps, moment)] : []),
  ];
  return labels.map(({ name, wordings, places }) => {
    for (const text of wordings) {
      const place = placer.take(
        places(text).map((centre) => ({ centre })),
        sizeOf([text], FONT),
      );
      if (place) return svg("text", { class: `says ${name}`, transform: translated(place.centre) }, text);
    }
    return false;
  });
}

/** Above the lane or else below it, and centred or else to one side. The last is clear of a guilty node's cross. */
function near(grid: Grid, across: number, actor: number, sides = [-1, 1]): Label["places"] {
  const rise = eventSize(grid) / 2 + FONT * 0.625 + 2.1;
  return (text) =>
    sides.flatMap((side) =>
      [0, -0.35, 0.35, -0.5].map(
        (shift): Point => [across + shift * widthOf(text, FONT), grid.y(actor) + side * rise],
      ),
    );
}

function copies(grid: Grid): Label[] {
  return model.messages
    .filter(({ copied }) => copied !== undefined && copied >= grid.first && copied <= grid.last)
    .map((message) => {
      const [x, y] = curveOf(grid, message)(0);
      return { name: "copy", wordings: ["×2"], places: () => [0, -12, 12].map((by) => [x + by, y]) };
    });
}

function operations(grid: Grid): Label[] {
  return (model.operations?.all ?? [])
    .filter(({ from, to = LAST }) => from <= grid.last && to >= grid.first)
    .map(({ actor, from, to = LAST, brief }) => {
      const [left, right] = [from, to].map((step) => clamp(grid.x(step), grid.gutter, grid.width));
      const wordings = [40, 16].map((most) => clipped(model.texts[brief], most));
      return { name: "call", wordings, places: near(grid, (left + right) / 2, actor) };
    });
}

function actions(grid: Grid, steps: readonly number[]): Label[] {
  return steps.flatMap((step) => {
    const { action, actors } = model.frames[step];
    if (action === undefined) return [];
    const wordings = [14, 7].map((most) => clipped(model.texts[action], most));
    return [{ name: "action", wordings, places: near(grid, grid.x(step), actors[0]) }];
  });
}

/** What the current round carries, if it is little. Two links between the same nodes give one line here. */
function carried(grid: Grid, { step }: Moment): Label[] {
  const current = model.kind === "synchronous" ? model.messages.filter((each) => isCurrent(each, step)) : [];
  if (current.length > 8) return [];
  const ways = new Map(current.map((message) => [`${endsOf(message)} ${startOf(message)}`, message]));
  return [...ways.values()].map((message) => {
    const curve = curveOf(grid, message);
    const along = Math.min(0.3, 70 / lengthOf(curve));
    const alike = current.filter((other) => String(endsOf(other)) === String(endsOf(message)));
    return {
      name: "carried",
      wordings: [alike.map((each) => clipped(briefOf(each), 12)).join(", ")],
      places: () => [along, 0.4, 0.5, 0.6, 0.7].map(curve),
    };
  });
}

/** What is new in an actor's caption, unless its lane has operations to name. */
function changes(grid: Grid, steps: readonly number[], moment: Moment): Label[] {
  return steps.flatMap((step) =>
    model.frames[step].actors.flatMap((actor) => {
      const isNew = changesAt(model.actors[actor].output, step) || (model.kind === "machine" && step === 0);
      const before = lookAt(actor, step - 1).caption;
      const text = isNew && lookAt(actor, step).caption.find((line) => !before.includes(line));
      if (!text || model.operations?.all.some((operation) => operation.actor === actor)) return [];
      // Below a thin lane, it would be taken for the next one's.
      const places = near(grid, grid.x(step), actor, grid.lane > 40 ? [-1, 1] : [-1]);
      const wordings = [Math.max(16, Math.floor(grid.column / 7)), 10].map((most) => clipped(text, most));
      return [{ name: classes("look", { ahead: step > moment.step }), wordings, places }];
    }),
  );
}
