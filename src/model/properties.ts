import type { Automaton } from "./automaton.ts";
import { UserError } from "./base/errors.ts";
import {
  type Bound,
  builtIn,
  type Check,
  isInduction,
  isProperty,
  isReachability,
  type LivenessCheck,
  type Predicate,
  type PredicateCheck,
  type PropertyDefinition,
} from "./check.ts";
import { isAutomaton } from "./define-automaton.ts";
import { checkScope, networkFrom, type Scope } from "./scope.ts";
import { boundOn, refuseUnknownKeys, requireBound, requireFunction, requireName } from "./validate.ts";
import { encode } from "./value/encode.ts";
import { equal } from "./value/equal.ts";
import type { MachineView, NodeOf, NodeView, Traffic, TrafficOf, View, ViewOf } from "./views.ts";

/**
 * A claim about every automaton whose predicates see `Seen`. The call signature exists only as a type: it
 * makes TypeScript infer the spec's automaton first, so that its types reach the predicates.
 */
export type Property<Seen> = {
  (typeOnly: Seen): never;
  readonly name: string;
  readonly checks: readonly Check[];
};

export interface PropertyOptions {
  /** The property's own scope, in place of the spec's. */
  readonly scope?: Scope;
  /** What it asks for, in words. A failure says so, with the output of the node to blame. */
  readonly expected?: string;
}

export function define<Seen>(definition: PropertyDefinition, options: PropertyOptions = {}): Property<Seen> {
  requireName(definition.name, "a property");
  refuseUnknownKeys(options, ["scope", "expected"], `"${definition.name}"`);
  if (options.expected !== undefined && typeof options.expected !== "string")
    throw new UserError(`"${definition.name}": expected must be a string`);
  checkScope(options.scope);
  return Object.freeze({ ...definition, ...options }) as Property<Seen>;
}

function check(
  when: PredicateCheck["when"],
  over: PredicateCheck["over"],
  predicate: unknown,
  from?: Bound,
): Check {
  requireFunction(predicate, "a property's second argument");
  return { kind: "predicate", when, over, predicate: predicate as Predicate, from };
}

/** True in every reachable state. */
export function invariant<Seen = View>(
  name: string,
  predicate: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("always", "network", predicate)] }, options);
}

/** True wherever a run ends, or is cut by the horizon. */
export function atEnd<Seen = View>(
  name: string,
  predicate: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("end", "network", predicate)] }, options);
}

/** True in some state of some instance. */
export function reachable<Seen = View>(
  name: string,
  predicate: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("sometime", "network", predicate)] }, options);
}

/** True of every transition. */
export function step<Seen = View>(
  name: string,
  predicate: (before: Seen, after: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("step", "network", predicate)] }, options);
}

/** True of every node in every reachable state. */
export function everyNode<Seen = View>(
  name: string,
  predicate: (node: NodeOf<Seen>) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("always", "everyNode", predicate)] }, options);
}

/** True of every node wherever a run ends, or is cut by the horizon. */
export function everyNodeAtEnd<Seen = View>(
  name: string,
  predicate: (node: NodeOf<Seen>) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("end", "everyNode", predicate)] }, options);
}

/** True of every step that a node takes: a round, a wake-up, a receipt, an action or a recovery. */
export function everyNodeStep<Seen = View>(
  name: string,
  predicate: (before: NodeOf<Seen>, after: NodeOf<Seen>, traffic: TrafficOf<Seen>) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("step", "everyNode", predicate)] }, options);
}

/** Never true of two nodes at once. */
export function atMostOne<Seen = View>(
  name: string,
  predicate: (node: NodeOf<Seen>) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return define({ name, checks: [check("always", "atMostOne", predicate)] }, options);
}

/** True of every node from round `deadline` on, and at the end of a run that stops sooner. */
export function everyNodeByRound<Seen = View>(
  name: string,
  deadline: Bound,
  predicate: (node: NodeOf<Seen>) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  if (deadline === undefined)
    throw new UserError("everyNodeByRound() takes a name, a deadline and a predicate");
  const ifSooner = { ...check("end", "everyNode", predicate), ignoresCuts: true };
  const checks = [check("always", "everyNode", predicate, deadline), ifSooner];
  return define({ name, checks, needsRounds: true }, options);
}

/** Every run ends. */
export function terminates(options?: PropertyOptions): Property<unknown> {
  return define({ name: "terminates", checks: [{ kind: "terminates" }] }, options);
}

/** No run sends more messages than `bound`. */
export function maxMessages(name: string, bound: Bound, options?: PropertyOptions): Property<unknown> {
  return define({ name, checks: [{ kind: "messages", bound }] }, options);
}

/** No round after `bound` sends a message or changes an output. */
export function maxRounds(name: string, bound: Bound, options?: PropertyOptions): Property<View> {
  requireBound(bound, "the bound of maxRounds()");
  const inTime = (before: NodeView, after: NodeView, traffic: Traffic) => {
    const last = boundOn(bound, after.network, "the bound");
    return !isActive(before, after, traffic) || after.round <= last;
  };
  // The check on states has something to judge even where no round ever runs.
  const checks = [
    check("step", "everyNode", builtIn(inTime)),
    check(
      "always",
      "everyNode",
      builtIn(() => true),
    ),
  ].map((each) => ({ ...each, lastRound: bound }));
  return define({ name, checks, needsRounds: true }, options);
}

/** Whether a node's step counts as taking time. */
export function isActive(before: NodeView, after: NodeView, { sent }: Traffic): boolean {
  return sent.length > 0 || changesOutput(before, after);
}

/** Equal outputs are one object, unless they differ in the order of their keys. */
export function changesOutput({ output: before }: NodeView, { output: after }: NodeView): boolean {
  if (Object.is(before, after)) return false;
  return !equal(before, after) || encode(before, "output") !== encode(after, "output");
}

export type Relation<Seen, Other> =
  | { readonly everyNode: (own: NodeOf<Seen>, other: NodeOf<Other>) => boolean }
  | { readonly network: (own: Seen, other: Other) => boolean };

/** Start states are related, each step can be matched so that they stay so, and related outputs are equal. */
export function simulates<Seen, Other extends Automaton>(
  name: string,
  other: Other,
  relation: Relation<Seen, ViewOf<Other>>,
  options?: PropertyOptions,
): Property<Seen> {
  if (!isAutomaton(other))
    throw new UserError("simulates() takes a name, then an automaton, then the relation");
  refuseUnknownKeys(relation, ["everyNode", "network"], "a relation");
  const [[over, predicate] = [], ...more] = Object.entries(relation);
  if (more.length > 0) throw new UserError("a relation has everyNode or network, not both");
  requireFunction(predicate, "a relation");
  return define({ name, checks: [{ kind: "simulation", other, over, predicate } as Check] }, options);
}

/** Several properties under one name. */
export function allOf<Seen = View>(
  name: string,
  parts: readonly Property<NoInfer<Seen>>[],
  options?: PropertyOptions,
): Property<Seen> {
  const isPlain = (part: unknown) =>
    isProperty(part) && !part.scope && !part.expectedFalse && !isReachability(part);
  if (!Array.isArray(parts) || parts.length === 0 || !parts.every(isPlain)) {
    throw new UserError(
      "allOf() takes a list of properties, none of them reachable, false or with its own scope",
    );
  }
  if (parts.some(isInduction)) throw new UserError("an induction cannot be part of allOf()");
  const checks = parts.flatMap(checksOfPart);
  return define(
    { name, checks, needsRounds: parts.some((part: PropertyDefinition) => part.needsRounds) },
    options,
  );
}

function checksOfPart({ name, checks, expected }: PropertyDefinition): Check[] {
  return checks
    .map((each) => (expected === undefined ? each : { expected, ...each }))
    .map((each) =>
      each.part === undefined ? { ...each, part: name } : { ...each, within: [...(each.within ?? []), name] },
    );
}

/**
 * A claim that is expected to fail. Its verdict is `refuted` when it does, and `violated` when it holds. A `witness`
 * is a network, as `--graph` takes it, that is checked in place of a long search unless options choose the networks.
 */
export function falseClaim<Seen = View>(
  claim: Property<Seen>,
  options: { readonly witness?: string } = {},
): Property<Seen> {
  if (!isProperty(claim) || isReachability(claim)) {
    throw new UserError("falseClaim() takes a property other than reachable()");
  }
  refuseUnknownKeys(options, ["witness"], "falseClaim()");
  const witness = options.witness === undefined ? undefined : networkFrom(options.witness, "a witness");
  return define({ ...(claim as PropertyDefinition), expectedFalse: true, witness });
}

// These are about fair runs: one that leaves a wake-up, a channel or an action waiting for ever does not count. No `choose`
// and no fault is fair. A run that stops stays in its last state for ever.

function liveness<Seen>(
  name: string,
  form: LivenessCheck["form"],
  predicates: unknown[],
  options?: PropertyOptions,
): Property<Seen> {
  for (const predicate of predicates) requireFunction(predicate, `the predicate of ${form}()`);
  const [predicate, trigger] = predicates as Predicate[];
  return define({ name, checks: [{ kind: "liveness", form, predicate, trigger }] }, options);
}

/** True at some point of every fair run. */
export function eventually<Seen = View>(
  name: string,
  predicate: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return liveness(name, "eventually", [predicate], options);
}

/** True from some point on, in every fair run. */
export function eventuallyAlways<Seen = View>(
  name: string,
  predicate: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return liveness(name, "eventuallyAlways", [predicate], options);
}

/** In every fair run, whenever `trigger` is true, `response` is then or later. */
export function leadsTo<Seen = View>(
  name: string,
  trigger: (view: Seen) => boolean,
  response: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return liveness(name, "leadsTo", [response, trigger], options);
}

/**
 * From every reachable state, some run makes it true, by steps that are not faults or optional. With finitely many
 * states, random choices and a random schedule then do so with probability 1.
 */
export function alwaysReachable<Seen = View>(
  name: string,
  predicate: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return liveness(name, "alwaysReachable", [predicate], options);
}

/** It comes true with probability 1 over the flips, against every fair schedule, every fault and every `choose`. */
export function almostSurely<Seen = View>(
  name: string,
  predicate: (view: Seen) => boolean,
  options?: PropertyOptions,
): Property<Seen> {
  return liveness(name, "almostSurely", [predicate], options);
}

/** One call on the shared object. It has no `result` while it is pending, and never one that is `undefined`. */
export interface Operation<Call = unknown, Result = unknown> {
  readonly call: Call;
  readonly result?: Result;
}

export interface SequentialObject<Seen, State, Call, Result> {
  readonly start: State;
  /** The object's next state, and the call's result. */
  apply(state: State, call: NoInfer<Call>): readonly [next: NoInfer<State>, result: NoInfer<Result>];
  /** All the operations that a node has begun, oldest first. For a machine: such a list for each process. */
  operations(
    seen: Seen extends MachineView ? Seen : NodeOf<Seen>,
  ): readonly (Seen extends MachineView ? readonly Operation<Call, Result>[] : Operation<Call, Result>)[];
}

/** In every run, each operation seems to take effect on the object at one instant between its call and its return. */
export function linearizable<Seen = View, State = unknown, Call = unknown, Result = unknown>(
  name: string,
  object: SequentialObject<Seen, State, Call, Result>,
  options?: PropertyOptions,
): Property<Seen> {
  refuseUnknownKeys(object, ["start", "apply", "operations"], "linearizable()");
  const { start, apply, operations } = object as { start: unknown; apply: Predicate; operations: Predicate };
  requireFunction(apply, "the apply of linearizable()");
  requireFunction(operations, "the operations of linearizable()");
  return define(
    {
      name,
      checks: [{ kind: "linearizability", start: encode(start, "start", true), apply, operations }],
    },
    options,
  );
}
