// Time runs across, with a lane for each actor. Only the steps in view are drawn, so a long run costs no more.
import { arrows } from "./arrows.ts";
import { byId, type Child, clamp, classes, clipped, fill, html, svg, unit } from "./dom.ts";
import { type Grid, GUTTER, measure, RULER } from "./grid.ts";
import { badgeMark, CHARACTER, translated } from "./marks.ts";
import { changesAt, isGuilty, LAST, lookAt, MACHINE, type Moment, model, stepName } from "./selectors.ts";

const pane = byId("time");
const sheet = pane.appendChild(html("div", {}));
// It stays in the page, or a redraw between press and release would swallow the click.
const canvas = sheet.appendChild(svg("svg", {}));
pane.style.setProperty("--lanes", String(model.actors.length));

export function watchSpaceTime(go: (step: number) => void, redraw: () => void): void {
  pane.addEventListener("scroll", redraw);
  canvas.addEventListener("click", ({ clientX }) => {
    const { left, column } = measure(pane);
    const x = (clientX - canvas.getBoundingClientRect().left) / unit();
    if (x > GUTTER) go(Math.floor((x + left - GUTTER) / column));
  });
}

/** Scrolls, if need be, to bring a step and its actor into view. */
export function followStep(step: number): void {
  resize();
  const { x, y, width, height, column } = measure(pane);
  const margin = Math.min(Math.max(3 * column, 100), (width - GUTTER) / 3);
  const across = x(step) - clamp(x(step), GUTTER + margin, width - margin);
  const { actors } = model.frames[step];
  const down = actors.length === 1 ? y(actors[0]) - clamp(y(actors[0]), RULER + 20, height - 20) : 0;
  pane.scrollBy(across * unit(), down * unit());
}

function resize(): void {
  const { column, lane } = measure(pane);
  sheet.style.width = `${Math.floor((GUTTER + (LAST + 1) * column + 39) * unit())}px`;
  sheet.style.height = `${Math.floor((RULER + model.actors.length * lane + 7) * unit())}px`;
}

export function drawSpaceTime(moment: Moment): void {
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
    ...steps.flatMap((step) => events(grid, step, moment)),
    ...(model.failure?.guilty ?? []).map((actor) =>
      badgeMark([x(LAST) + 18, y(actor)], clamp(grid.lane / 2, 6, 9)),
    ),
    svg("rect", { class: "margin", width, height: RULER - 4 }),
    ...steps.map((step) => tick(grid, step, moment)),
    svg("rect", { class: "margin", width: GUTTER - 4, height }),
    ...lanes.filter((actor) => y(actor) > RULER).map((actor) => nameOf(grid, actor, moment)),
  ]);
}

function laneOf({ x, y, width }: Grid, actor: number, { selected }: Moment): SVGElement[] {
  const within = (step: number) => clamp(x(step), 0, width);
  const line = (name: string, from: number, to: number) =>
    svg("path", { class: name, d: `M${within(from)} ${y(actor)}H${within(to)}` });
  const { crashes } = model.actors[actor];
  const ends = crashes ?? LAST + 0.5;
  const wakes = Math.min(model.actors[actor].wakes, ends);
  return [
    line("lane asleep", 0, wakes),
    line(classes("lane", { selected: actor === selected }), wakes, ends),
    ...(crashes === undefined
      ? []
      : [svg("path", { class: "crash", d: `M${x(crashes) - 6} ${y(actor) - 6}l12 12` })]),
  ];
}

function nameOf({ y, lane }: Grid, actor: number, { selected }: Moment): SVGElement {
  const guilty = isGuilty(actor, LAST);
  return svg(
    "text",
    {
      class: classes("name", { guilty, selected: actor === selected }),
      x: GUTTER - 10,
      y: y(actor),
      "font-size": Math.min(13, lane - 1),
    },
    `${guilty ? "✗ " : ""}${clipped(model.actors[actor].name, 15)}`,
  );
}

function tick({ x, column }: Grid, step: number, moment: Moment): Child {
  const now = step === moment.step;
  const digits = 8 * String(LAST).length + 8;
  const sparse = column < digits;
  const crowds = Math.abs(step - moment.step) * column < digits;
  if (!now && (crowds || (sparse && step % 5 !== 0))) return false;
  const looping = model.loopsTo !== undefined && step > model.loopsTo ? "↻" : "";
  const label = MACHINE && step > 0 ? ` ${model.texts[model.frames[step].sentences[0][0]]}` : "";
  const text = step === 0 && column > 40 ? "start" : `${sparse ? "" : looping}${step}${label}`;
  return svg(
    "text",
    { class: classes("tick", { current: now }), x: x(step), y: 13, "data-step": step },
    MACHINE ? clipped(text, Math.floor(column / 7.6)) : text,
    svg("title", {}, stepName(step) + label),
  );
}

function events(grid: Grid, step: number, moment: Moment): SVGElement[] {
  const size = clamp(grid.lane / 2, 6, 12);
  return model.frames[step].actors.map((actor) => {
    const changes = changesAt(model.actors[actor].output, step);
    return svg(
      "g",
      {
        class: classes("event", { later: step > moment.step }),
        transform: translated([grid.x(step), grid.y(actor)]),
      },
      changes
        ? svg("rect", { class: "change", x: -size / 2, y: -size / 2, width: size, height: size })
        : svg("circle", { class: "dot", r: size * 0.3 }),
      (changes || (MACHINE && step === 0)) && grid.lane > 24 && newLook(grid, actor, step),
    );
  });
}

/** What is new in the caption, cut to the room before the next change. */
function newLook({ column }: Grid, actor: number, step: number): Child {
  const before = lookAt(actor, step - 1).caption;
  const text = lookAt(actor, step).caption.find((line) => !before.includes(line));
  const { output } = model.actors[actor];
  const free = [1, 2, 3].find((by) => changesAt(output, step + by) || changesAt(output, step - by)) ?? 4;
  return (
    text &&
    svg("text", { class: "says", y: -14 }, clipped(text, Math.floor((free * column - 4) / (11 * CHARACTER))))
  );
}
