// Stands in for what the checks of purity use of node:util.
import { isDraft } from "immer";

/** A subclass's prototype is an instance too, but the methods do not work on it. */
function branded(kind: abstract new () => object, method: (key: never) => unknown) {
  return (value: unknown) =>
    !isProxy(value) && value instanceof kind && works(() => method.call(value, 0 as never));
}

function works(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

/** Only drafts and revoked proxies can be told. Any other is looked into, like the object that it stands for. */
function isProxy(value: unknown): boolean {
  return !works(() => Array.isArray(value)) || isDraft(value);
}

export const types = {
  isMap: branded(Map, Map.prototype.has),
  isSet: branded(Set, Set.prototype.has),
  isWeakMap: branded(WeakMap, WeakMap.prototype.has),
  isWeakSet: branded(WeakSet, WeakSet.prototype.has),
  isDate: branded(Date, Date.prototype.getTime),
  isProxy,
  isTypedArray: (value: unknown) => ArrayBuffer.isView(value) && !(value instanceof DataView),
  isGeneratorObject: (value: unknown) => /Generator\]$/.test(Object.prototype.toString.call(value)),
  isModuleNamespaceObject: () => true,
};
