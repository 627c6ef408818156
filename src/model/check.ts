import type { Automaton } from "./automaton.ts";
import type { Network, Topology } from "./network/network.ts";
import type { Scope } from "./scope.ts";

// What properties are made of, as the engine sees them: with the user's types erased.

export type Predicate = (...views: unknown[]) => unknown;

/** A fixed number, or one for each network. */
export type Bound = number | ((network: Network) => number);

export interface PredicateCheck {
  readonly kind: "predicate";
  /** When it must be true: in every state, in every end state, in some state, or on every transition. */
  readonly when: "always" | "end" | "sometime" | "step";
  readonly over: "network" | "everyNode" | "atMostOne";
  /** For a check of every node in every state: the first round in which it must hold. */
  readonly from?: Bound;
  /** For a check of end states: a run that the horizon cuts has not ended. */
  readonly ignoresCuts?: boolean;
  /** Marks a check that `maxRounds` made, with the bound for `costs` to show. */
  readonly lastRound?: Bound;
  readonly predicate: Predicate;
}

export interface MessagesCheck {
  readonly kind: "messages";
  readonly bound: Bound;
}

export interface SimulationCheck {
  readonly kind: "simulation";
  readonly other: Automaton;
  readonly over: "network" | "everyNode";
  readonly predicate: Predicate;
}

export interface ChannelDomain {
  readonly messages: Predicate;
  readonly maxLength: number;
}

/** The states that an induction puts one automaton in. */
export interface Domains {
  readonly domain: Predicate;
  /** For an asynchronous automaton. */
  readonly channels?: ChannelDomain;
}

export interface InductionCheck extends Domains {
  readonly kind: "induction";
  readonly shared: readonly string[];
  readonly invariant?: Predicate;
  readonly simulation?: SimulationCheck & Domains;
}

export interface LivenessCheck {
  readonly kind: "liveness";
  readonly form: "eventually" | "eventuallyAlways" | "leadsTo" | "alwaysReachable" | "almostSurely";
  readonly predicate: Predicate;
  readonly trigger?: Predicate;
}

export interface LinearizabilityCheck {
  readonly kind: "linearizability";
  /** The sequential object's first state, as canonical text. */
  readonly start: string;
  readonly apply: Predicate;
  readonly operations: Predicate;
}

export type Check = (
  | LinearizabilityCheck
  | LivenessCheck
  | PredicateCheck
  | MessagesCheck
  | SimulationCheck
  | InductionCheck
  | { readonly kind: "terminates" }
) & {
  /** In an `allOf`: the name of the part that this check came from. Of nested ones, the innermost. */
  readonly part?: string;
  /** The nested `allOf`s between that part and the property, innermost first. */
  readonly within?: readonly string[];
  /** That part's `expected`. */
  readonly expected?: string;
};

/** A property, which holds when all its checks do. */
export interface PropertyDefinition {
  readonly name: string;
  readonly checks: readonly Check[];
  readonly scope?: Scope;
  /** What it asks for, in words. A failure says so. */
  readonly expected?: string;
  readonly expectedFalse?: boolean;
  /** Of a false claim: a network on which it is known to fail. */
  readonly witness?: Topology;
  /** Whether it counts rounds, and so means nothing under schedules. */
  readonly needsRounds?: boolean;
}

export function isReachability({ checks: [first] }: PropertyDefinition): boolean {
  return first.kind === "predicate" && first.when === "sometime";
}

export function isLiveness({ checks }: PropertyDefinition): boolean {
  return checks.some(({ kind }) => kind === "liveness");
}

/** No single run that goes on for ever can show that such a property fails, or that it no longer does. */
export function needsSearch({ checks }: PropertyDefinition): boolean {
  return checks.some((check) => isAlmostSure(check) || ("form" in check && check.form === "alwaysReachable"));
}

export function isAlmostSure(check: Check): boolean {
  return check.kind === "liveness" && check.form === "almostSurely";
}

/** Whether it is decided by a search of its own, with one more slot in each state. */
export function needsMonitor({ kind }: Check): boolean {
  return kind === "simulation" || kind === "linearizability";
}

export function isInduction({ checks }: PropertyDefinition): boolean {
  return checks.some(({ kind }) => kind === "induction");
}

const BUILT_IN = new WeakSet<object>();

/** Marks a predicate as the engine's own, which needs none of the checks that a user's gets. */
export function builtIn<T extends object>(predicate: T): T {
  BUILT_IN.add(predicate);
  return predicate;
}

/** The predicates of a property that the user wrote. */
export function predicatesOf({ checks }: PropertyDefinition): Predicate[] {
  const predicatesIn = (check: Check | undefined): (Predicate | undefined)[] => {
    if (check?.kind === "predicate") return BUILT_IN.has(check.predicate) ? [] : [check.predicate];
    if (check?.kind === "simulation") return [check.predicate];
    if (check?.kind === "linearizability") return [check.apply, check.operations];
    if (check?.kind === "liveness") return [check.predicate, check.trigger];
    return check?.kind === "induction" ? [check.invariant, ...predicatesIn(check.simulation)] : [];
  };
  return checks.flatMap(predicatesIn).filter((predicate) => predicate !== undefined);
}

export function isProperty(value: unknown): value is PropertyDefinition {
  const { name, checks } = Object(value);
  return typeof name === "string" && Array.isArray(checks);
}
