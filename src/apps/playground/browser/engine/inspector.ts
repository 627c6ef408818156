// A browser has no inspector, so users' functions are instrumented to show their own variables.

import { isDraft } from "immer";
import { UserError } from "../../../../model/base/errors.ts";
import { inUserCode, supervision } from "../../../../usercode/guard.ts";
import { hooks, type Readers, valueFrom } from "../../../../usercode/hooks.ts";
import { isInstrumented } from "../../../../usercode/marks.ts";
import { type Inspector, sourceOf } from "../../../../usercode/parts.ts";

/** More than any list of parameters, or any pattern among them, takes. */
const STAND_INS = 64;
/** Past so many keys only the writes are counted, or a large cache would never be freed. */
const MAX_WEAK_KEYS = 5000;

const { bind } = Function.prototype;
const bound = new WeakMap<object, unknown[]>();
const weakEntries = new WeakMap<object, { entries: Map<unknown, unknown>; beyond: number }>();
const remember = WeakMap.prototype.set;

export const inspector: Inspector = {
  isUsers: () => false,

  variablesOf(target, names) {
    const readers = isInstrumented(sourceOf(target))
      ? (hooks.classes.get(target)?.variables ?? ask(target))
      : [];
    return readers.filter(([name]) => names.includes(name)).map(([name, read]) => [name, valueFrom(read)]);
  },

  hiddenValuesOf(target) {
    const { entries = [], beyond = 0 } = weakEntries.get(target) ?? {};
    return [
      ...(bound.get(target) ?? []),
      ...[...entries].flat(),
      ...(beyond > 0 ? [target, String(beyond)] : []),
    ];
  },

  /** Only drafts and revoked proxies can be told. Any other is looked into, like the object that it stands for. */
  isProxy(target) {
    try {
      return isDraft(target);
    } catch {
      return true;
    }
  },
};

/** It can be taken apart by any pattern, and is never undefined, so no default value is worked out. */
const anything: object = new Proxy(
  {},
  { get: (_, key) => (key === Symbol.iterator ? () => standIns.values() : anything) },
);
const standIns: object[] = Array(STAND_INS).fill(anything);

function ask(target: object): Readers {
  hooks.shown = undefined;
  hooks.isProbing = true;
  try {
    // A generator does not start until it is asked for a value.
    Reflect.apply(target as () => Generator | undefined, undefined, standIns)?.next?.();
  } catch {
    // Nothing was shown, which is refused below.
  } finally {
    hooks.isProbing = false;
  }
  if (hooks.shown) return hooks.shown;
  throw new UserError(
    "the playground cannot tell whether this function is pure. Give it plainer parameters",
    {
      userFunction: target,
      stack: "",
    },
  );
}

function noteWrite(collection: object, key: unknown, value: unknown, isDeleted: boolean): void {
  if (!inUserCode() && supervision.loading === 0) return;
  const known = weakEntries.get(collection) ?? { entries: new Map(), beyond: 0 };
  remember.call(weakEntries, collection, known);
  if (known.entries.size >= MAX_WEAK_KEYS) known.beyond++;
  else if (isDeleted) known.entries.delete(key);
  else known.entries.set(key, value);
}

// What is bound, or put in a weak collection, cannot be read back, so it is noted on the way in.
Function.prototype.bind = new Proxy(bind, {
  apply(_, target, [self, ...args]) {
    const made = bind.call(target, self, ...args);
    remember.call(bound, made, [target, self, ...args]);
    return made;
  },
});

for (const [owner, method] of [
  [WeakMap, "set"],
  [WeakMap, "delete"],
  [WeakSet, "add"],
  [WeakSet, "delete"],
] as const) {
  const original = Reflect.get(owner.prototype, method);
  Reflect.set(owner.prototype, method, function (this: object, key: unknown, value: unknown) {
    const result = original.call(this, key, value);
    noteWrite(this, key, value, method === "delete");
    return result;
  });
}
