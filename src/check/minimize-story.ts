import { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import type { InductionCheck, PropertyDefinition } from "../model/check.ts";
import type { FamilyName } from "../model/network/families.ts";
import type { Inputs } from "../model/network/givens.ts";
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
import { DrawnInputs } from "./drawn-inputs.ts";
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
  /** "trees" keeps a tree a tree. The other families can be told from the network itself. */
  readonly family?: FamilyName;
  /** The inputs with which the failure was found, if they are not the spec's. */
  readonly inputs?: Inputs;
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
      return minimizeInduction(
        compiled,
        induction,
        story,
        partAround(spec, induction.property, topologyOf(story), options),
      );
    }
    const replayed = replayStory(compiled, story);
    if (replayed.status !== "fails")
      throw new UserError("the run no longer fails, so there is nothing to minimize");
    const { thrown, path } = replayed;
    const property = propertyOf(story, spec);
    const part = partAround(spec, property, path.network, options);
    const scope = part.networks;
    const { drawsInputs } = part.givens;
    const family = options.exhaustive === false || drawsInputs ? undefined : everyInstance(compiled, part);
    const keepsLinks = scope.family === "complete graphs";
    const isCluster = keepsLinks && scope.cluster !== undefined && scope.cluster.roles === undefined;
    const bounds = {
      minNodes: scope.minNodes,
      givens: part.givens,
      keepsLinks,
      keepsNetwork: scope.given !== undefined && !isCluster,
      isCluster,
      inputs: drawsInputs && DrawnInputs.of(drawsInputs),
    };
    const signature = new FailureSignature(compiled, property, thrown);
    const minimized = minimizePath(compiled, signature, path, bounds, family);
    const result = counterexampleOf(recordFailure(compiled, minimized.path, property), minimized.shortest);
    compiled.audit();
    const { nodes, steps } = counterexampleOf(story, false);
    return { ...result, minimality: minimized.minimality, shrunkFrom: { nodes, steps } };
  });
}

/** The instances that may take this network's place: those of its family and environment that are no larger. */
function partAround(
  spec: Spec,
  property: PropertyDefinition | undefined,
  network: Topology,
  { family, inputs }: MinimizeOptions,
): Part & { networks: Scope } {
  const declared = property?.scope ?? spec.scope;
  const { shape, directed, environment } = network.wiring;
  // A spec written for graphs has not reckoned with the loops and double links of the smallest rings.
  const simpleFrom =
    shape === "ring" && declared && !declared.family.endsWith("rings") ? (directed ? 2 : 3) : 1;
  const networks = {
    ...declared,
    family: familyAround(network, family ?? declared?.family),
    minNodes: Math.min(network.n, Math.max(declared?.minNodes ?? 1, simpleFrom)),
    maxNodes: network.n,
  };
  const givens = givensOf({ ...spec, environment }, networks, { inputs, isSampled: true });
  return { networks, givens, properties: [], narrowed: new Set() };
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

function* everyInstance(compiled: CompiledSpec, part: Part): Generator<Topology> {
  const maps: UidMap[][] = [];
  const mapsFor = (nodes: number) => (maps[nodes] ??= extraUids(compiled, part, nodes));
  for (const chunk of chunksOf(part, "sample")) {
    for (const { network } of instancesOf(part, chunk, "sample", mapsFor)) yield network;
  }
}

/** A counterexample to induction is no run, so it cannot be cut down. The induction is made on smaller networks instead. */
function minimizeInduction(
  compiled: CompiledSpec,
  obligation: Obligation<InductionCheck>,
  recorded: Story,
  part: Part,
): Counterexample {
  const own = topologyOf(recorded);
  let { story } = induct(compiled, obligation, own, { recorded });
  if (story === undefined) throw new UserError("the step no longer fails, so there is nothing to minimize");
  // The instances cannot be listed if an arbitrary gives their inputs.
  let left = part.givens.drawsInputs ? 0 : INDUCTION_BUDGET;
  try {
    for (const network of left > 0 ? everyInstance(compiled, part) : []) {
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
