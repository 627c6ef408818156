// The picture of the network at one step.
import type { Point } from "../view-model.ts";
import {
  byId,
  type Child,
  clamp,
  classes,
  clipped,
  fill,
  sizeOf,
  svg,
  textLines,
  unit,
  widthOf,
} from "./dom.ts";
import {
  around,
  coveredLinks,
  distance,
  LabelPlacer,
  lengthOf,
  type Plan,
  planFor,
  ROOMY,
  reversed,
} from "./geometry.ts";
import { linkMark, nodeMark, reachOf, translated } from "./marks.ts";
import {
  actorOf,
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
      class: plan.spacing < ROOMY ? "crowded" : "roomy",
      role: "img",
      "aria-label": "The network after this step",
    },
    layers(plan, new LabelPlacer([2, 2], [box[0] - 2, box[1] - 2]), moment),
  );
  fill(pane, [drawing]).scrollTo(scrollLeft, scrollTop);
  return plan.points.map(([x, y]) => [x * scale, y * scale]);
}

/** Room is given out in order of importance, so on a crowded network it is the idle labels that go. */
function layers(plan: Plan, placer: LabelPlacer, moment: Moment): Child[] {
  const { step, selected } = moment;
  const acting = step > 0 && model.kind === "asynchronous" ? model.frames[step].actors : [];
  const nodes = [...model.actors.keys()];
  const isRoomy = plan.spacing >= ROOMY;
  const reaches = nodes.map((node) => {
    const hasHalo = isRoomy || acting.includes(node) || isGuilty(node, step) || node === selected;
    return reachOf(lookAt(node, step).shape, plan.radius, hasHalo || model.actors[node].byzantine === true);
  });
  for (const node of nodes) placer.block(plan.points[node], [2 * reaches[node], 2 * reaches[node]]);
  const links = model.links.map((_, link) => linkOf(plan, placer, link, step));
  const linkLabels = model.links.flatMap((_, link) => labelsOn(plan, placer, link, moment));
  const isNotable = (node: number) => node === selected || isGuilty(node, step);
  const captions: Child[] = [];
  const caption = (which: readonly number[]) => {
    for (const node of which) captions[node] = captionOf(plan, placer, node, reaches[node], moment);
  };
  const idle = nodes.filter((node) => !isNotable(node));
  caption(nodes.filter(isNotable));
  if (isRoomy) caption(idle);
  const messages = traffic(plan, placer, moment);
  if (!isRoomy) caption(idle);
  return [
    ...links,
    ...messages.tethers,
    ...linkLabels,
    ...nodes.map((node) => nodeOf(plan, node, moment, acting.includes(node))),
    ...captions,
    ...messages.marks,
  ];
}

function linkOf({ curves, radius, spacing }: Plan, placer: LabelPlacer, link: number, step: number): Child {
  const { from, to, look, own } = model.links[link];
  const { points = 0, mark } = valueAt(look, step) ?? {};
  const curve = points === -1 && !model.directed ? reversed(curves[link]) : curves[link];
  const hasHead = model.directed || points !== 0 || own === true;
  const size = clamp(radius * (own ? 0.45 : 0.7), 5, 16);
  if (hasHead && spacing >= ROOMY) placer.block(curve(1 - size / 2 / lengthOf(curve)), [size, size]);
  const drawn = linkMark(curve, hasHead, mark, size);
  const ends = curve === curves[link] ? [from, to] : [to, from];
  drawn.dataset.link = ends.map((node) => model.actors[node].name).join(" ");
  return drawn;
}

/** A link's weight, and its ports at the chosen node. */
function labelsOn(plan: Plan, placer: LabelPlacer, link: number, { selected }: Moment): Child[] {
  const { from, to, ports, weight } = model.links[link];
  const curve = plan.curves[link];
  const label = (name: string, text: string, font: number, alongs: readonly number[]) => {
    const places = alongs.map((along, cost) => ({ centre: curve(along), cost }));
    const place = placer.take(places, sizeOf([text], font), (box) => 3 * coveredLinks(plan, box).size);
    return (
      place && svg("text", { class: name, transform: translated(place.centre), "font-size": font }, text)
    );
  };
  const insets = [16, 24, 32, 42, 54].map((inset) => Math.min(0.45, inset / lengthOf(curve)));
  const farInsets = insets.map((inset) => 1 - inset);
  const font = plan.spacing < ROOMY ? 11 : 15;
  return [
    weight !== undefined && label("weight", String(weight), font, [0.5, 0.42, 0.58, 0.34, 0.66, 0.25, 0.75]),
    from === selected && label("port", `p${ports[0]}`, 11, insets),
    to === selected && label("port", `p${ports[1]}`, 11, farInsets),
  ];
}

function nodeOf({ points, radius }: Plan, node: number, moment: Moment, acting: boolean): SVGElement {
  const { step, selected } = moment;
  const { name, wakes, output, byzantine } = model.actors[node];
  const look = lookAt(node, step);
  const font = Math.min(Math.max(radius * 0.85, 11), radius * 1.2, (radius * 1.7) / widthOf(name, 1));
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

const TURNS = Array.from({ length: 24 }, (_, i) => (Math.ceil(i / 2) * (i % 2 ? 1 : -1) * Math.PI) / 12);

/** `reach` is how far the node's mark goes. Where the caption has no room, a shorter one is tried. */
function captionOf(plan: Plan, placer: LabelPlacer, node: number, reach: number, moment: Moment): Child {
  const { points, spacing, clearings } = plan;
  const whole = captionLines(spacing, node, moment);
  if (whole.length === 0) return false;
  const font = spacing > 140 ? 15 : spacing >= ROOMY ? 13 : 11;
  for (const lines of [whole, whole.map((line) => clipped(line, 12)), [clipped(whole[0], 10)]]) {
    const size = sizeOf(lines, font);
    const places = TURNS.map((turn) => ({
      centre: around(points[node], clearings[node] + turn, reach + 3, size),
      cost: Math.abs(turn),
    }));
    const place = placer.take(places, size, (box) => 4 * coveredLinks(plan, box).size);
    if (!place) continue;
    return svg("g", { class: "caption", transform: translated(place.centre) }, textLines(lines, 0, font));
  }
  return false;
}

function captionLines(spacing: number, node: number, { step, selected }: Moment): string[] {
  const { caption, status } = lookAt(node, step);
  const { givens, role = "" } = model.actors[node];
  if (spacing >= ROOMY || node === selected || isGuilty(node, step)) {
    return [...new Set([role, isDown(node, step) ? "crashed" : "", ...caption, givens.join(", ")])]
      .filter(Boolean)
      .map((line) => clipped(line, 24));
  }
  // The fill already shows a status, which leaves room for one short value.
  const values = caption
    .filter((line) => line !== (status ?? "unknown"))
    .map((line) => line.replace(/^\w+: /, ""));
  const short = values.find(({ length }) => spacing > 20 && length <= spacing / 7);
  return [givens[0] === "root" ? "root" : "", status === "leader" ? status : (short ?? "")].filter(Boolean);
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
