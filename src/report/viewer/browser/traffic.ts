// The messages on the network's links.
import type { Message, Point } from "../view-model.ts";
import { clamp, classes, clipped, svg } from "./dom.ts";
import {
  beside,
  type Curve,
  coveredLinks,
  heading,
  type LabelPlacer,
  moved,
  type Plan,
  ROOMY,
  reversed,
} from "./geometry.ts";
import { dartMark, type Fate, pillMark, pillSize, translated } from "./marks.ts";
import { briefOf, endOf, endsOf, type Moment, messagesAt, model, valueAt } from "./selectors.ts";

/** Lines, characters in a line, and the cost of covering a link. They are tried in turn. */
const WORDINGS = [
  { count: 3, width: 26, crossing: Infinity },
  { count: 3, width: 18, crossing: 14 },
  { count: 2, width: 12, crossing: 14 },
  { count: 2, width: 7, crossing: 14 },
];
/** With more busy channels than this, only what the step or the chosen node touches is written out. */
const MAX_PILLS = 14;

/** Where along its link a mark may stand, the best first. A message moves towards its receiver. */
const NEAR_SENDER = [0.3, 0.22, 0.38, 0.14, 0.46];
const NEAR_RECEIVER = NEAR_SENDER.map((along) => 1 - along);
const ROUND_A_LOOP = [0.5, 0.35, 0.65, 0.2, 0.8];
const ANYWHERE = [0.4, 0.5, 0.3, 0.6, 0.22, 0.7, 0.14];

/** The messages that share a mark. */
interface Queue {
  readonly messages: readonly Message[];
  readonly fate: Fate;
  readonly curve: Curve;
  readonly alongs: readonly number[];
  /** It is written out however crowded the network is. */
  readonly wanted: boolean;
}

/** One mark for each channel's queue, and one for what leaves it. A tether ties a mark to its link. */
export function traffic(plan: Plan, placer: LabelPlacer, moment: Moment) {
  const queues = queuesAt(plan, moment);
  const [tethers, marks]: SVGElement[][] = [[], []];
  for (const queue of queues) {
    const isShort = queue.messages.map(briefOf).join(" ").length <= 3;
    const hasRoom =
      plan.spacing >= ROOMY ? isShort || queues.length <= MAX_PILLS : isShort && plan.spacing > 20;
    const pill =
      (queue.wanted || hasRoom) && pillFor(plan, placer, queue, queues.length > MAX_PILLS / 2, moment.step);
    const { mark, centre } = pill || dartFor(plan, placer, queue) || {};
    if (!centre) continue;
    const title = svg("title", {}, queue.messages.map(({ text }) => model.texts[text]).join("\n"));
    const name = classes(`message ${queue.fate}`, { lie: queue.messages[0].lie });
    const way = endsOf(queue.messages[0]).map((node) => model.actors[node].name);
    const data = {
      "data-way": way.join(" "),
      "data-in-flight": endOf(queue.messages[0]) === moment.step ? undefined : "",
    };
    marks.push(svg("g", { class: name, transform: translated(centre), ...data }, title, mark));
    if (pill) tethers.push(tether(pill.anchor, centre, queue));
  }
  return { tethers, marks };
}

/** The most important first. */
function queuesAt({ curves }: Plan, { step, selected }: Moment): Queue[] {
  const groups = new Map<string, Message[]>();
  for (const message of messagesAt(step)) {
    const key = [message.link, message.back, endOf(message) === step && fateOf([message], step)].join();
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(message);
  }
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
      fate,
      curve: first.back ? reversed(curves[first.link]) : curves[first.link],
      alongs: sender === receiver ? ROUND_A_LOOP : alongs,
      wanted:
        (inRounds ? isFault && groups.size <= 4 * MAX_PILLS : fate !== "waiting") ||
        endsOf(first).some((node) => node === selected),
    };
  });
  const rank = ({ wanted, alongs }: Queue) => (wanted ? 0 : 2) + (alongs === NEAR_RECEIVER ? 0 : 1);
  return queues.sort((a, b) => rank(a) - rank(b));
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

/** The fullest wording that covers no other link, or failing that, one that covers no label. */
function pillFor(plan: Plan, placer: LabelPlacer, queue: Queue, busy: boolean, step: number) {
  const briefs = queue.messages.map(briefOf);
  const font = plan.spacing < ROOMY ? 11 : plan.spacing > 140 && !busy ? 14 : 12;
  const own = queue.messages[0].link;
  // A label would hide a loop, which is small, or a pruned link, which is faint.
  const { from, to, look } = model.links[own];
  const mayCover = (link: number) => link === own && from !== to && valueAt(look, step)?.mark !== "pruned";
  for (const { count, width, crossing } of WORDINGS) {
    const more = `+${briefs.length - count + 1} more`;
    const shown = briefs.length > count ? [...briefs.slice(0, count - 1), more] : briefs;
    const lines = shown.map((line) => clipped(line, width));
    const size = pillSize(lines, font);
    const place = placer.take(placesFor(plan, queue, size), size, (box) =>
      [...coveredLinks(plan, box)].reduce((sum, link) => sum + (mayCover(link) ? 3 : crossing), 0),
    );
    if (place)
      return { ...place, mark: pillMark(lines, font, heading(queue.curve, place.along), queue.fate) };
  }
  return undefined;
}

/** On the left of its way, on the right, or on the link itself. */
function placesFor(plan: Plan, { curve, alongs }: Queue, size: Point) {
  return alongs.flatMap((along, rank) => {
    const [anchor, left] = [curve(along), heading(curve, along) - Math.PI / 2];
    // Where links cross, a tether would not say which is meant.
    const doubt = coveredLinks(plan, { centre: anchor, size: [6, 6] }).size > 1 ? 5 : 0;
    const at = (centre: Point, cost: number) => ({ centre, anchor, along, cost: cost + doubt + rank / 2 });
    return [
      ...[6, 16, 30, 48].flatMap((gap, far) => [
        at(beside(anchor, left, gap, ...size), 3 * far),
        at(beside(anchor, left + Math.PI, gap, ...size), 3 * far + 1.2),
      ]),
      at(anchor, 3),
    ];
  });
}

function dartFor({ spacing }: Plan, placer: LabelPlacer, { curve, alongs }: Queue) {
  const size = clamp(spacing * 0.24, 5, 13);
  // Each direction keeps to its own side of the link. A one-way ring has more room inside.
  const turn = model.round && model.directed ? Math.PI / 2 : -Math.PI / 2;
  const places = (spacing < ROOMY ? [0.55, 1.3, 2.2, 3] : [0, 0.6]).flatMap((out) =>
    alongs.map((along) => ({ along, centre: moved(curve(along), heading(curve, along) + turn, size * out) })),
  );
  const place = placer.take(places, [size * 1.15, size * 1.15]);
  return place && { centre: place.centre, mark: dartMark(heading(curve, place.along), size) };
}

function tether(anchor: Point, centre: Point, { fate, messages }: Queue): SVGElement {
  return svg(
    "g",
    { class: classes(`tether ${fate}`, { lie: messages[0].lie }) },
    svg("path", { d: `M${anchor}L${centre}` }),
    svg("circle", { cx: anchor[0], cy: anchor[1], r: 3 }),
  );
}
