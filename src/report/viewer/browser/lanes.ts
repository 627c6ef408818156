// An actor's line in the space-time diagram, and the marks on it.
import { type Child, clamp, classes, svg } from "./dom.ts";
import { type Grid, laneName } from "./grid.ts";
import { actionMark, crashMark, restartMark, translated } from "./marks.ts";
import { changesAt, isGuilty, LAST, type Moment, model } from "./selectors.ts";

export function laneOf({ x, y, width, lane }: Grid, actor: number, { selected }: Moment): Child[] {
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

export function nameOf({ y, lane, gutter }: Grid, actor: number, { selected }: Moment): SVGElement {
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

export function eventSize({ lane }: Grid): number {
  return clamp(lane / 2.6, 6, 12);
}

export function eventsAt(grid: Grid, step: number, moment: Moment): SVGElement[] {
  const size = eventSize(grid);
  const { actors, action } = model.frames[step];
  const markOf = (actor: number) => {
    if (action !== undefined) return actionMark(size);
    return changesAt(model.actors[actor].output, step)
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
          class: classes("event", { later: step > moment.step }),
          transform: translated([grid.x(step), grid.y(actor)]),
        },
        markOf(actor),
      ),
    );
}

export function faultsOf(grid: Grid, actor: number): Child[] {
  const size = eventSize(grid);
  const at = (across: number, mark: SVGElement) =>
    svg("g", { transform: translated([across, grid.y(actor)]) }, mark);
  // A crash inside a step stands after that step's own mark.
  const shift = (step: number) => (model.frames[step].actors.includes(actor) ? size : 0);
  return model.actors[actor].down.flatMap(([crash, restart]) => [
    at(grid.x(crash) + shift(crash), crashMark(size)),
    restart !== undefined && at(grid.x(restart), restartMark(size)),
  ]);
}
