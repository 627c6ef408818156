import fc from "fast-check";
import { scramble } from "../../model/base/random.ts";
import type { Scope } from "../../model/scope.ts";
import { type Instance, sizesOf } from "../chunks.ts";
import { isScope, type Part } from "../plan.ts";
import { arbitrarySchedule, givenNetwork, networkOfSize, withArbitraryGivens } from "./arbitraries.ts";
import { mostLinks } from "./shapes.ts";

/** The measured peak while a network is built, and its ports and weights are varied. */
const BYTES_A_LINK = 1200;

/** The network and schedule of one of so many `runs`. `reserve` is told the bytes that it needs, and may throw. */
export function drawInstance(
  part: Part,
  seed: number,
  number: number,
  runs: number,
  reserve?: (bytes: number) => void,
): Instance {
  const { networks, givens } = part;
  const [min, max] = sizesOf(part);
  // Sizes grow by a constant factor to the largest, since a small failure is cheaper to find and to shrink.
  const top = Math.round(min * (max / min) ** Math.min(1, (number + 1) / (0.8 * runs)));
  const within = (scope: Scope) =>
    scope.given
      ? givenNetwork({ ...scope, maxNodes: top })
      : fc.integer({ min: Math.max(min, Math.ceil(top / 2)), max: top }).chain((n) => {
          reserve?.(mostLinks(scope.family, n) * BYTES_A_LINK);
          return networkOfSize(scope, n);
        });
  const bare = isScope(networks) ? within(networks) : fc.constant(networks);
  const arbitrary = fc.tuple(
    bare.chain((network) => withArbitraryGivens(network, givens)),
    arbitrarySchedule(),
  );
  const [[network, schedule]] = fc.sample(fc.noBias(arbitrary), {
    seed: scramble(seed, number) | 0,
    numRuns: 1,
  });
  return { network, relabelled: false, schedule };
}
