import { UserError } from "../model/base/errors.ts";
import { decode } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";

/**
 * What becomes of the order of an object's keys. It is `kept` where the user's code can see it. Otherwise keys are
 * `sorted`, which merges states. An induction's domain does not give an order, so there `any` must do as well.
 */
export type KeyOrder = "sorted" | "kept" | "any";

export function withSortedKeys(text: string): string {
  return encode(decode(text), "value");
}

/** Where a recorded value is among `texts`. A story may have its keys in another order. */
export function indexOfValue(texts: readonly string[], text: string): number {
  return texts.includes(text) ? texts.indexOf(text) : texts.map(withSortedKeys).indexOf(withSortedKeys(text));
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
