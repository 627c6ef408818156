import type { Spec } from "../model/spec.ts";
import { assemble } from "../network/assemble.ts";
import { type FamilyName, isDirected } from "../network/families.ts";
import { type LinkList, within } from "../network/link-list.ts";
import type { Topology } from "../network/network.ts";
import { parseGraph } from "../network/notation.ts";

export interface GraphFile extends LinkList {
  readonly path: string;
}

/** The network of `--graph`, as a member of the spec's family or of the one that `--family` names. */
export function givenGraph(spec: Spec, given: GraphFile | string, asked: FamilyName | undefined): Topology {
  const own = spec.scope?.family;
  const family =
    asked === "rings" && own !== undefined && !isDirected(own) ? "two-way rings" : (asked ?? own);
  const needs = { family, named: asked !== undefined, weights: spec.knows.includes("weights") };
  if (typeof given !== "string") return within(given.path, () => assemble(given, needs));
  // A tree's ports are a graph's, so a cycle that is typed out can be run, to see what it breaks.
  return parseGraph(given, family === "trees" && !needs.named ? { ...needs, family: "graphs" } : needs);
}
