// The picture of the network at one step.
import type { Point } from "../view-model.ts";
import { byId, type Child, clamp, classes, fill, sizeOf, svg, textLines, unit, widthOf } from "./dom.ts";
import {
  coveredLinks,
  distance,
  type LabelPlacer,
  lengthOf,
  type Plan,
  planFor,
  reversed,
} from "./geometry.ts";
import { Labels } from "./labels.ts";
import { linkMark, nodeMark, reachOf, tetherMark, translated } from "./marks.ts";
import {
  actorOf,
  captionAt,
  isDown,
  isGuilty,
  lookAt,
  type Moment,
  model,
  textAt,
  titleOf,
  valueAt,
} from "./selectors.ts";
import { traffic } from "./traffic.ts";

/** More links than this are drawn faintly, so that the labels and their tethers stand out. */
const MAX_BOLD_LINKS = 14;

let fit: { readonly model: object; readonly key: string; readonly plan: Plan } | undefined;

/** Returns where the nodes are, in pixels. */
function drawNetwork(moment: Moment, zoom: number): Point[] {
  const pane = byId("network");
  const scale = unit();
  const [width, height] = [pane.offsetWidth * zoom, pane.offsetHeight * zoom];
  const box = [width / scale, height / scale] as const;
  if (fit?.model !== model || fit.key !== String(box))
    fit = { model, key: String(box), plan: planFor(...box) };
  const { plan } = fit;
  const { scrollLeft, scrollTop } = pane;
  const drawing = svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${box.join(" ")}`,
      class: plan.isRoomy && model.links.length <= MAX_BOLD_LINKS ? "roomy" : "crowded",
      role: "img",
      "aria-label": "The network after this step",
    },
    layers(plan, new Labels(plan), moment),
  );
  fill(pane, [drawing]).scrollTo(scrollLeft, scrollTop);
  return plan.points.map(([x, y]) => [x * scale, y * scale]);
}

/** Room is given out in order of importance, so on a crowded network it is the idle labels that go. */
function layers(plan: Plan, placer: Labels, moment: Moment): Child[] {
  const { step, selected } = moment;
  const acting = step > 0 && model.kind === "asynchronous" ? model.frames[step].actors : [];
  const nodes = [...model.actors.keys()];
  const { isRoomy } = plan;
  const reaches = nodes.map((node) => {
    const hasHalo = isRoomy || acting.includes(node) || isGuilty(node, step) || node === selected;
    return reachOf(lookAt(node, step).shape, plan.radius, hasHalo || model.actors[node].byzantine === true);
  });
  for (const node of nodes) placer.block(plan.points[node], [2 * reaches[node], 2 * reaches[node]]);
  const links = model.links.map((_, link) => linkOf(plan, placer, link, step));
  const linkLabels = model.links.flatMap((_, link) => labelsOn(plan, placer, link, moment));
  const isNotable = (node: number) => node === selected || isGuilty(node, step);
  const captions: ReturnType<typeof captionOf>[] = [];
  const caption = (which: readonly number[]) => {
    for (const node of which) captions[node] = captionOf(plan, placer, node, reaches[node], moment);
  };
  // The pane is wider than the network, so a caption above or below a node has the fewest places.
  const flatness = (node: number) => Math.abs(Math.cos(plan.clearings[node]));
  const idle = nodes.filter((node) => !isNotable(node)).sort((a, b) => flatness(a) - flatness(b));
  caption(nodes.filter(isNotable));
  if (isRoomy) caption(idle);
  const messages = traffic(plan, placer, moment);
  if (!isRoomy) caption(idle);
  return [
    ...links,
    ...messages.tethers,
    ...captions.map((each) => each?.tether),
    ...linkLabels,
    ...nodes.map((node) => nodeOf(plan, node, moment, acting.includes(node))),
    ...captions.map((each) => each?.mark),
    ...messages.marks,
  ];
}

function linkOf({ curves, radius, isRoomy }: Plan, placer: LabelPlacer, link: number, step: number): Child {
  const { from, to, look, own } = model.links[link];
  const { points = 0, mark } = valueAt(look, step) ?? {};
  const curve = points === -1 && !model.directed ? reversed(curves[link]) : curves[link];
  const hasHead = model.directed || points !== 0 || own === true;
  const size = clamp(radius * (own ? 0.45 : 0.7), 5, 16);
  if (hasHead && isRoomy) placer.block(curve(1 - size / 2 / lengthOf(curve)), [size, size]);
  const drawn = linkMark(curve, hasHead, mark, size);
  const ends = curve === curves[link] ? [from, to] : [to, from];
  drawn.dataset.link = ends.map((node) => model.actors[node].name).join(" ");
  return drawn;
}

/** A link's weight, and its ports at the chosen node. */
function labelsOn(plan: Plan, placer: LabelPlacer, link: number, { selected }: Moment): Child[] {
  const { from, to, ports, weight } = model.links[link];
  const { font, curves } = plan;
  const curve = curves[link];
  const label = (name: string, text: string, alongs: readonly number[]) => {
    const places = alongs.map((along, cost) => ({ centre: curve(along), cost }));
    const place = placer.take(places, sizeOf([text], font), (box) => 3 * coveredLinks(plan, box).size);
    return (
      place && svg("text", { class: name, transform: translated(place.centre), "font-size": font }, text)
    );
  };
  const insets = [16, 24, 32, 42, 54, 70].map((inset) => Math.min(0.45, inset / lengthOf(curve)));
  const farInsets = insets.map((inset) => 1 - inset);
  return [
    weight !== undefined && label("weight", String(weight), [0.5, 0.42, 0.58, 0.34, 0.66, 0.25, 0.75]),
    from === selected && label("port", `p${ports[0]}`, insets),
    to === selected && label("port", `p${ports[1]}`, farInsets),
  ];
}

function nodeOf(
  { points, radius, font: least }: Plan,
  node: number,
  moment: Moment,
  acting: boolean,
): SVGElement {
  const { step, selected } = moment;
  const { name, wakes, output, byzantine } = model.actors[node];
  const look = lookAt(node, step);
  const font = Math.min(Math.max(radius * 0.85, least), radius * 1.2, (radius * 1.7) / widthOf(name, 1));
  return svg(
    "g",
    {
      class: classes(`node ${look.status ?? ""}`, { selected: node === selected }),
      transform: translated(points[node]),
      "data-actor": node,
    },
    svg("title", {}, `${titleOf(node)}: ${byzantine ? "Byzantine" : textAt(output, step)}`),
    nodeMark(look, radius, {
      asleep: step < wakes,
      acting,
      chosen: node === selected,
      guilty: isGuilty(node, step),
      crashed: isDown(node, step),
      byzantine,
    }),
    svg("text", { class: "uid", "font-size": font }, name),
  );
}

// The words beside a node.

/** `reach` is how far the node's mark goes. */
function captionOf(plan: Plan, labels: Labels, node: number, reach: number, { step, selected }: Moment) {
  const isNeeded = plan.isRoomy || node === selected || isGuilty(node, step);
  const paragraphs = isNeeded ? captionAt(node, step) : shortCaption(node, step, plan.spacing);
  const anchors = [{ at: plan.points[node], direction: plan.clearings[node], reach: reach + 3, cost: 0 }];
  const placed =
    paragraphs.length > 0 &&
    labels.place({ paragraphs, anchors, font: plan.font, padding: [0, 0], isNeeded, crossing: () => 8 });
  if (!placed) return undefined;
  const text = textLines(placed.wording, -placed.size[0] / 2, plan.font);
  return {
    mark: svg("g", { class: "caption", transform: translated(placed.centre) }, text),
    tether: placed.gap > 10 && tetherMark("of-caption", placed),
  };
}

/** The fill already shows a status, which leaves room for one short value. */
function shortCaption(node: number, step: number, spacing: number): string[] {
  const { caption, status } = lookAt(node, step);
  // A number keeps its name, or it would be taken for a uid.
  const short = caption
    .filter((line) => line !== (status ?? "unknown"))
    .map((line) => line.replace(/^\w+: (?![-\d])/, ""))
    .find(({ length }) => spacing > 20 && length <= spacing / 4);
  const root = model.actors[node].givens[0] === "root" ? "root" : "";
  return [root, status === "leader" ? status : (short ?? "")].filter(Boolean);
}

// Zooming and panning the network. Zooming moves the nodes apart, and panning is the pane's own scrolling.

const MAX_ZOOM = 16;
/** In pixels. A press that moves less is a click. */
const DRAG = 5;

export class Viewport {
  private readonly pane = byId("network");
  private zoom = 1;
  private points: readonly Point[] = [];

  constructor() {
    this.watchDrags();
  }

  reset(): void {
    this.zoom = 1;
    this.pane.removeAttribute("data-zoomed");
  }

  draw(moment: Moment): void {
    this.pane.toggleAttribute("data-zoomed", this.zoom > 1.01);
    this.points = drawNetwork(moment, this.zoom);
  }

  /** Centres on the chosen node, or else the one that acts, or else the nearest: a ring's middle is empty. */
  zoomBy(factor: number, moment: Moment): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.pane;
    const gaps = this.points.map((point) =>
      distance(point, [scrollLeft + clientWidth / 2, scrollTop + clientHeight / 2]),
    );
    const acting = this.zoom > 1.01 ? undefined : actorOf(moment.step);
    const node = moment.selected ?? acting ?? gaps.indexOf(Math.min(...gaps));
    this.zoom = clamp(this.zoom * factor, 1, MAX_ZOOM);
    this.draw(moment);
    this.centreOn(node);
  }

  /** Pans only if the node is out of view. */
  reveal(node: number | undefined): void {
    if (node === undefined) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.pane;
    const [x, y] = [this.points[node][0] - scrollLeft, this.points[node][1] - scrollTop];
    if (Math.min(x, y, clientWidth - x, clientHeight - y) < 40) this.centreOn(node);
  }

  /** In thirds of the pane. */
  pan(across: number, down: number): void {
    this.pane.scrollBy((across * this.pane.clientWidth) / 3, (down * this.pane.clientHeight) / 3);
  }

  private centreOn(node: number): void {
    const [x, y] = this.points[node];
    this.pane.scrollTo(x - this.pane.clientWidth / 2, y - this.pane.clientHeight / 2);
  }

  /** A finger scrolls the pane anyway, so this is for the mouse. */
  private watchDrags(): void {
    const { pane } = this;
    let grip: { readonly at: Point; readonly scroll: Point } | undefined;
    pane.addEventListener("pointerdown", ({ pointerType, button, clientX, clientY, target }) => {
      // The pane itself is the target only on its scroll bars.
      const drags = pointerType === "mouse" && button === 0 && target !== pane && this.zoom > 1.01;
      grip = drags ? { at: [clientX, clientY], scroll: [pane.scrollLeft, pane.scrollTop] } : undefined;
    });
    pane.addEventListener("pointermove", ({ pointerId, buttons, clientX, clientY }) => {
      if (buttons !== 1) grip = undefined;
      if (!grip || (!pane.hasPointerCapture(pointerId) && distance(grip.at, [clientX, clientY]) < DRAG))
        return;
      // The capture also keeps the release from being a click on a node.
      pane.setPointerCapture(pointerId);
      pane.scrollTo(grip.scroll[0] + grip.at[0] - clientX, grip.scroll[1] + grip.at[1] - clientY);
    });
  }
}
