import type { Origin, UserError } from "../../model/base/errors.ts";

/**
 * What was found out about a property. Where there is no outcome, nothing was found against it. Only the evidence of a
 * failure changes on the way to a verdict: the guilty nodes, then a run that leads there, then a counterexample.
 */
export type Outcome<Evidence, Witness = unknown> =
  | { readonly kind: "failed"; readonly evidence: Evidence }
  /** A `reachable` has found its state. */
  | { readonly kind: "reached"; readonly witness?: Witness }
  /** The property's own code is at fault. */
  | { readonly kind: "errored"; readonly message: string; readonly origin?: Origin }
  /** This instance cannot tell, though a later one may still fail. A `trap` is a run that can no longer end. */
  | { readonly kind: "unknown"; readonly message: string; readonly trap?: Witness }
  /** A limit stopped this property alone, on a network of size `nodes`. If it is deferred, it gets a longer search afterwards. */
  | { readonly kind: "abandoned" | "deferred"; readonly message: string; readonly nodes: number };

export type Failed<Evidence> = Extract<Outcome<Evidence>, { kind: "failed" }>;

export function errored({ message, origin }: UserError): Extract<Outcome<never>, { kind: "errored" }> {
  return { kind: "errored", message, origin };
}

/** Whether the property needs no more searching. */
export function settles(outcome: Outcome<unknown> | undefined): boolean {
  return outcome !== undefined && outcome.kind !== "unknown";
}

/** The first outcome that settles a property stands. Until there is one, the first of any kind does. */
export function replaces(outcome: Outcome<unknown>, known: Outcome<unknown> | undefined): boolean {
  return known === undefined || (settles(outcome) && !settles(known));
}
