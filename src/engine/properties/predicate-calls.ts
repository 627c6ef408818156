// For speed, one view object serves every call, and equal outputs or messages are one object. A predicate whose code
// could tell is called through a wrapper. Its own code alone decides that, so the properties beside it make no difference.

import type { Predicate } from "../../model/check.ts";
import type { Network } from "../../model/network/network.ts";
import { isContainer, mapParts } from "../../model/value/containers.ts";
import { decodeFrozen } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import type { Code } from "../../usercode/code.ts";
import { breakRule, guarded } from "../../usercode/guard.ts";
import { hooks } from "../../usercode/hooks.ts";
import {
  Constants,
  type IdentityAudit,
  reliesOnIdentity,
  type Trial,
  valuesReliedOn,
} from "../../usercode/identity.ts";
import { withCacheAudit } from "./cache-audit.ts";
import type { LearnedAnswers } from "./learned-answers.ts";
import { FieldReads } from "./missing-fields.ts";

/** Those of the spec that is being judged. */
let current: ReadonlyMap<Predicate, PreparedPredicate> = new Map();

export function judgeWith(prepared: typeof current): void {
  current = prepared;
}

export function preparedOf(predicate: Predicate): PreparedPredicate | undefined {
  return current.get(predicate);
}

/** Calls a predicate under the rules and limits of a handler. */
export function callPredicate(
  predicate: Predicate,
  a: unknown,
  b?: unknown,
  c?: unknown,
  prepared = current.get(predicate),
): unknown {
  if (prepared === undefined) return guarded(predicate, a, b, c);
  let answer = guarded(prepared.call, a, b, c);
  if (hooks.hasComparedStored) answer = guarded(prepared.callTwice, a, b, c);
  const { fields } = prepared;
  if (fields !== undefined && fields.untilNext > 0 && --fields.untilNext === 0) fields.watch(a, b, c);
  hooks.hasComparedObjects = false;
  return answer;
}

/** Call it after a function that edits its arguments. `inputs` makes them afresh, and `call` gives all that it made. */
export function refuseReliance(
  edit: Predicate,
  inputs: () => unknown[],
  call: (inputs: unknown[]) => unknown,
): void {
  const prepared = current.get(edit);
  if (!prepared?.identity.mayHaveCompared(prepared.code)) return;
  const { constants } = prepared;
  const given = inputs();
  const trial: Trial = { inputs: given, constants, edits: true, call: (copy) => call(given.map(copy)) };
  if (valuesReliedOn(trial).length > 0) throw reliesOnIdentity("", edit);
}

export class PreparedPredicate {
  readonly call: Predicate;
  readonly fields: FieldReads | undefined;
  private readonly callOnce: Predicate;
  readonly constants: Constants;
  /** Its answers on the last machine that it was asked about. */
  learned: LearnedAnswers | undefined;

  constructor(
    private readonly predicate: Predicate,
    readonly code: Code,
    readonly identity: IdentityAudit,
    inputs: unknown,
  ) {
    const onNewViews: Predicate = (a, b, c) => predicate(newView(a), newView(b), newView(c));
    const plain = code.isPartial ? onNewViews : predicate;
    this.callOnce = code.maps.size > 0 ? withCacheAudit(onNewViews, code.maps, predicate) : plain;
    this.call = code.compares === "silently" ? this.callTwice : this.callOnce;
    // A predicate that keeps a cache would keep the copies that watch it.
    this.fields = code.maps.size > 0 ? undefined : new FieldReads(predicate);
    this.constants = new Constants(code.constants).and(inputs);
    for (const constant of code.constants) hooks.constants.add(constant);
  }

  /** With every object apart, which gives the answer, and then with equal ones as one. */
  readonly callTwice: Predicate = (...views) => {
    const { identity, code } = this;
    const callWith = (image: Parameters<typeof mappedView>[1]) =>
      this.callOnce(...views.map((view, i) => mappedView(view, image, i)));
    const [inputs, seen, sources] = [[] as object[], new Map<object, number>(), new Set<string>()];
    identity.noteCall();
    const answer = callWith((value, source) => {
      sources.add(source);
      inputs.push(value);
      const nth = seen.get(value) ?? 0;
      seen.set(value, nth + 1);
      return nth === 0 ? value : twinOf(value, nth);
    });
    const trial = { inputs, constants: this.constants, call: callWith };
    const error = () => reliesOnIdentity("", this.predicate);
    // A state shares its parts with its output, and with the state before it, though no call shows that.
    if (sources.size > 1 && valuesReliedOn(trial).length > 0) breakRule(error());
    const earlier = identity.error;
    if (sources.size === 1 && identity.seeksReliance) identity.examine(trial, error);
    identity.mayHaveCompared(code);
    return identity.error === earlier ? answer : breakRule(identity.error as Error);
  };
}

const twins = new WeakMap<object, unknown[]>();

/** The nth copy of a frozen value. On a large network most outputs are equal, so the copies are kept. */
function twinOf(value: object, nth: number): unknown {
  const copies = twins.get(value) ?? [value];
  if (copies.length === 1) twins.set(value, copies);
  copies[nth] ??= decodeFrozen(encode(value, "value", true));
  return copies[nth];
}

const FORWARD: ProxyHandler<object> = { get: (view, key) => Reflect.get(view, key) };

/** The same view as another object, so that it can be the key of a cache. */
function newView(view: unknown): unknown {
  return view && new Proxy(view, FORWARD);
}

/** A view with the image of each of the user's objects. Those are frozen, and the lists around them are not. */
function mappedView(
  view: unknown,
  image: (value: object, source: string) => unknown,
  place: number,
): unknown {
  const fields = new Map<unknown, unknown>();
  const mapped = (value: unknown, source: string): unknown => {
    if (!isContainer(value)) return value;
    if (Object.isFrozen(value)) return image(value, source);
    return Array.isArray(value)
      ? value.map((item) => mapped(item, source))
      : mapParts(value, (part) => mapped(part, source));
  };
  const fieldOf = (value: unknown, key: string): unknown => {
    if (key === "nodes") return mapParts(value as object, (node) => mappedView(node, image, place));
    if (key !== "network") return mapped(value, `${place} ${key}`);
    if ((value as Network).inputs === undefined) return value;
    return new Proxy(value as Network, {
      get: (network, name) =>
        name === "inputs" ? fieldOf(network.inputs, name) : Reflect.get(network, name),
    });
  };
  function get(target: object, key: string | symbol): unknown {
    if (typeof key === "symbol") return Reflect.get(target, key);
    if (!fields.has(key)) fields.set(key, fieldOf(Reflect.get(target, key), key));
    return fields.get(key);
  }
  return view && new Proxy(view, { get });
}
