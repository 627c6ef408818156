import { UserError } from "../model/base/errors.ts";
import { assemble, type Needs } from "../model/network/assemble.ts";
import { type FamilyName, isDirected } from "../model/network/families.ts";
import { type LinkList, within } from "../model/network/link-list.ts";
import type { Topology } from "../model/network/network.ts";
import { parseGraph } from "../model/network/notation.ts";
import type { Spec } from "../model/spec.ts";

/** A file's content. A list of uids is a `ring`. One line of three numbers is that and also a weighted link. */
export interface Readings {
  readonly graph?: LinkList;
  readonly ring?: LinkList;
}

export interface GraphFile extends Readings {
  readonly path: string;
}

/** The network of `--graph`, as a member of the spec's family or of the one that `--family` names. */
export function givenGraph(spec: Spec, given: GraphFile | string, asked: FamilyName | undefined): Topology {
  const own = spec.scope?.family;
  const family =
    asked === "rings" && own !== undefined && !isDirected(own) ? "two-way rings" : (asked ?? own);
  const needs = { family, named: asked !== undefined, weights: spec.knows.includes("weights") };
  if (typeof given !== "string") return within(given.path, () => assemble(readingOf(given, needs), needs));
  // A tree's ports are a graph's, so a cycle that is typed out can be run, to see what it breaks.
  return parseGraph(given, family === "trees" && !needs.named ? { ...needs, family: "graphs" } : needs);
}

function readingOf({ graph, ring }: Readings, { family, weights }: Needs): LinkList {
  if (ring && family?.endsWith("rings")) {
    if (!graph || !weights) return ring;
    throw new UserError(
      'this could be a ring of three uids, or a link and its weight. Put the header "uid" or "from to weight" above it',
    );
  }
  if (graph) return graph;
  throw new UserError(
    "this lists uids but no links. To join them into a ring in that order, add --family rings",
  );
}
