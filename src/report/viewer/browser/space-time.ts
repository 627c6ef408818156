// The space-time diagram. Time runs across, with a lane for each actor. Only the steps in view are drawn, so a long
// run costs no more.
import type { Point } from "../view-model.ts";
import { byId, type Child, clamp, classes, clipped, fill, html, sizeOf, svg, unit, widthOf } from "./dom.ts";
import { LabelPlacer, lengthOf } from "./geometry.ts";
import {
  arrows,
  CHARACTER,
  curveOf,
  type Grid,
  isCurrent,
  laneName,
  measure,
  RULER,
  startOf,
  WORDY,
} from "./grid.ts";
import { actionMark, badgeMark, crashMark, restartMark, translated } from "./marks.ts";
import {
  actorOf,
  briefOf,
  changesAt,
  endsOf,
  isAside,
  isGuilty,
  isMessageAside,
  LAST,
  type Moment,
  model,
  newInCaption,
  stepName,
} from "./selectors.ts";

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
  const margin = clamp(Math.max(3 * column, 100), Math.min(column, width - gutter) / 2, (width - gutter) / 3);
  const across = x(step) - clamp(x(step), gutter + margin, width - margin);
  const actor = selected ?? actorOf(step);
  const down = actor === undefined ? 0 : y(actor) - clamp(y(actor), RULER + 30, height - 30);
  pane.scrollBy(across * unit(), down * unit());
}

/** Offers the button that dims events only for a failing run. Where it would dim nothing, a note says why. */
export function showCauses(isOn: boolean): void {
  const causes = model.failure?.causes;
  const hasAside = (upTo: readonly number[]) =>
    model.frames.some(({ actors }, step) => actors.some((actor) => step > upTo[actor]));
  const button = byId("causes");
  button.hidden = causes === undefined;
  button.ariaPressed = String(isOn && !button.hidden);
  const said =
    typeof causes === "string"
      ? `Nothing is dimmed: ${causes}.`
      : causes && hasAside(causes.upTo)
        ? "What is dimmed did not lead to the failure."
        : "Every step may have led to the failure.";
  document.getElementById("causes-note")?.remove();
  if (isOn && causes)
    byId("notes").append(html("p", { id: "causes-note", class: "note", role: "status" }, said));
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
    ...steps.flatMap((step) => accessesAt(grid, step, moment)),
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

// An actor's line in the space-time diagram, and the marks on it.

function laneOf({ x, y, width, lane }: Grid, actor: number, { selected }: Moment): Child[] {
  const { down, wakes, byzantine } = model.actors[actor];
  const within = (step: number) => clamp(x(step), 0, width);
  const line = (name: string, from: number, to: number) =>
    from < to && svg("path", { class: name, d: `M${within(from)} ${y(actor)}H${within(to)}` });
  const end = LAST + 0.5;
  const live = [0, ...down.map(([, restart = end]) => restart)].map((from, i) => [from, down[i]?.[0] ?? end]);
  const thickness = clamp(lane / 2.5, 6, 14);
  const bar = (name: string, from: number, to: number, height: number) =>
    svg("rect", {
      class: name,
      x: within(from),
      y: y(actor) - height / 2,
      width: within(to) - within(from),
      height,
      rx: 3,
    });
  return [
    actor === selected && bar("chosen-lane", -1, LAST + 1, Math.min(lane, 22)),
    ...(model.operations?.all ?? [])
      .filter((operation) => operation.actor === actor)
      .map(({ from, to }) =>
        bar(classes("operation", { pending: to === undefined }), from, to ?? end, thickness + 6),
      ),
    ...down.map(([crash, restart = end]) => bar("down", crash, restart, thickness)),
    ...live.flatMap(([from, to]) => [
      line("lane asleep", from, Math.min(wakes, to)),
      line(classes("lane", { selected: actor === selected, byzantine }), Math.max(wakes, from), to),
    ]),
  ];
}

function nameOf({ y, lane, gutter }: Grid, actor: number, { selected }: Moment): SVGElement {
  const guilty = isGuilty(actor, LAST);
  return svg(
    "text",
    {
      class: classes("name", {
        guilty,
        selected: actor === selected,
        byzantine: model.actors[actor].byzantine,
      }),
      x: gutter - 10,
      y: y(actor),
      "font-size": Math.min(13, lane / 1.2),
      "data-actor": model.places.length > 0 ? actor : undefined,
    },
    `${guilty ? "✗ " : ""}${laneName(actor)}`,
  );
}

function eventSize({ lane }: Grid): number {
  return clamp(lane / 2.6, 6, 12);
}

function eventsAt(grid: Grid, step: number, moment: Moment): SVGElement[] {
  const size = eventSize(grid);
  const { actors, action } = model.frames[step];
  const markOf = (actor: number) => {
    if (action !== undefined) return actionMark(size);
    return changesAt(model.actors[actor].output, step) || model.frames[step].accesses?.wrote.length
      ? svg("rect", { class: "change", x: -size / 2, y: -size / 2, width: size, height: size })
      : svg("circle", { class: "dot", r: size * 0.3 });
  };
  const restarts = (actor: number) => model.actors[actor].down.some(([, restart]) => restart === step);
  return actors
    .filter((actor) => !restarts(actor))
    .map((actor) =>
      svg(
        "g",
        {
          class: classes("event", { later: step > moment.step, aside: isAside(actor, step) }),
          transform: translated([grid.x(step), grid.y(actor)]),
        },
        markOf(actor),
      ),
    );
}

/** What a process's step read goes above its lane, and what it wrote goes below, as far as there is room. */
function accessesAt({ x, y, lane, column }: Grid, step: number, moment: Moment): SVGElement[] {
  const { actors, accesses } = model.frames[step];
  if (accesses === undefined) return [];
  const room = Math.floor((lane / 2 - 10) / 12);
  const name = classes("says look", { ahead: step > moment.step, aside: isAside(actors[0], step) });
  return [accesses.read, accesses.wrote].flatMap((cells, isBelow) => {
    const all = cells.map((cell) => `${isBelow ? "writes" : "reads"} ${model.texts[cell]}`);
    const lines = all.length > room ? [...all.slice(0, room - 1), `and ${all.length - room + 1} more`] : all;
    const top = y(actors[0]) + (isBelow ? 15 : -3 - 12 * lines.length);
    return lines.map((line, i) => {
      const text = clipped(line, Math.floor(column / CHARACTER));
      return svg(
        "text",
        { class: name, x: x(step), y: top + 12 * i },
        text,
        svg("title", {}, all.join("\n")),
      );
    });
  });
}

function faultsOf(grid: Grid, actor: number): Child[] {
  const size = eventSize(grid);
  // A crash in a round keeps that round's messages from the others, so it counts with the round before.
  const lead = model.kind === "synchronous" ? 1 : 0;
  const at = (step: number, across: number, mark: SVGElement) =>
    svg(
      "g",
      {
        class: classes("fault", { aside: isAside(actor, step - lead) }),
        transform: translated([across, grid.y(actor)]),
      },
      mark,
    );
  // A crash inside a step stands after that step's own mark.
  const shift = (step: number) => (model.frames[step].actors.includes(actor) ? size : 0);
  return model.actors[actor].down.flatMap(([crash, restart]) => [
    at(crash, grid.x(crash) + shift(crash), crashMark(size)),
    restart !== undefined && at(restart, grid.x(restart), restartMark(size)),
  ]);
}

// The words in the space-time diagram. One that finds no room is cut, and then left out: the step's own text has it.

const FONT = 11;
const LENGTHS = [60, 28, 16, 10, 7];

interface Label {
  readonly name: string;
  readonly text: string;
  readonly places: (text: string) => Point[];
}

function laneLabels(grid: Grid, steps: readonly number[], moment: Moment): Child[] {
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
  return labels.map(({ name, text: whole, places }) => {
    for (const text of new Set(LENGTHS.map((most) => clipped(whole, most)))) {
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
      return {
        name: classes("copy", { aside: isMessageAside(message) }),
        text: "×2",
        places: () => [0, -12, 12].map((by) => [x + by, y]),
      };
    });
}

function operations(grid: Grid): Label[] {
  // A process's lane is full of what it reads and writes, and the panel beside it names the operations.
  if (model.frames[0].accesses) return [];
  return (model.operations?.all ?? [])
    .filter(({ from, to = LAST }) => from <= grid.last && to >= grid.first)
    .map(({ actor, from, to = LAST, brief }) => {
      const [left, right] = [from, to].map((step) => clamp(grid.x(step), grid.gutter, grid.width));
      return { name: "call", text: model.texts[brief], places: near(grid, (left + right) / 2, actor) };
    });
}

function actions(grid: Grid, steps: readonly number[]): Label[] {
  return steps.flatMap((step) => {
    const { action, actors } = model.frames[step];
    if (action === undefined) return [];
    const name = classes("action", { aside: isAside(actors[0], step) });
    return [{ name, text: model.texts[action], places: near(grid, grid.x(step), actors[0]) }];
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
      name: classes("carried", { aside: isMessageAside(message) }),
      text: alike.map(briefOf).join(", "),
      places: () => [along, 0.4, 0.5, 0.6, 0.7].map(curve),
    };
  });
}

/** What is new in an actor's caption, unless its lane has operations to name. */
function changes(grid: Grid, steps: readonly number[], moment: Moment): Label[] {
  return steps.flatMap((step) =>
    model.frames[step].actors.flatMap((actor) => {
      const isNew = changesAt(model.actors[actor].output, step) || (model.kind === "machine" && step === 0);
      const text = isNew && newInCaption(actor, step)[0];
      if (!text || model.operations?.all.some((operation) => operation.actor === actor)) return [];
      // Below a thin lane, it would be taken for the next one's.
      const places = near(grid, grid.x(step), actor, grid.lane > 40 ? [-1, 1] : [-1]);
      const name = classes("look", { ahead: step > moment.step, aside: isAside(actor, step) });
      return [{ name, text, places }];
    }),
  );
}
