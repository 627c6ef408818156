import { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { InductionCheck } from "../model/check.ts";
import type { FamilyName } from "../model/network/families.ts";
import type { Topology } from "../model/network/network.ts";
import type { UidMap } from "../model/network/relabel.ts";
import type { Scope } from "../model/scope.ts";
import type { Spec } from "../model/spec.ts";
import { recordFailure } from "../trace/record-story.ts";
import { propertyOf, replayStory } from "../trace/replay.ts";
import { FailureSignature } from "../trace/shrink/failure-signature.ts";
import { minimizePath } from "../trace/shrink/minimize.ts";
import { topologyOf } from "../trace/steps.ts";
import type { Story } from "../trace/story.ts";
import type { Host } from "../usercode/host.ts";
import { withTraps } from "../usercode/traps.ts";
import { chunksOf, instancesOf } from "./chunks.ts";
import { extraUids } from "./extra-uids.ts";
import { induct } from "./induction/induct.ts";
import { inductionOf } from "./inductions.ts";
import { givensOf, type Part } from "./plan.ts";
import { type Counterexample, counterexampleOf } from "./results.ts";

/** Minimizing an induction may step from this many states. Each instance is charged some more, for setting it up. */
const INDUCTION_BUDGET = 1_500_000;
const STATES_CHARGED_PER_INSTANCE = 100;

export interface MinimizeOptions {
  /** False leaves out the exhaustive search of smaller networks and shorter runs. */
  readonly exhaustive?: boolean;
  /** Trees, where the network is one and must stay so. Other families are told from the network. */
  readonly family?: FamilyName;
  /** In place of the spec's, where the failure was found with these. */
  readonly inputs?: readonly unknown[];
}

/** The smallest story of the same failure. Throws a `UserError` if this one no longer fails. */
export function minimizeStory(
  spec: Spec,
  story: Story,
  options: MinimizeOptions,
  host: Host,
): Counterexample {
  return withTraps(() => {
    const compiled = new CompiledSpec(spec, host);
    const induction = inductionOf(compiled, story);
    if (induction) {
      const declared = induction.property.scope ?? spec.scope;
      return minimizeInduction(compiled, induction, story, (network) =>
        everyInstance(
          compiled,
          partOf(spec, network, scopeAround(network, declared, options.family), options),
        ),
      );
    }
    const replayed = replayStory(compiled, story);
    if (replayed.status !== "fails")
      throw new UserError("the run no longer fails, so there is nothing to minimize");
    const { thrown, path } = replayed;
    const property = propertyOf(story, spec);
    const scope = scopeAround(path.network, property?.scope ?? spec.scope, options.family);
    const part = partOf(spec, path.network, scope, options);
    const family = options.exhaustive === false ? undefined : everyInstance(compiled, part);
    const keepsLinks = scope.family === "complete graphs";
    const isCluster = keepsLinks && scope.cluster !== undefined && scope.cluster.roles === undefined;
    const bounds = {
      minNodes: scope.minNodes,
      givens: part.givens,
      keepsLinks,
      keepsNetwork: scope.given !== undefined && !isCluster,
      isCluster,
    };
    const minimized = minimizePath(
      compiled,
      new FailureSignature(compiled, property, thrown),
      path,
      bounds,
      family,
    );
    const result = counterexampleOf(recordFailure(compiled, minimized.path, property), minimized.shortest);
    compiled.audit();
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
function partOf(spec: Spec, { wiring }: Topology, networks: Scope, { inputs }: MinimizeOptions): Part {
  const givens = givensOf({ ...spec, environment: wiring.environment }, networks, { inputs });
  return { networks, givens, properties: [], narrowed: new Set() };
}

function* everyInstance(compiled: CompiledSpec, part: Part): Generator<Topology> {
  const maps: UidMap[][] = [];
  const mapsFor = (nodes: number) => (maps[nodes] ??= extraUids(compiled, part, nodes));
  for (const chunk of chunksOf(part, "sample")) {
    for (const { network } of instancesOf(part, chunk, "sample", mapsFor)) yield network;
  }
}

/** `family` gives every instance that may replace the story's, smallest first. */
function minimizeInduction(
  compiled: CompiledSpec,
  obligation: Obligation<InductionCheck>,
  recorded: Story,
  family: (network: Topology) => Iterable<Topology>,
): Counterexample {
  const own = topologyOf(recorded);
  let { story } = induct(compiled, obligation, own, { recorded });
  if (story === undefined) throw new UserError("the step no longer fails, so there is nothing to minimize");
  let left = INDUCTION_BUDGET;
  try {
    for (const network of family(own)) {
      if (left <= 0 || (network.n === own.n && network.links > own.links)) break;
      const found = induct(compiled, obligation, network);
      story = found.story ?? story;
      if (found.story) break;
      left -= found.preStates + STATES_CHARGED_PER_INSTANCE;
    }
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    left = 0;
  }
  compiled.audit();
  const { nodes, steps } = counterexampleOf(recorded, true);
  const minimality = left > 0 ? "smallest" : "unfinished";
  return { ...counterexampleOf(story, true), minimality, shrunkFrom: { nodes, steps } };
}
