import type { Bound, Check, PropertyDefinition } from "../model/check.ts";
import type { Network } from "../model/network/network.ts";
import { everyNodeStep, isActive } from "../model/properties.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { boundOn } from "../usercode/failures.ts";

export type Measure = "messages" | "rounds";

/** The tightest bound that a spec claims on a network. False claims, and those about other scopes, do not count. */
export function claimedBound(spec: Spec, measure: Measure, network: Network): Cost["bound"] {
  let tightest: Cost["bound"];
  for (const { name, checks, expectedFalse, scope } of propertiesOf(spec)) {
    for (const check of expectedFalse || scope ? [] : checks) {
      const bound = boundIn(check, measure);
      const value =
        bound === undefined ? Infinity : Math.floor(boundOn(bound, network, `the bound of "${name}"`));
      if (value < (tightest?.value ?? Infinity)) tightest = { value, property: name };
    }
  }
  return tightest;
}

function boundIn(check: Check, measure: Measure): Bound | undefined {
  if (measure === "messages") return check.kind === "messages" ? check.bound : undefined;
  return check.kind === "predicate" ? check.lastRound : undefined;
}

/** One figure, over the instances of one size. It goes through JSON, so `null` stands for no bound. */
export interface Spread {
  readonly min: number | null;
  readonly max: number | null;
  readonly total: number | null;
  /** The first instance that has `max`. */
  readonly worst: string;
}

export interface Expectation {
  /** The expected cost under the fair scheduler that makes it least, and under the one that makes it greatest. */
  readonly least: Spread;
  readonly greatest: Spread;
  /** The cost of the worst run, however unlikely. */
  readonly worstCase: Spread;
}

/** The expected costs of one size. Each option of a `flip` is as likely, and so is each of a `choose` unless it `flips`. */
export interface Expected {
  readonly instances: number;
  /** How many of the instances call `choose` or `flip`. */
  readonly choosing: number;
  readonly flips?: true;
  /** The figures that take the place of these if some other instance flips. A final result has none. */
  readonly ifItFlips?: Expected;
  /** Whether the horizon or `within` cut a run, so that the figures are only lower bounds. */
  readonly cut: boolean;
  readonly messages: Expectation;
  readonly rounds?: Expectation;
}

export function spreadOf(value: number, instance: string): Spread {
  const total = value === Infinity ? null : value;
  // The figure is rounded, so that instances that cost the same do not differ in the last digits.
  return { min: rounded(total), max: rounded(total), total, worst: instance };
}

export function addExpected(a: Expected | undefined, b: Expected | undefined): Expected | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  return {
    instances: a.instances + b.instances,
    choosing: a.choosing + b.choosing,
    ...((a.flips || b.flips) && { flips: true }),
    ...((a.ifItFlips || b.ifItFlips) && { ifItFlips: addExpected(a.ifItFlips ?? a, b.ifItFlips ?? b) }),
    cut: a.cut || b.cut,
    messages: addExpectations(a.messages, b.messages),
    ...(a.rounds && b.rounds && { rounds: addExpectations(a.rounds, b.rounds) }),
  };
}

function addExpectations(a: Expectation, b: Expectation): Expectation {
  return {
    least: addSpreads(a.least, b.least),
    greatest: addSpreads(a.greatest, b.greatest),
    worstCase: addSpreads(a.worstCase, b.worstCase),
  };
}

function addSpreads(a: Spread, b: Spread): Spread {
  const { max, worst } = (b.max ?? Infinity) > (a.max ?? Infinity) ? b : a;
  const { min } = (b.min ?? Infinity) < (a.min ?? Infinity) ? b : a;
  return { min, max, total: a.total === null || b.total === null ? null : a.total + b.total, worst };
}

export function rounded(value: number | null): number | null {
  return value === null ? null : Number(value.toPrecision(10));
}

/** The messages or rounds of one size, where each instance counts with its worst run. */
export interface Cost {
  readonly min: number;
  readonly max: number;
  readonly total: number;
  /** The first instance that costs `max`. */
  readonly worst: string;
  /** What the spec claims for the instance that is furthest over its bound, or else for the worst. */
  readonly bound?: { readonly value: number; readonly property: string };
  /** How many instances cost more than their own bounds, and the first of those that are furthest over. */
  readonly over?: { readonly instances: number; readonly instance: string; readonly cost: number };
}

export function addCosts(a: Cost | undefined, b: Cost | undefined): Cost | undefined {
  if (a === undefined || b === undefined) return a ?? b;
  const costliest = b.max > a.max ? b : a;
  const { bound, over } = a.over || b.over ? (excess(b) > excess(a) ? b : a) : costliest;
  return {
    min: Math.min(a.min, b.min),
    max: costliest.max,
    total: a.total + b.total,
    worst: costliest.worst,
    ...(bound && { bound }),
    ...(over && { over: { ...over, instances: (a.over?.instances ?? 0) + (b.over?.instances ?? 0) } }),
  };
}

function excess({ over, bound }: Cost): number {
  return over && bound ? over.cost - bound.value : 0;
}

/** Measures the last round that sends a message or changes an output, as a property that always holds. */
export class RoundMeter {
  private last = 0;

  readonly property: PropertyDefinition = everyNodeStep("rounds", (before, after, traffic) => {
    // Reading the network keeps the answer from being reused in the next instance, which would skip this call.
    if (isActive(before, after, traffic) && after.network) this.last = Math.max(this.last, after.round);
    return true;
  });

  /** Returns the last active round, and starts again for the next instance. */
  read(): number {
    const { last } = this;
    this.last = 0;
    return last;
  }
}
