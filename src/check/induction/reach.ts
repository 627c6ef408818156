import type { Host } from "../../usercode/host.ts";
import { type Claim, keyOf, type Point } from "./claim.ts";
import type { Space } from "./space.ts";

/** Once a run has left the space the proof has failed, and the search goes on only to place a counterexample. */
const MAX_OUTSIDE = 10_000;

/** The points that runs come to. For a simulation, the two automata run side by side. */
export interface Reach {
  readonly keys: ReadonlySet<string>;
  /** Why the first of them that lies outside the domains does so. */
  readonly gap?: string;
  readonly extent: "all" | "horizon" | "some";
}

export function reach(claim: Claim, space: Space, host: Host): Reach {
  const keys = new Set<string>();
  let gap: string | undefined;
  let left = MAX_OUTSIDE;
  let layer: (Point | undefined)[] = [undefined];
  for (let depth = 0; layer.length > 0; depth++) {
    const next: Point[] = [];
    for (const from of layer) {
      for (const point of claim.advances(from).flatMap(({ points }) => points)) {
        const key = keyOf(point);
        if (keys.has(key)) continue;
        if (depth > claim.horizon) return { keys, gap, extent: "horizon" };
        keys.add(key);
        next.push(point);
        gap ??= space.gapAt(point);
        if (keys.size % 10_000 === 0) host.checkMemory(0);
        if ((gap !== undefined || keys.size > space.size) && --left === 0)
          return { keys, gap, extent: "some" };
      }
    }
    layer = next;
  }
  return { keys, gap, extent: "all" };
}
