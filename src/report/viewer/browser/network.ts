import type { Point } from "../view-model.ts";
import { captionOf } from "./captions.ts";
import { byId, type Child, clamp, classes, fill, svg, unit } from "./dom.ts";
import { coveredLinks, lengthOf, type Plan, planFor, ROOMY, reversed } from "./geometry.ts";
import { LabelPlacer } from "./label-placer.ts";
import { linkMark, nodeMark, reachOf, translated } from "./marks.ts";
import { isDown, isGuilty, lookAt, type Moment, model, textAt, titleOf, valueAt } from "./selectors.ts";
import { sizeOf, widthOf } from "./text.ts";
import { traffic } from "./traffic.ts";

let fit: { readonly model: object; readonly key: string; readonly plan: Plan } | undefined;

/** Returns where the nodes are, in pixels. */
export function drawNetwork(moment: Moment, zoom: number): Point[] {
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
