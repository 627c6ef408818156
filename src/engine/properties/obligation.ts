import { withRoom } from "../../model/base/arrays.ts";
import { describeThrown, LimitReached, stackOf, UserError } from "../../model/base/errors.ts";
import type { Bound, Check, Predicate, PropertyDefinition } from "../../model/check.ts";
import { showKind } from "../../model/value/show.ts";
import type { LearnedAnswers } from "./learned-answers.ts";
import type { Outcome } from "./outcome.ts";
import { callPredicate, type PreparedPredicate } from "./predicate-calls.ts";

/** An error in one property's own code. The other properties are still decided. */
export class PropertyError extends UserError {}

/** One check of one property, with what is remembered about it from one instance to the next. */
export class Obligation<Kind extends Check = Check> {
  /** All that the predicate has read in the current search. */
  reads = 0;
  /** Its answers on this network, if that is a machine whose reads can be learned. */
  learned: LearnedAnswers | undefined;
  /** For `leadsTo` and `atMostOne`: whether its premise has ever been true. */
  triggered = false;
  /** For `atMostOne`: the nodes of which it is true in the state seen last. */
  readonly holders = new Set<number>();
  /** The value of the check's `from`, and the instance for which it was worked out. */
  deadline = 0;
  deadlineStamp = 0;
  /** For a check of nodes, by the serial of a local state or step. Bit 0 is the answer, and the rest is its stamp. */
  private answers: Int32Array = new Int32Array(0);

  /** Copied from the check, since checks come in many shapes and these are read for every node of every state. */
  readonly from: Bound | undefined;
  readonly isAtMostOne: boolean;

  constructor(
    readonly property: PropertyDefinition,
    readonly check: Kind,
    /** Having it at hand saves a look-up at each call of the predicate. */
    readonly prepared?: PreparedPredicate,
  ) {
    this.from = check.kind === "predicate" ? check.from : undefined;
    this.isAtMostOne = check.kind === "predicate" && check.over === "atMostOne";
  }

  recall(serial: number): number {
    return serial < this.answers.length ? this.answers[serial] : 0;
  }

  remember(serial: number, entry: number): void {
    if (serial >= this.answers.length) this.answers = withRoom(this.answers, serial + 1);
    this.answers[serial] = entry;
  }
}

/** Calls a predicate. Whatever goes wrong in it, but for a limit, becomes a `PropertyError`. */
export function ask(
  predicate: Predicate,
  first: unknown,
  second?: unknown,
  third?: unknown,
  prepared?: PreparedPredicate,
): boolean {
  let answer: unknown;
  try {
    answer = callPredicate(predicate, first, second, third, prepared);
  } catch (thrown) {
    if (thrown instanceof LimitReached) throw thrown;
    const cause =
      thrown instanceof UserError ? thrown.message : `the property threw ${describeThrown(thrown)}`;
    const origin = thrown instanceof UserError ? thrown.origin : { stack: stackOf(thrown) };
    throw new PropertyError(cause, { userFunction: predicate, ...origin });
  }
  if (typeof answer === "boolean") return answer;
  throw new PropertyError(`the property returned ${showKind(answer)}, not true or false`, {
    userFunction: predicate,
  });
}

/** How a state or a step breaks an obligation. */
export interface Violation {
  /** Indices of the guilty nodes, where the check can name them. */
  readonly nodes: readonly number[];
  readonly detail?: string;
  /** In a single run: the step from which it has gone round a loop. */
  readonly loopsTo?: number;
}

/** An outcome, with what it is about. An exception in a handler is a failure with no obligation. */
export type Finding<Evidence> = Outcome<Evidence> & { readonly obligation?: Obligation };

export function failure<Evidence>(obligation: Obligation | undefined, evidence: Evidence): Finding<Evidence> {
  return { kind: "failed", obligation, evidence };
}

/** Whether it is a failure, and not the expected failure of a claim that is marked as false. */
export function isViolation({ kind, obligation }: Finding<unknown>): boolean {
  return kind === "failed" && !obligation?.property.expectedFalse;
}
