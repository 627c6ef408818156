// A slip such as `name` or `self.count` is an exception under the command, and must not quietly work here.
import { supplyBuiltIns } from "../../../../usercode/built-ins.ts";

/** The globals with a small initial that Node has too, and the one by which this worker listens. */
const KEPT = new Set(
  `globalThis undefined eval isFinite isNaN parseFloat parseInt escape unescape decodeURI decodeURIComponent encodeURI
  encodeURIComponent console crypto performance fetch atob btoa structuredClone queueMicrotask setTimeout clearTimeout
  setInterval clearInterval constructor addEventListener`.split(/\s+/),
);

for (let owner = globalThis; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
  for (const name of Object.getOwnPropertyNames(owner))
    if (/^[a-z]/.test(name) && !KEPT.has(name)) Reflect.deleteProperty(owner, name);
}
Reflect.set(globalThis, "global", globalThis);
supplyBuiltIns();
