// The words beside a node.
import { type Child, svg } from "./dom.ts";
import { around, coveredLinks, type Plan, ROOMY } from "./geometry.ts";
import type { LabelPlacer } from "./label-placer.ts";
import { translated } from "./marks.ts";
import { isDown, isGuilty, lookAt, type Moment, model } from "./selectors.ts";
import { clipped, sizeOf, textLines } from "./text.ts";

const TURNS = Array.from({ length: 24 }, (_, i) => (Math.ceil(i / 2) * (i % 2 ? 1 : -1) * Math.PI) / 12);

/** `reach` is how far the node's mark goes. Where the caption has no room, a shorter one is tried. */
export function captionOf(
  plan: Plan,
  placer: LabelPlacer,
  node: number,
  reach: number,
  moment: Moment,
): Child {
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
