import type { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import type { Obligation } from "../../engine/properties/obligation.ts";
import type { InductionCheck } from "../../model/check.ts";
import type { Topology } from "../../model/network/network.ts";
import type { Premise, Story } from "../../trace/story.ts";
import { type Advance, Claim, keyOf, type Point } from "./claim.ts";
import { type Reach, reach } from "./reach.ts";
import { openingAt, openingOf, recordViolation } from "./record-story.ts";
import { type Limits, Space } from "./space.ts";

const MAX_OF_NODE = 100_000;
const MAX_OF_NETWORK = 2_000_000;
/** Just under the most that V8 lets a Set hold. */
const MAX_STATED = 16_000_000;

/** For work on many networks that is no proof, where a large one is better passed over. */
export const QUICK: Limits = { ofNode: 200, ofNetwork: 20_000 };

/** What came of an induction on one network. It is a proof if it has neither a `story` nor a `gap`. */
export interface InductionResult {
  /** States in the domains where the claim is true, and those of them with a step that breaks it. */
  readonly preStates: number;
  readonly counterexamples: number;
  readonly story?: Story;
  /** Why a reachable state lies outside the domains. */
  readonly gap?: string;
  /** Whether the horizon cut the search for such a state. */
  readonly cut: boolean;
}

/**
 * Checks the start, and each step from each state of the domains where the claim is true. A step may leave the
 * domains, but a run may not: together these give the claim in every reachable state. The story is that of
 * `recorded` if it still fails, and otherwise begins in a reachable state if any does.
 */
export function induct(
  compiled: CompiledSpec,
  obligation: Obligation<InductionCheck>,
  network: Topology,
  { limits = fullLimits(compiled), recorded }: { limits?: Limits; recorded?: Story } = {},
): InductionResult {
  const claim = new Claim(compiled, obligation, network);
  const space = new Space(claim, limits);
  const reached = reach(claim, space, compiled.host);
  const wanted = recorded && openingOf(recorded);
  const badStart = claim.advances(undefined).find(({ violation }) => violation);
  let best: { from?: Point; advance: Advance; rank: number } | undefined = badStart && {
    advance: badStart,
    rank: 2,
  };
  let [preStates, counterexamples] = [0, 0];
  for (const from of space.points()) {
    compiled.host.checkInterrupt();
    if (!claim.holdsOfWhole(from)) continue;
    preStates++;
    const advance = claim.advances(from).find(({ violation }) => violation);
    if (advance === undefined) continue;
    counterexamples++;
    const isRecorded = wanted !== undefined && openingAt(claim, from) === wanted;
    const rank = isRecorded ? 3 : Number(reached.keys.has(keyOf(from)));
    if (rank > (best?.rank ?? -1)) best = { from, advance, rank };
  }
  const story = best && recordViolation(claim, best.from, best.advance, standingOf(best.from, reached));
  return { preStates, counterexamples, story, gap: reached.gap, cut: reached.extent === "horizon" };
}

function fullLimits({ maxStates }: CompiledSpec): Limits {
  return {
    ofNode: MAX_OF_NODE,
    ofNetwork: Number.isFinite(maxStates) ? Math.min(maxStates, MAX_STATED) : MAX_OF_NETWORK,
  };
}

function standingOf(from: Point | undefined, { keys, extent }: Reach): Premise["before"] {
  if (from === undefined || keys.has(keyOf(from))) return "reachable";
  return ({ all: "unreachable", horizon: "unreachable within the horizon", some: "unknown" } as const)[
    extent
  ];
}
