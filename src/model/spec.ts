import { type Automaton, GRANTS, type Next } from "./automaton.ts";
import { UserError } from "./base/errors.ts";
import { listed } from "./base/words.ts";
import type { Predicate } from "./check.ts";
import { type Bound, type Check, isProperty, type PropertyDefinition } from "./check.ts";
import { isAutomaton } from "./define-automaton.ts";
import { checkDrawing, type Drawing, type DrawingOf, type DrawMessage, fromOutputsAlone } from "./drawing.ts";
import { checkInduction } from "./induction.ts";
import { checkEnvironment, ENVIRONMENT_KEYS, type Environment } from "./network/environment.ts";
import { type Inputs, isArbitrary } from "./network/givens.ts";
import type { Network } from "./network/network.ts";
import type { Property } from "./properties.ts";
import { checkScope, type Scope } from "./scope.ts";
import { checkRoles } from "./signature.ts";
import { refuseUnknownKeys, requireBound, requireFunction, requireName } from "./validate.ts";
import { decodeFrozen } from "./value/decode.ts";
import { encode } from "./value/encode.ts";
import { showKind } from "./value/show.ts";
import type { MessageOf, NodeOf, TrafficOf, ViewOf } from "./views.ts";

export type Grant = (typeof GRANTS)[number];

const GRANTS_OF_A_CLUSTER = ["n", "neighbours"] as const;

/** The name under which a handler's exception is reported, beside the spec's own properties. */
export const NO_EXCEPTION = "no handler throws";

interface Settings {
  readonly name: string;
  /** One line, for `list`. */
  readonly description?: string;
  readonly scope?: Scope;
  /** What the nodes may read beyond their uid and degrees. */
  readonly knows?: readonly Grant[];
  readonly environment?: Environment;
  /** The round at which a run that is still going is cut. */
  readonly horizon?: Bound;
  /** With `knows: ["weights"]`: the weights that a link may have. 1 and 2 by default. */
  readonly weights?: readonly number[];
  /** With `knows: ["input"]`: the inputs that a node may have. `fuzz` and `run` also take an arbitrary. */
  readonly inputs?: Inputs;
}

/** What a spec remembers of a run. Predicates read it as `history`, and handlers cannot. */
export interface History<Seen, Value> {
  readonly start: Value;
  /** Called for each step of a node. It edits the history, or returns a new one. */
  record(
    history: NoInfer<Value>,
    before: NodeOf<Seen>,
    after: NodeOf<Seen>,
    traffic: TrafficOf<Seen>,
  ): Next<Value>;
}

type Seen<A, Value> = NoInfer<ViewOf<A, Value>>;

/**
 * No value has this type. TypeScript fixes the type of `() => [0, 1]` before it knows the automaton, and would widen it
 * to numbers unless something that it may return has literals.
 */
type KeepLiterals = Literal & { readonly [impossible]: never };

declare const impossible: unique symbol;

type Literal = "" | 0 | true | readonly Literal[] | { readonly [field: string]: Literal };

interface SpecDefinition<A extends Automaton, Value> extends Settings {
  readonly automaton: A;
  readonly history?: History<NoInfer<ViewOf<A>>, Value>;
  /** Bounds the search: a state in which it is false is judged, but no run goes on from it. */
  readonly within?: (view: Seen<A, Value>) => boolean;
  /** `costs` measures each run up to the first state in which it is true. */
  readonly until?: (view: Seen<A, Value>) => boolean;
  /** The messages that a Byzantine node may send. */
  readonly lies?: (network: Network) => Iterable<NoInfer<MessageOf<ViewOf<A>>> | KeepLiterals>;
  readonly properties: readonly Property<Seen<A, Value>>[];
  /** Properties of this automaton's own states. They are left out when another automaton takes its place. */
  readonly proof?: readonly Property<Seen<A, Value>>[];
  /** Hints for the viewer: how to draw a node and its links. */
  readonly draw?: DrawingOf<NoInfer<ViewOf<A>>>;
  /** A short label for a message, which pages show in place of its value. */
  readonly drawMessage?: DrawMessage<NoInfer<MessageOf<ViewOf<A>>>>;
}

export interface Spec extends Settings {
  readonly kind: "spec";
  readonly automaton: Automaton;
  readonly knows: readonly Grant[];
  readonly properties: readonly PropertyDefinition[];
  readonly proof: readonly PropertyDefinition[];
  readonly draw?: Drawing;
  readonly drawMessage?: DrawMessage;
  /** Its start is canonical text. */
  readonly history?: { readonly start: string; readonly record: Predicate };
  readonly within?: Predicate;
  readonly until?: Predicate;
  readonly lies?: Predicate;
}

/** What a spec says about its pictures. */
export type DrawingHints = Pick<Spec, "draw" | "drawMessage">;

const KEYS =
  "name description automaton scope environment knows horizon within until weights inputs lies history properties proof draw drawMessage".split(
    " ",
  );

export function spec<A extends Automaton, Value = never>(definition: SpecDefinition<A, Value>): Spec {
  refuseUnknownKeys(definition, KEYS, "spec()");
  const { knows = [], proof = [], inputs } = definition;
  const result = {
    ...definition,
    kind: "spec",
    knows,
    proof,
    history: historyOf(definition.history),
  } as Spec;
  checkSpec(result);
  const hasCluster = [result, ...propertiesOf(result)].some(({ scope }) => scope?.cluster);
  return Object.freeze({
    ...result,
    knows: hasCluster ? [...new Set([...knows, ...GRANTS_OF_A_CLUSTER])] : knows,
    inputs: Array.isArray(inputs) ? (decodeFrozen(encode(inputs, "inputs", true)) as unknown[]) : inputs,
  });
}

/** A spec that was copied with a spread, and changed, has not been through `spec()`. */
export function checkSpec(checked: Spec): void {
  refuseUnknownKeys(checked, [...KEYS, "kind"], "a spec");
  requireName(checked.name, "a spec");
  if (checked.description !== undefined && typeof checked.description !== "string")
    throw new UserError(`description must be a string, not ${showKind(checked.description)}`);
  if (!isAutomaton(checked.automaton)) {
    const found = showKind(checked.automaton);
    throw new UserError(
      `automaton must come from synchronous(), asynchronous(), roles() or machine(), but is ${found}`,
    );
  }
  checkScope(checked.scope);
  if (checked.scope) checkRoles(checked.automaton, checked.scope.cluster?.roles);
  checkKnowledge(checked);
  if (checked.environment !== undefined) {
    refuseUnknownKeys(checked.environment, ENVIRONMENT_KEYS, "an environment");
    checkEnvironment(checked.environment);
  }
  checkProperties(checked);
  checkDrawing(checked.draw);
  if (checked.horizon !== undefined && checked.automaton.kind !== "synchronous") {
    throw new UserError("a horizon counts rounds, so only a synchronous automaton can have one");
  }
  if (checked.horizon !== undefined) requireBound(checked.horizon, "the horizon");
  for (const name of ["within", "until", "lies", "drawMessage"] as const)
    if (checked[name] !== undefined) requireFunction(checked[name], name);
  if (checked.history && checked.automaton.kind === "machine")
    throw new UserError("a history is about nodes' steps. A machine can keep one in its own state");
  if (checked.drawMessage && checked.automaton.kind === "machine")
    throw new UserError("drawMessage labels messages, which a machine does not have");
}

function historyOf(history: object | undefined): Spec["history"] {
  if (history === undefined) return undefined;
  refuseUnknownKeys(history, ["start", "record"], "a history");
  const { start, record } = history as { start: unknown; record: Predicate };
  requireFunction(record, "a history's record");
  return { start: encode(start, "history.start", true), record };
}

export function isSpec(value: unknown): value is Spec {
  return Object(value).kind === "spec";
}

export function withAutomaton(original: Spec, automaton: Automaton): Spec {
  if (automaton.kind !== original.automaton.kind) {
    const wanted = `${original.automaton.kind}()`;
    throw new UserError(`${original.name} needs an automaton from ${wanted}, not from ${automaton.kind}()`);
  }
  if (original.scope) checkRoles(automaton, original.scope.cluster?.roles);
  // Another automaton's states and messages mean something else.
  const draw = original.draw && fromOutputsAlone(original.draw);
  return { ...original, automaton, proof: [], draw, drawMessage: undefined };
}

/** The inputs that are constants of the spec. Those that an arbitrary draws are not. */
export function listedInputs({ inputs }: Pick<Spec, "inputs">): readonly unknown[] | undefined {
  return isArbitrary(inputs) ? undefined : inputs;
}

export function propertiesOf({ properties, proof }: Spec): PropertyDefinition[] {
  return [...properties, ...proof];
}

function checkKnowledge({ knows, weights, inputs }: Spec): void {
  if (!Array.isArray(knows) || !knows.every((grant) => GRANTS.includes(grant))) {
    throw new UserError(`knows must be a list drawn from ${listed(GRANTS.map((grant) => `"${grant}"`))}`);
  }
  const isList = (values: unknown): values is unknown[] => Array.isArray(values) && values.length > 0;
  if (inputs !== undefined && !Array.isArray(inputs) && !isArbitrary(inputs))
    throw new UserError(
      `inputs must be a list of the values that a node may be given, or a fast-check arbitrary, not ${showKind(inputs)}`,
    );
  if (knows.includes("input") ? !isList(inputs) && !isArbitrary(inputs) : inputs !== undefined) {
    throw new UserError('knows: ["input"] and inputs: [the values that a node may be given] go together');
  }
  if (
    weights !== undefined &&
    !(knows.includes("weights") && isList(weights) && weights.every(Number.isFinite))
  ) {
    throw new UserError('weights must be a list of numbers, and goes with knows: ["weights"]');
  }
}

export function checkProperties(checked: Spec): void {
  if (!Array.isArray(checked.properties) || !Array.isArray(checked.proof)) {
    throw new UserError("properties must be a list, such as [terminates()]");
  }
  const { kind } = checked.automaton;
  const names = new Set([NO_EXCEPTION]);
  for (const property of propertiesOf(checked)) {
    if (!isProperty(property)) {
      throw new UserError(
        `properties must come from calls such as terminates(), but one is ${showKind(property)}`,
      );
    }
    const { name, checks, needsRounds } = property;
    if (names.has(name)) throw new UserError(`the property name "${name}" is already taken`);
    names.add(name);
    checkInduction(property, kind);
    if (needsRounds && kind !== "synchronous") {
      throw new UserError(`"${name}" counts rounds, which only a synchronous automaton has`);
    }
    if (kind === "machine" && checks.some(needsNodes)) {
      throw new UserError(`"${name}" is about nodes, which a machine does not have`);
    }
    if (checks.some((check) => check.kind === "simulation" && check.other.kind !== kind)) {
      throw new UserError(`"${name}" must relate two automata of the same kind`);
    }
  }
}

function needsNodes(check: Check): boolean {
  return "over" in check && check.over !== "network";
}
