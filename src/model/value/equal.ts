import { isContainer } from "./containers.ts";
import { behindDraft } from "./draft.ts";
import { encode } from "./encode.ts";

/** Whether two pieces of data have the same value, in whatever order their keys, or a Set's members, were added. */
export function equal(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || a === b || a === null || b === null)
    return Object.is(a, b);
  const [one, other] = [behindDraft(a), behindDraft(b)];
  // This refuses what is not data, such as a Date, which has no keys to tell it from another.
  if (!isContainer(one) || !isContainer(other)) encode([one, other], "equal's arguments");
  if (one instanceof Set) return other instanceof Set && haveEqualItems([...one], [...other]);
  if (one instanceof Map) return other instanceof Map && haveEqualItems([...one], [...other]);
  if (other instanceof Set || other instanceof Map || lengthOf(one) !== lengthOf(other)) return false;
  const keys = Object.keys(one);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && equal(Reflect.get(one, key), Reflect.get(other, key)))
  );
}

const lengthOf = (container: object) => (Array.isArray(container) ? container.length : undefined);

/** Whether two lists have equal items, in any order. It empties `others` as it goes. */
function haveEqualItems(items: readonly unknown[], others: unknown[]): boolean {
  const takeOut = (item: unknown) => {
    const at = others.findIndex((other) => equal(item, other));
    return at >= 0 && others.splice(at, 1);
  };
  return items.length === others.length && items.every(takeOut);
}
