import { drawInstance } from "../../../check/arbitraries.ts";
import { chunksOf, givenSizes, instancesOf, sizesOf } from "../../../check/chunks.ts";
import { isScope, type Part, plan, type Selection } from "../../../check/plan.ts";
import type { CompiledSpec } from "../../../engine/properties/compiled-spec.ts";
import { START } from "../../../engine/systems/system.ts";
import { UserError } from "../../../model/base/errors.ts";
import type { Topology } from "../../../model/network/network.ts";
import { recordStory } from "../../../trace/record-story.ts";
import type { Story } from "../../../trace/story.ts";

/** Enough to be of interest, and few enough to follow. */
const NODES = 4;
/** Up to this size the networks are the search's own, with the uids 1 to n. */
const MAX_LISTED_NODES = 5;
const MAX_LISTED = 200;
/** A prime, so that the variants go through all that are listed, and unlike ones come first. */
const STRIDE = 211;

/** The start of a run. Each `variant` is another network of the scope, or other inputs on the chosen one. */
export function firstStory(compiled: CompiledSpec, selection: Selection, variant: number): Story {
  const [part] = plan(compiled.spec, selection);
  const network = networkOf(sized(part, selection.maxNodes ?? NODES), variant);
  return recordStory(compiled, { network, moves: [{ event: START }] });
}

function sized(part: Part, wanted: number): Part {
  const { networks } = part;
  if (!isScope(networks)) return part;
  const [min, max] = sizesOf(part);
  const given = networks.given ? givenSizes(networks) : [];
  const nodes = given.findLast((n) => n <= wanted) ?? given[0] ?? Math.max(min, Math.min(max, wanted));
  return { ...part, networks: { ...networks, minNodes: nodes, maxNodes: nodes } };
}

function networkOf(part: Part, variant: number): Topology {
  if (sizesOf(part)[1] > MAX_LISTED_NODES) return drawInstance(part, variant, 0, 1).network;
  const listed: Topology[] = [];
  for (const chunk of chunksOf(part, "none")) {
    for (const { network } of instancesOf(part, chunk, "none")) listed.push(network);
    if (listed.length >= MAX_LISTED) break;
  }
  if (listed.length === 0) throw new UserError("the scope has no network of that size");
  const count = Math.min(listed.length, MAX_LISTED);
  return listed[((count >> 1) + variant * STRIDE) % count];
}
