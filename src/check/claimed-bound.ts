import type { Bound, Check } from "../model/check.ts";
import type { Network } from "../model/network/network.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { boundOn } from "../usercode/bound.ts";
import type { Cost } from "./results.ts";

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
