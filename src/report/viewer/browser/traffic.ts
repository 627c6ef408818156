// The messages on the network's links.
import type { Message } from "../view-model.ts";
import { clamp, classes, sizeOf, svg } from "./dom.ts";
import {
  type Box,
  type Curve,
  coveredLinks,
  heading,
  lengthOf,
  moved,
  type Plan,
  reversed,
} from "./geometry.ts";
import type { Labels } from "./labels.ts";
import { dartMark, type Fate, pillMark, pillPadding, tetherMark, translated } from "./marks.ts";
import { briefOf, endOf, endsOf, LAST, type Moment, messagesAt, model, valueAt } from "./selectors.ts";

/** A label lists the oldest messages of a longer queue, and counts the rest. */
const MAX_LISTED = 6;
/** The share of the pane that labels should cover, and may cover. Past that, only the `wanted` ones are written. */
const BEST_SHARE = 0.08;
const MAX_SHARE = 0.28;
/** More labels than this must be short, or their tethers could not be told apart. */
const MANY = 24;
/** In a round with more busy channels than this, not even the faults are written out. */
const MAX_FOR_FAULTS = 56;

/** Where along its link a mark may stand, the best first. A message moves towards its receiver. */
const NEAR_SENDER = [0.3, 0.22, 0.38, 0.14, 0.46];
const NEAR_RECEIVER = NEAR_SENDER.map((along) => 1 - along);
const ROUND_A_LOOP = [0.5, 0.35, 0.65, 0.2, 0.8];
const ANYWHERE = [0.4, 0.5, 0.3, 0.6, 0.22, 0.7, 0.14];

/** The messages that share a mark. */
interface Queue {
  readonly messages: readonly Message[];
  readonly lines: readonly string[];
  readonly fate: Fate;
  readonly curve: Curve;
  readonly alongs: readonly number[];
  /** It is written out however crowded the network is. */
  readonly wanted: boolean;
}

/** One mark for each channel's queue, and one for what leaves it. A tether ties a mark to its link. */
export function traffic(plan: Plan, labels: Labels, moment: Moment) {
  const queues = queuesAt(plan, moment);
  const [tethers, marks]: SVGElement[][] = [[], []];
  const font = plan.spacing > 20 ? fontFor(plan, queues) : undefined;
  for (const queue of queues) {
    const pill = (queue.wanted || font) && pillFor(plan, labels, queue, font ?? plan.leastFont, moment.step);
    const { mark, centre } = pill || dartFor(plan, labels, queue) || {};
    if (!centre) continue;
    const title = svg("title", {}, queue.messages.map(({ text }) => model.texts[text]).join("\n"));
    const name = classes(queue.fate, { lie: queue.messages[0].lie });
    const way = endsOf(queue.messages[0]).map((node) => model.actors[node].name);
    const data = {
      "data-way": way.join(" "),
      "data-in-flight": endOf(queue.messages[0]) === moment.step ? undefined : "",
    };
    marks.push(svg("g", { class: `message ${name}`, transform: translated(centre), ...data }, title, mark));
    if (pill) tethers.push(tetherMark(name, pill));
  }
  return { tethers, marks };
}

/** The more labels there are, the smaller their font. Gives nothing if even the smallest would bury the picture. */
function fontFor({ size, font, leastFont }: Plan, queues: readonly Queue[]): number | undefined {
  const [across, down] = pillPadding(1);
  const area = queues
    .map((queue) => sizeOf(queue.lines, 1))
    .reduce((sum, [width, height]) => sum + (width + across) * (height + down), 0);
  const share = area / (size[0] * size[1]);
  return share * leastFont ** 2 > (queues.length > MANY ? BEST_SHARE * 1.5 : MAX_SHARE)
    ? undefined
    : clamp(Math.sqrt(BEST_SHARE / share), leastFont, font);
}

/** The most important first, and then those on short links, which have the fewest places. */
function queuesAt({ curves }: Plan, { step, selected }: Moment): Queue[] {
  const groups = Map.groupBy(messagesAt(step), (message) =>
    [message.link, message.back, endOf(message) === step && fateOf([message], step)].join(),
  );
  const queues = [...groups.values()].map((messages): Queue => {
    const [first] = messages;
    const fate = fateOf(messages, step);
    const inRounds = model.kind === "synchronous";
    const isFault = fate === "lost" || fate === "unsent" || first.lie === true;
    const arrives = fate === "delivered" || fate === "ignored";
    const [sender, receiver] = endsOf(first);
    const alongs = arrives ? NEAR_RECEIVER : fate === "waiting" || inRounds ? ANYWHERE : NEAR_SENDER;
    return {
      messages,
      lines: linesOf(messages, step),
      fate,
      curve: first.back ? reversed(curves[first.link]) : curves[first.link],
      alongs: sender === receiver ? ROUND_A_LOOP : alongs,
      wanted:
        (inRounds ? isFault && groups.size <= MAX_FOR_FAULTS : fate !== "waiting") ||
        endsOf(first).some((node) => node === selected),
    };
  });
  const rank = ({ wanted, alongs }: Queue) => (wanted ? 0 : 2) + (alongs === NEAR_RECEIVER ? 0 : 1);
  return queues.sort((a, b) => rank(a) - rank(b) || lengthOf(a.curve) - lengthOf(b.curve));
}

function fateOf(messages: readonly Message[], step: number): Fate {
  const [first] = messages;
  if (first.unsent) return "unsent";
  if (first.lost === step) return "lost";
  if (first.received === step && first.ignored) return "ignored";
  if (model.kind === "synchronous") return "sent";
  // What is sent to a Byzantine node leaves its channel at once, though no handler gets it.
  if (first.received === step && !model.actors[endsOf(first)[1]].byzantine) return "delivered";
  return messages.some(({ sent, copied = sent }) => copied === step) ? "sent" : "waiting";
}

function linesOf(messages: readonly Message[], step: number): string[] {
  const lines = messages.map((each) => briefOf(each) + (each.waits && step === LAST ? " (waits)" : ""));
  if (lines.length <= MAX_LISTED) return lines;
  return [...lines.slice(0, MAX_LISTED - 1), `+${lines.length - MAX_LISTED + 1} more`];
}

/** A queue's label. It stands to the left of the direction of travel if it can. */
function pillFor(plan: Plan, labels: Labels, queue: Queue, font: number, step: number) {
  const { curve, alongs, messages, wanted, fate } = queue;
  const anchors = alongs.map((along, rank) => {
    const at = curve(along);
    // Under a label, or where links cross, a tether would not say which is meant.
    const dot: Box = { centre: at, size: [6, 6] };
    const doubt = !labels.isFree(dot) ? 40 : coveredLinks(plan, dot).size > 1 ? 8 : 0;
    return { at, along, direction: heading(curve, along) - Math.PI / 2, reach: 6, cost: doubt + rank / 2 };
  });
  // A label would hide a loop, which is small, or a pruned link, which is faint.
  const { from, to, look } = model.links[messages[0].link];
  const own = from !== to && valueAt(look, step)?.mark !== "pruned" && messages[0].link;
  const placed = labels.place({
    paragraphs: queue.lines,
    anchors,
    font,
    padding: pillPadding(font),
    isNeeded: wanted || plan.isRoomy,
    // Where links are many, no place near by is clear of them.
    crossing: (link) => (link === own ? 3 : Math.min(12, 110 / plan.curves.length)),
  });
  return placed && { ...placed, mark: pillMark(placed, font, heading(curve, placed.anchor.along), fate) };
}

function dartFor({ spacing, isRoomy }: Plan, labels: Labels, { curve, alongs }: Queue) {
  const size = clamp(spacing * 0.24, 5, 13);
  // Each direction keeps to its own side of the link. A one-way ring has more room inside.
  const turn = model.round && model.directed ? Math.PI / 2 : -Math.PI / 2;
  const places = (isRoomy ? [0, 0.6, 1.3] : [0.55, 1.3, 2.2, 3]).flatMap((out) =>
    [...alongs, ...ANYWHERE, ...NEAR_RECEIVER].map((along) => ({
      along,
      centre: moved(curve(along), heading(curve, along) + turn, size * out),
    })),
  );
  const place = labels.take(places, [size * 1.15, size * 1.15]);
  return place && { centre: place.centre, mark: dartMark(heading(curve, place.along), size) };
}
