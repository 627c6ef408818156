// The messages in the space-time diagram.
import type { Message, Point } from "../view-model.ts";
import { clamp, classes, svg } from "./dom.ts";
import { type Curve, heading, lengthOf } from "./geometry.ts";
import type { Grid } from "./grid.ts";
import { arrowhead, lossMark, pathOf } from "./marks.ts";
import { endOf, endsOf, LAST, type Moment, model } from "./selectors.ts";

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
