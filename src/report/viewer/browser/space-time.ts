// Time runs across, with a lane for each actor. Only the steps in view are drawn, so a long run costs no more.
import { arrows } from "./arrows.ts";
import { byId, type Child, clamp, classes, fill, svg, unit } from "./dom.ts";
import { type Grid, measure, RULER } from "./grid.ts";
import { laneLabels } from "./lane-labels.ts";
import { eventsAt, faultsOf, laneOf, nameOf } from "./lanes.ts";
import { badgeMark } from "./marks.ts";
import { actorOf, LAST, type Moment, model, stepName } from "./selectors.ts";
import { clipped } from "./text.ts";

export function watchSpaceTime(go: (step: number) => void, redraw: () => void): void {
  const [pane, canvas] = [byId("time"), byId("canvas")];
  pane.addEventListener("scroll", redraw);
  canvas.addEventListener("click", ({ clientX }) => {
    const { left, column, gutter } = measure(pane);
    const x = (clientX - canvas.getBoundingClientRect().left) / unit();
    if (x > gutter) go(Math.floor((x + left - gutter) / column));
  });
}

/** Scrolls, if need be, to bring a step into view, with the chosen node or else the one that acts. */
export function followStep({ step, selected }: Moment): void {
  const [pane, sheet] = [byId("time"), byId("sheet")];
  const sizes = measure(pane);
  sheet.style.width = `${Math.floor((sizes.gutter + (LAST + 1) * sizes.column + 39) * unit())}px`;
  sheet.style.height = `${Math.floor((RULER + model.actors.length * sizes.lane + 7) * unit())}px`;
  const { x, y, width, height, column, gutter } = measure(pane);
  const margin = Math.min(Math.max(3 * column, 100), (width - gutter) / 3);
  const across = x(step) - clamp(x(step), gutter + margin, width - margin);
  const actor = selected ?? actorOf(step);
  const down = actor === undefined ? 0 : y(actor) - clamp(y(actor), RULER + 30, height - 30);
  pane.scrollBy(across * unit(), down * unit());
}

export function drawSpaceTime(moment: Moment): void {
  const [pane, canvas] = [byId("time"), byId("canvas")];
  const grid = measure(pane);
  const { x, y, width, height, column, first, last } = grid;
  const steps = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  const lanes = [...model.actors.keys()].filter((actor) => y(actor) > 0 && y(actor) < height + 10);
  const band = (name: string, from: number, to: number) =>
    svg("rect", { class: name, x: x(from) - column / 2, width: (to - from + 1) * column, height });
  canvas.setAttribute("viewBox", `0 0 ${width} ${height}`);
  canvas.style.width = `${pane.clientWidth}px`;
  canvas.style.height = `${pane.clientHeight}px`;
  fill(canvas, [
    model.loopsTo !== undefined && band("loop", model.loopsTo + 1, LAST),
    band("now", moment.step, moment.step),
    ...lanes.flatMap((actor) => laneOf(grid, actor, moment)),
    ...arrows(grid, moment),
    ...steps.flatMap((step) => eventsAt(grid, step, moment)),
    ...lanes.flatMap((actor) => faultsOf(grid, actor)),
    ...laneLabels(grid, steps, moment),
    ...(model.failure?.guilty ?? []).map((actor) =>
      badgeMark([x(LAST) + 18, y(actor)], clamp(grid.lane / 2, 6, 9)),
    ),
    svg("rect", { class: "margin", width, height: RULER - 4 }),
    ...steps.map((step) => tick(grid, step, moment)),
    svg("rect", { class: "margin", width: grid.gutter - 4, height }),
    ...lanes.filter((actor) => y(actor) > RULER).map((actor) => nameOf(grid, actor, moment)),
  ]);
}

function tick({ x, column }: Grid, step: number, moment: Moment): Child {
  const now = step === moment.step;
  const digits = 8 * String(LAST).length + 8;
  const every = [1, 2, 5, 10].find((each) => each * column >= digits) ?? 10;
  const crowds = Math.abs(step - moment.step) * column < digits;
  if (!now && (crowds || step % every !== 0)) return false;
  const looping = model.loopsTo !== undefined && step > model.loopsTo && column > digits + 8 ? "↻" : "";
  const isMachine = model.kind === "machine";
  const label = isMachine && step > 0 ? ` ${model.texts[model.frames[step].sentences[0][0]]}` : "";
  const text = step === 0 && column > 40 ? "start" : `${looping}${step}${label}`;
  return svg(
    "text",
    { class: classes("tick", { current: now }), x: x(step), y: 13, "data-step": step },
    isMachine ? clipped(text, Math.floor(column / 7.6)) : text,
    svg("title", {}, stepName(step) + label),
  );
}
