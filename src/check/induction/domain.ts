import { PropertyError } from "../../engine/properties/obligation.ts";
import { describeThrown, LimitReached, stackOf, UserError } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Predicate } from "../../model/check.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord, showKind } from "../../model/value/show.ts";
import { guarded } from "../../usercode/guard.ts";
import type { Host } from "../../usercode/host.ts";

/** The canonical texts of the distinct values that a user's domain gives for one node, channel or machine. */
export function valuesIn(
  domain: Predicate,
  where: object,
  most: number,
  noun: "state" | "message",
  host: Host,
): string[] {
  try {
    const texts = new Set<string>();
    let count = 0;
    for (const value of expand(
      guarded(() => domain(Object.freeze(where))),
      noun,
    )) {
      if (++count > most) throw new LimitReached(`one domain has more than ${grouped(most)} ${noun}s`);
      if (count % 4096 === 0) host.checkMemory(0);
      texts.add(encode(value, `a ${noun} of the domain`));
    }
    return [...texts];
  } catch (thrown) {
    if (thrown instanceof LimitReached) throw thrown;
    const cause = thrown instanceof UserError ? thrown.message : `the domain threw ${describeThrown(thrown)}`;
    throw new PropertyError(cause, { userFunction: domain, stack: stackOf(thrown) });
  }
}

function expand(given: unknown, noun: string): Iterable<unknown> {
  if (Array.isArray(given)) return given;
  if (!isRecord(given)) {
    throw new UserError(
      `a domain gives a list of ${noun}s, or a list for each variable, not ${showKind(given)}`,
    );
  }
  const isDependent = ([, values]: [string, unknown]) => Number(typeof values === "function");
  const variables = Object.entries(given).sort((a, b) => isDependent(a) - isDependent(b));
  return combinations(variables, {});
}

function* combinations(variables: readonly [string, unknown][], state: object): Generator<object> {
  if (variables.length === 0) return yield state;
  const [[name, given], ...rest] = variables;
  const values: unknown = typeof given === "function" ? guarded(() => given(Object.freeze(state))) : given;
  if (!Array.isArray(values))
    throw new UserError(`the domain of ${name} must be a list of values, not ${showKind(values)}`);
  for (const value of values) yield* combinations(rest, { ...state, [name]: value });
}
