import { range } from "../base/arrays.ts";
import type { Topology, Wiring } from "./network.ts";
import { renumberPorts } from "./relabel.ts";

/** On a two-way ring, the nodes whose port 0 faces the next node, and not the previous. */
export function flippedNodes({ shape, directed, uids, channels }: Wiring): number[] {
  return shape === "ring" && !directed
    ? range(uids.length).filter((node) => channels[2 * node].outPort === 0)
    : [];
}

/** An oriented two-way ring, with these nodes turned round. */
export function withFlips(ring: Topology, flipped: readonly number[]): Topology {
  if (flipped.length === 0) return ring;
  const turned = new Set(flipped);
  return renumberPorts(
    ring,
    range(ring.n).map((node) => (turned.has(node) ? [1, 0] : [0, 1])),
  );
}
