import { UserError } from "../model/base/errors.ts";
import { listed, suggestion } from "../model/base/words.ts";
import type { PropertyDefinition } from "../model/check.ts";
import { graph } from "../model/network/build.ts";
import {
  checkEnvironment,
  describeEnvironment,
  ENVIRONMENT_KEYS,
  type Environment,
  mergeEnvironments,
  unfitFor,
} from "../model/network/environment.ts";
import { FAMILIES, type FamilyName, isDirected } from "../model/network/families.ts";
import { type Givens, type Inputs, isArbitrary } from "../model/network/givens.ts";
import { assemble, type LinkList, type Needs, within } from "../model/network/link-list.ts";
import type { Topology } from "../model/network/network.ts";
import { describeNetwork, parseGraph, parseRing } from "../model/network/notation.ts";
import { describeScope, type Scope } from "../model/scope.ts";
import { checkRoles, signaturesOf } from "../model/signature.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { refuseUnknownKeys } from "../model/validate.ts";
import { show, showKind } from "../model/value/show.ts";

/** What to check, where it differs from the spec's own scope and properties. */
export interface Selection {
  /** Only networks with exactly this many nodes. */
  readonly nodes?: number;
  readonly maxNodes?: number;
  readonly family?: FamilyName;
  /** One network: edges as "1-2 2-3", or arcs as "1>2 2>1". */
  readonly graph?: string;
  /** What was read, where `graph` names a file. */
  readonly graphFile?: GraphFile;
  /** One ring: uids in sending order, as "3,1,2". */
  readonly ring?: string;
  /** One network, ready made. */
  readonly network?: Topology;
  /** Changes to the spec's environment. */
  readonly environment?: Environment;
  /** The inputs that a node may have, in place of the spec's. */
  readonly inputs?: Inputs;
  /** The names of the properties to check. */
  readonly properties?: readonly string[];
}

/** `isSampled` says that instances will be drawn at random, and never listed. */
type Planned = Selection & { readonly isSampled?: boolean };

/** Properties that share their networks. */
export interface Part {
  readonly networks: Scope | Topology;
  readonly givens: Givens;
  readonly properties: readonly PropertyDefinition[];
  /** The names of the properties whose declared scope is not wholly covered. */
  readonly narrowed: ReadonlySet<string>;
  /** Nothing can tell one naming of its nodes from another. */
  readonly ignoresNames?: boolean;
}

const DEFAULT_WEIGHTS = [1, 2];
/** What a machine with no scope runs on. */
export const NO_NETWORK = graph([1], [], false);
export const NO_SCOPE = "its one instance";

/**
 * Groups the selected properties by their networks. The first part is the spec's own scope, unless every property has
 * another. `growsTo` is a largest size for the spec's scope alone: a property that has its own claims nothing beyond
 * it.
 */
export function plan(spec: Spec, selection: Planned, growsTo?: number): Part[] {
  checkSelection(selection);
  const given = givenNetwork(spec, selection);
  if (given || selection.family) checkRoles(spec.automaton, given?.wiring.roles);
  const parts = new Map<string, Part & { properties: PropertyDefinition[]; narrowed: Set<string> }>();
  const properties = selectProperties(spec, selection.properties);
  const isSelected = [given, selection.nodes, selection.maxNodes, selection.family, growsTo].some(Boolean);
  const witnessOf = (property?: PropertyDefinition) => (isSelected ? undefined : property?.witness);
  const standsApart = (property: PropertyDefinition) => Number(!!(property.scope ?? witnessOf(property)));
  const ownScopeFirst = properties.toSorted((a, b) => standsApart(a) - standsApart(b));
  for (const property of properties.length > 0 ? ownScopeFirst : [undefined]) {
    const declared = property?.scope ?? spec.scope;
    const sized = property?.scope ? selection : { ...selection, maxNodes: growsTo ?? selection.maxNodes };
    const networks = given ?? witnessOf(property) ?? selectedNetworks(spec, declared, sized);
    const key = describeNetworks(networks);
    const part = parts.get(key) ?? {
      networks,
      givens: givensOf(spec, networks, selection),
      properties: [],
      narrowed: new Set(),
    };
    if (isScope(networks) && isScope(part.networks) && networks.given !== part.networks.given)
      throw new UserError(`two scopes are both "${key}". Share one, or give them different names`);
    parts.set(key, part);
    if (property === undefined) continue;
    part.properties.push(property);
    const isAltered =
      selection.inputs !== undefined ||
      show(part.givens.environment) !== show(mergeEnvironments(spec.environment));
    const isNarrower = declared ? !covers(networks, declared) : given || isScope(networks);
    // A witness may lie anywhere outside the scope, so only its own network is sure to refute the claim.
    if (isAltered || (property.witness ? isSelected : isNarrower)) part.narrowed.add(property.name);
  }
  return [...parts.values()];
}

export function isScope(networks: Scope | Topology): networks is Scope {
  return "family" in networks;
}

export function describeNetworks(networks: Scope | Topology): string {
  if (networks === NO_NETWORK) return NO_SCOPE;
  return isScope(networks) ? describeScope(networks) : describeNetwork(networks.wiring);
}

/** A part's networks in words, with its environment where that is not the default. */
export function describePart({ networks, givens }: Part): string {
  const phrases = describeEnvironment(givens.environment);
  return describeNetworks(networks) + (phrases.length > 0 ? `, with ${listed(phrases)}` : "");
}

export function givensOf(
  spec: Spec,
  networks: Scope | Topology,
  { environment: changes, inputs, isSampled }: Planned = {},
): Givens {
  if (inputs !== undefined && !(spec.inputs && (isArbitrary(inputs) || inputs.length > 0)))
    throw new UserError(`inputs need a spec that knows "input", and at least one value`);
  const chosen = inputs ?? spec.inputs;
  if (isArbitrary(chosen) && !isSampled)
    throw new UserError(
      "inputs is a fast-check arbitrary, whose values cannot be listed, so only fuzz and run take it. Give a list of inputs",
    );
  const isTwoWayRing = isScope(networks)
    ? networks.family === "two-way rings"
    : networks.wiring.shape === "ring" && !networks.wiring.directed;
  const isWeighted = !isScope(networks) && networks.channels[0]?.weight !== undefined;
  const environment = environmentOf(spec, changes, isTwoWayRing);
  const ties = environment?.uids === "repeated" ? tiesOn(networks) : undefined;
  if (ties && isScope(networks) && networks.uids)
    throw new UserError("repeated uids do not go with a range of uids: give the nodes inputs instead");
  return {
    environment,
    ties,
    flips: environment?.unoriented,
    uids: isScope(networks) ? networks.uids : undefined,
    root: spec.knows.includes("isRoot"),
    weights: spec.knows.includes("weights") && !isWeighted ? (spec.weights ?? DEFAULT_WEIGHTS) : undefined,
    ...(isArbitrary(chosen) ? { drawsInputs: chosen } : { inputs: chosen }),
  };
}

/** Which ties between uids are to be tried. A network that is written with ties is taken as it is. */
function tiesOn(networks: Scope | Topology): Givens["ties"] {
  if (isScope(networks)) return networks.given ? "any" : "adjacent";
  return new Set(networks.uids).size === networks.n ? "any" : undefined;
}

/** A caller in JavaScript has had no type check, and no command line to refuse these. */
function checkSelection({ nodes, maxNodes, family, graph, ring }: Selection): void {
  for (const [name, size] of Object.entries({ nodes, maxNodes })) {
    if (size === undefined || (Number.isInteger(size) && size >= 1)) continue;
    throw new UserError(`${name} must be a whole number from 1, not ${showKind(size)}`);
  }
  for (const [name, text] of Object.entries({ graph, ring })) {
    if (text === undefined || typeof text === "string") continue;
    throw new UserError(`${name} must be a string, not ${showKind(text)}`);
  }
  if (family !== undefined && !Object.hasOwn(FAMILIES, family)) {
    throw new UserError(`there is no family ${showKind(family)}. There are ${listed(Object.keys(FAMILIES))}`);
  }
}

function selectProperties(spec: Spec, names: readonly string[] | undefined): PropertyDefinition[] {
  const all = propertiesOf(spec);
  const unknown = names?.find((name) => !all.some((property) => property.name === name));
  if (unknown === undefined) return all.filter(({ name }) => names?.includes(name) ?? true);
  const known = all.map(({ name }) => name);
  throw new UserError(
    `${spec.name} has no property "${unknown}".${suggestion(String(unknown), known)} It has ${listed(known.map((name) => `"${name}"`))}`,
  );
}

function givenNetwork(spec: Spec, selection: Selection): Topology | undefined {
  const { ring, graph: links, network, nodes, maxNodes, family } = selection;
  const sizes = [ring, links, network, nodes, maxNodes].filter((option) => option !== undefined).length;
  if (sizes > 1) throw new UserError("give only one of --nodes, --max-nodes, --graph and --ring");
  if (links !== undefined) return givenGraph(spec, selection.graphFile ?? links, family);
  if (ring === undefined) return network;
  if (family !== undefined) throw new UserError("--family does not go with --ring");
  const mayRepeat = mergeEnvironments(spec.environment, selection.environment)?.uids === "repeated";
  return parseRing(ring, wantsTwoWay(spec.scope), mayRepeat);
}

/** A spec written for undirected networks needs its rings to be undirected too. */
function wantsTwoWay(scope: Scope | undefined): boolean {
  return scope !== undefined && !isDirected(scope.family);
}

function selectedNetworks(spec: Spec, declared: Scope | undefined, selection: Selection): Scope | Topology {
  if (declared?.cluster && selection.family === undefined) return resized(declared, selection);
  // The sizes of given networks are no guide to how much of a whole family can be searched.
  if (declared?.given && selection.nodes === undefined && selection.maxNodes === undefined) return declared;
  const asked = selection.family === "rings" && wantsTwoWay(declared) ? "two-way rings" : selection.family;
  const family = asked ?? declared?.family;
  const maxNodes = selection.nodes ?? selection.maxNodes ?? declared?.maxNodes;
  if (family !== undefined && maxNodes !== undefined) {
    const { given, cluster: _, ...whole } = declared ?? {};
    const minNodes = selection.nodes ?? declared?.minNodes ?? 1;
    return { ...whole, ...(given && !asked && { given }), family, minNodes, maxNodes };
  }
  if (spec.automaton.kind === "machine" && family === undefined && maxNodes === undefined) return NO_NETWORK;
  throw new UserError(
    `${spec.name} has no scope. Add one, such as scope: rings({ maxNodes: 5 }), or give --graph, --ring, ` +
      "or --family with --max-nodes",
  );
}

function resized(cluster: Scope, { nodes, maxNodes = nodes ?? cluster.maxNodes }: Selection): Scope {
  const minNodes = nodes ?? Math.min(cluster.minNodes, maxNodes);
  if (!cluster.cluster?.roles) return { ...cluster, minNodes, maxNodes };
  if (minNodes === cluster.minNodes) return cluster;
  throw new UserError(
    `the scope is ${describeScope(cluster)}. To change its size, give cluster() other numbers`,
  );
}

export function covers(networks: Scope | Topology, declared: Scope): boolean {
  if (!isScope(networks) || networks.family !== declared.family || networks.given !== declared.given)
    return false;
  return networks.minNodes <= declared.minNodes && networks.maxNodes >= declared.maxNodes;
}

/** What a graph file may mean. A list of uids is a `ring`, and one line of three numbers is also a weighted link. */
export interface Readings {
  readonly graph?: LinkList;
  readonly ring?: LinkList;
}

export interface GraphFile extends Readings {
  readonly path: string;
}

/** The network of `--graph`, as a member of the spec's family or of the one that `--family` names. */
function givenGraph(spec: Spec, given: GraphFile | string, asked: FamilyName | undefined): Topology {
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

/** The spec's environment with these changes. Throws a `UserError` for a part that its kind of automaton cannot have. */
export function environmentOf(
  spec: Spec,
  changes: Environment | undefined,
  isTwoWayRing: boolean,
): Environment | undefined {
  refuseUnknownKeys(changes ?? {}, ENVIRONMENT_KEYS, "an environment");
  checkEnvironment(changes ?? {});
  const environment = mergeEnvironments(spec.environment, changes);
  checkEnvironment(environment ?? {});
  const phrases = unfitFor(spec.automaton.kind, environment);
  const nature = spec.automaton.kind === "machine" ? "is a machine" : "runs in rounds";
  if (phrases.length > 0) throw new UserError(`${spec.name} ${nature}, so it cannot have ${listed(phrases)}`);
  if (environment?.unoriented && !isTwoWayRing)
    throw new UserError("only a two-way ring can lack an agreed orientation");
  if (environment?.uids && spec.knows.includes("neighbours"))
    throw new UserError("nodes that know their neighbours, as in a cluster, need distinct uids");
  if (environment?.byzantine && spec.lies === undefined)
    throw new UserError(
      "Byzantine nodes need the spec's lies: (network) => [the messages that they may send]",
    );
  if (environment?.restarts && !signaturesOf(spec.automaton).some(({ recovers }) => recovers))
    throw new UserError(
      "restarts need the automaton's recover(state, node), which erases what a crash would lose",
    );
  return environment;
}
