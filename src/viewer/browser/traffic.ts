// The messages on the network's links.
import type { Message } from "../view-model.ts";
import { clamp, clipped, svg } from "./dom.ts";
import { beside, heading, moved, type Plan, ROOMY, reversed } from "./geometry.ts";
import type { LabelPlacer } from "./label-placer.ts";
import { dartMark, type Fate, pillMark, pillSize, translated } from "./marks.ts";
import { endOf, endsOf, type Moment, messagesAt, model } from "./selectors.ts";

const ROUNDS = model.kind === "synchronous";
const MAX_LINES = 3;

/** One mark for each channel's queue and one for a delivery or loss. Fresh ones come last, to be on top. */
export function traffic(plan: Plan, placer: LabelPlacer, moment: Moment): SVGElement[] {
  const queues = new Map<string, Message[]>();
  for (const message of messagesAt(moment.step)) {
    const key = `${message.link} ${message.back} ${endOf(message) === moment.step}`;
    if (!queues.has(key)) queues.set(key, []);
    queues.get(key)?.push(message);
  }
  const isFresh = (queue: Message[]) => Number(fateOf(queue, moment.step) !== "waiting");
  return [...queues.values()]
    .sort((a, b) => isFresh(a) - isFresh(b))
    .map((queue) => queueOf(plan, placer, queue, moment));
}

function fateOf(queue: readonly Message[], step: number): Fate {
  if (queue[0].lost === step) return "lost";
  if (ROUNDS) return "sent";
  if (queue[0].received === step) return "delivered";
  return queue.some(({ sent, copied = sent }) => copied === step) ? "sent" : "waiting";
}

function queueOf(
  { curves, spacing }: Plan,
  placer: LabelPlacer,
  queue: readonly Message[],
  { step, selected }: Moment,
): SVGElement {
  const [first] = queue;
  const curve = first.back ? reversed(curves[first.link]) : curves[first.link];
  const fate = fateOf(queue, step);
  const briefs = queue.map(({ brief }) => model.texts[brief]);
  const title = svg("title", {}, queue.map(({ text }) => model.texts[text]).join("\n"));
  const roomy = spacing >= ROOMY;
  const wanted =
    fate === "lost" || (!ROUNDS && fate !== "waiting") || endsOf(first).some((node) => node === selected);
  // The inside of a one-way ring is empty, so short messages fit there however crowded it is.
  const inside = !roomy && model.ring && model.directed;
  // Each direction keeps to its own side of the link.
  const side = (along: number) => heading(curve, along) + (inside ? Math.PI : -Math.PI) / 2;
  if (!roomy && !wanted && !(inside && spacing > 20 && briefs.join(" ").length <= 3)) {
    const size = clamp(spacing * 0.24, 5, 13);
    const places = [0.5, 0.35, 0.65].map((along) => moved(curve(along), side(along), size * 0.55));
    // A long link may pass under other nodes.
    const centre = spacing > 40 ? placer.take(places, [size, size]) : places[0];
    return svg(
      "g",
      { class: `message ${fate}`, transform: translated(centre) },
      title,
      dartMark(heading(curve, 0.5), size),
    );
  }
  const shown =
    briefs.length > MAX_LINES
      ? [...briefs.slice(0, MAX_LINES - 1), `+${briefs.length - MAX_LINES + 1} more`]
      : briefs;
  const lines = shown.map((line) => clipped(line, 20));
  const font = spacing > 140 ? 14 : roomy ? 12 : wanted ? 11 : 9;
  const size = pillSize(lines, font);
  const preferred = fate === "delivered" ? 0.75 : ROUNDS ? 0.5 : 0.36;
  const gaps = roomy ? [model.links[first.link].weight === undefined ? 4 : 11] : [inside ? 12 : 4, 20, 34];
  const places = gaps.flatMap((gap) =>
    [preferred, 0.6, 0.5, 0.4, 0.25, 0.75].map((along) => beside(curve(along), side(along), gap, ...size)),
  );
  const transform = translated(placer.take(places, size));
  return svg(
    "g",
    { class: `message ${fate}`, transform },
    title,
    pillMark(lines, font, heading(curve, preferred), fate),
  );
}
