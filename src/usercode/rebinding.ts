// `s = { ...s, x: 1 }` changes only the parameter. No caller can see that happen, so it is read from the source.
import { UserError } from "../model/base/errors.ts";

/** An assignment to a handler's state parameter after which the handler may return nothing. */
export interface Rebinding {
  readonly name: string;
  /** False for `s = helper(s)`, which is right if the helper edits the draft and returns it. */
  readonly makesNewValue: boolean;
}

/** Calls a function that edits its first argument or returns a new one, and refuses a new one that goes nowhere. */
export function callEditing(
  rebinding: Rebinding | undefined,
  state: unknown,
  call: (state: unknown) => unknown,
  isUnchanged: () => boolean,
): unknown {
  if (rebinding === undefined) return call(state);
  let madeNew = rebinding.makesNewValue || Object(state) !== state;
  // A helper that copies the state lists its keys, or asks an array for its kind.
  const watched = madeNew
    ? state
    : new Proxy(state as object, {
        ownKeys(target) {
          madeNew = true;
          return Reflect.ownKeys(target);
        },
        get(target, key) {
          madeNew ||= Array.isArray(target) && (key === "constructor" || key === Symbol.iterator);
          const member = Reflect.get(target, key);
          return typeof member === "function" && (target instanceof Set || target instanceof Map)
            ? member.bind(target)
            : member;
        },
      });
  const returned = call(watched);
  if (returned !== undefined || !madeNew || !(rebinding.makesNewValue || isUnchanged()))
    return returned === watched ? state : returned;
  throw new UserError(droppedValue(rebinding.name));
}

export const droppedValue = (parameter: string) =>
  `it assigns to its parameter "${parameter}", which changes nothing for its caller. Return the new value, or edit its fields`;
