// The messages in the space-time diagram.
import type { Message, Point } from "../view-model.ts";
import { clamp, classes, clipped, svg } from "./dom.ts";
import { angle, type Curve, distance, heading } from "./geometry.ts";
import type { Grid } from "./grid.ts";
import { arrowhead, lossMark, pathOf, translated } from "./marks.ts";
import { endOf, endsOf, LAST, type Moment, model } from "./selectors.ts";

/** More would be a solid block, and slow. */
const MAX_ARROWS = 3000;

const startOf = ({ sent, copied = sent }: Message) => copied;

export function arrows(grid: Grid, moment: Moment): SVGElement[] {
  const inView = (step: number) => step >= grid.first && step <= grid.last;
  const touches = (message: Message) =>
    endOf(message) === moment.step || (model.kind === "asynchronous" && startOf(message) === moment.step);
  // An arrow with neither end in view would only be a stray line.
  const shown = model.messages.filter((message) => inView(startOf(message)) || inView(endOf(message) ?? -1));
  const [current, others] = [shown.filter(touches), shown.filter((message) => !touches(message))];
  const labelled = model.kind === "synchronous" && current.length <= 8 && grid.lane > 24;
  // Two links between the same nodes give one line here, so it names both messages.
  const labelOf = (message: Message) =>
    current
      .filter((other) => String(endsOf(other)) === String(endsOf(message)))
      .map(({ brief }) => clipped(model.texts[brief], 12))
      .join(", ");
  return [
    ...(others.length > MAX_ARROWS ? [] : others).map((message) =>
      arrow(
        grid,
        message,
        classes("arrow", { later: startOf(message) >= moment.step, many: others.length > 120 }),
      ),
    ),
    ...current
      .slice(0, MAX_ARROWS)
      .map((message) =>
        arrow(
          grid,
          message,
          classes("arrow current", { many: current.length > 20 }),
          labelled ? labelOf(message) : undefined,
        ),
      ),
  ];
}

function arrow({ x, y, lane }: Grid, message: Message, name: string, label?: string): SVGElement {
  const { sent, received, lost, copied } = message;
  const [sender, receiver] = endsOf(message);
  // A duplicate begins between the lanes, and one that never arrives stops there.
  const short =
    y(receiver) +
    (sender === receiver && lost !== undefined ? -1 : Math.sign(y(sender) - y(receiver))) * lane * 0.4;
  const from: Point = copied === undefined ? [x(sent), y(sender)] : [x(copied), short];
  const to: Point =
    received === undefined
      ? [lost === undefined ? x(LAST + 0.5) + 14 : x(lost), short]
      : [x(received), y(receiver)];
  const hump = sender === receiver ? lane * 1.6 : 0;
  const curve: Curve = (t) => [
    from[0] + (to[0] - from[0]) * t,
    from[1] + (to[1] - from[1]) * t - hump * t * (1 - t),
  ];
  const end = 1 - Math.min(0.3, 6 / distance(from, to));
  const direction = hump ? heading(curve, end) : angle(from, to);
  const labelAt = Math.min(0.3, 70 / distance(from, to));
  return svg(
    "g",
    {
      class: classes(name, {
        unreceived: endOf(message) === undefined,
        lost: lost !== undefined,
        copy: copied !== undefined,
      }),
    },
    svg("path", { d: pathOf(curve, 0, end) }),
    lost === undefined
      ? arrowhead(curve(end), direction, clamp(lane / 3, 5, 9))
      : lossMark(to, clamp(lane / 6, 3, 5)),
    copied !== undefined && svg("text", { transform: translated(from) }, "×2"),
    label && svg("text", { transform: translated(curve(labelAt)) }, label),
  );
}
