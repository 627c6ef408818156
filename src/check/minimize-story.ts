import { Mistake } from "../base/errors.ts";
import type { Scope } from "../model/scope.ts";
import type { Spec } from "../model/spec.ts";
import type { FamilyName } from "../network/families.ts";
import type { Topology } from "../network/network.ts";
import type { UidMap } from "../network/relabel.ts";
import { Subject } from "../properties/subject.ts";
import type { Host } from "../semantics/host.ts";
import { withTraps } from "../semantics/traps.ts";
import { replayStory } from "../trace/replay.ts";
import { Culprit } from "../trace/shrink/culprit.ts";
import { minimizeTrace } from "../trace/shrink/minimize.ts";
import type { Story } from "../trace/story.ts";
import { tellFailure } from "../trace/tell.ts";
import { chunksOf, instancesOf } from "./chunks.ts";
import { extraUids } from "./extra-uids.ts";
import { inductionOf, minimizeInduction } from "./induction-story.ts";
import { givensOf, type Part } from "./plan.ts";
import { type Counterexample, counterexampleOf } from "./results.ts";

export interface MinimizeOptions {
  /** False leaves out the exhaustive search of smaller networks and shorter runs. */
  readonly exhaustive?: boolean;
  /** Trees, where the network is one and must stay so. Other families are told from the network. */
  readonly family?: FamilyName;
}

/** The smallest story of the same failure. Throws a `Mistake` if this one no longer fails. */
export function minimizeStory(
  spec: Spec,
  story: Story,
  options: MinimizeOptions,
  host: Host,
): Counterexample {
  return withTraps(() => {
    const subject = new Subject(spec, host);
    const induction = inductionOf(subject, story);
    if (induction) {
      const declared = induction.property.scope ?? spec.scope;
      return minimizeInduction(subject, induction, story, (network) =>
        everyInstance(subject, partOf(spec, network, scopeAround(network, declared, options.family))),
      );
    }
    const replayed = replayStory(subject, story);
    if (replayed.status !== "fails")
      throw new Mistake("the run no longer fails, so there is nothing to minimize");
    const { hit, trace } = replayed;
    const property = hit.question?.property;
    const scope = scopeAround(trace.network, property?.scope ?? spec.scope, options.family);
    const part = partOf(spec, trace.network, scope);
    const family = options.exhaustive === false ? undefined : everyInstance(subject, part);
    const bounds = {
      minNodes: scope.minNodes,
      givens: part.givens,
      keepsLinks: scope.family === "complete graphs",
      keepsNetwork: scope.given !== undefined,
    };
    const minimized = minimizeTrace(
      subject,
      new Culprit(subject, property, hit.thrown),
      trace,
      bounds,
      family,
    );
    const result = counterexampleOf(tellFailure(subject, minimized.trace, property), minimized.shortest);
    subject.audit();
    const { nodes, steps } = counterexampleOf(story, false);
    return { ...result, minimality: minimized.minimality, shrunkFrom: { nodes, steps } };
  });
}

/** The network's family, from the spec's own smallest size up to the network's. */
function scopeAround(network: Topology, declared: Scope | undefined, asked: FamilyName | undefined): Scope {
  const { shape, directed } = network.wiring;
  // A spec written for graphs has not reckoned with the loops and double links of the smallest rings.
  const simpleFrom =
    shape === "ring" && declared && !declared.family.endsWith("rings") ? (directed ? 2 : 3) : 1;
  const minNodes = Math.min(network.n, Math.max(declared?.minNodes ?? 1, simpleFrom));
  return {
    ...declared,
    family: familyAround(network, asked ?? declared?.family),
    minNodes,
    maxNodes: network.n,
  };
}

function familyAround(
  { n, links, channelCount, wiring }: Topology,
  wanted: FamilyName | undefined,
): FamilyName {
  if (wiring.shape === "ring") return wiring.directed ? "rings" : "two-way rings";
  if (wiring.directed) return "digraphs";
  if (wanted === "trees" && links === n - 1) return wanted;
  return wanted === "complete graphs" && channelCount === n * (n - 1) ? wanted : "graphs";
}

/** A scope's instances in the network's environment. */
function partOf(spec: Spec, { wiring }: Topology, networks: Scope): Part {
  const givens = givensOf({ ...spec, environment: wiring.environment }, networks);
  return { networks, givens, properties: [], narrowed: new Set() };
}

function* everyInstance(subject: Subject, part: Part): Generator<Topology> {
  const maps: UidMap[][] = [];
  const mapsFor = (nodes: number) => (maps[nodes] ??= extraUids(subject, part, nodes));
  for (const chunk of chunksOf(part, "sample")) {
    for (const { network } of instancesOf(part, chunk, "sample", mapsFor)) yield network;
  }
}
