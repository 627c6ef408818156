import type { Automaton } from "../model/automaton.ts";
import { UserError } from "../model/base/errors.ts";
import { handlerOf } from "../model/signature.ts";
import { decode } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import type { Call, Caller, CallResult } from "./program.ts";
import { handlerName, placeOf } from "./program.ts";

/**
 * What becomes of the order of an object's keys. It is `kept` where the user's code can see it. Otherwise keys are
 * `sorted`, which merges states. An induction's domain does not give an order, so there `any` must do as well.
 */
export type KeyOrder = "sorted" | "kept" | "any";

export function withSortedKeys(text: string): string {
  return encode(decode(text), "value");
}

export function withReversedKeys(text: string): string {
  const reverse = (_: string, json: unknown) =>
    typeof json === "object" && json !== null && !Array.isArray(json)
      ? Object.fromEntries(Object.entries(json).reverse())
      : json;
  return encode(decode(JSON.stringify(JSON.parse(text, reverse))), "value", true);
}

export function dependsOnOrder(place: string, userFunction: unknown): UserError {
  return new UserError(
    `${place}its result depends on the order of an object's keys, which an induction's domain does not give. ` +
      "Sort the keys, or use a Map or an array",
    { userFunction, stack: "" },
  );
}

/** The program, with its keys treated as `order` says. */
export function inKeyOrder(order: KeyOrder, program: Caller, automaton: Automaton): Caller {
  if (order === "sorted") return program;
  const repeat = (program.repeat ?? program.run).bind(program);
  if (order === "kept") {
    return {
      run: (knowledge, call) => program.run(knowledge, { ...call, keepsOrder: true }),
      repeat: (knowledge, call) => repeat(knowledge, { ...call, keepsOrder: true }),
    };
  }
  return {
    repeat,
    run(knowledge, call) {
      const outcomes = program.run(knowledge, call);
      // The first few outcomes may be others in another order. The call is made again for all of them.
      if (
        outcomes.length === call.most ||
        resultsOf(repeat(knowledge, reversed(call))) === resultsOf(outcomes)
      )
        return outcomes;
      throw dependsOnOrder(
        `${placeOf(knowledge, call)}: `,
        handlerOf(automaton, knowledge.role, handlerName(call)),
      );
    },
  };
}

function reversed(call: Call): Call {
  return {
    ...call,
    ...("state" in call && { state: withReversedKeys(call.state) }),
    ...("message" in call && { message: withReversedKeys(call.message) }),
    ...("inbox" in call && { inbox: call.inbox.map((message) => message && withReversedKeys(message)) }),
  };
}

/** All that a search can tell of a call's outcomes. */
function resultsOf(outcomes: readonly CallResult[]): string {
  return outcomes
    .map(({ value, sends, thrown }) => (thrown ? "" : `${value} ${[...sends].sort(([a], [b]) => a - b)}`))
    .sort()
    .join("\n");
}
