// Users' files run without a type check, so `output.stauts !== "leader"` is true of every node. Some calls of a
// predicate are made a second time, on copies that note which fields it reads and whether they are there.
import { LimitReached } from "../../model/base/errors.ts";
import type { Predicate } from "../../model/check.ts";
import { guarded } from "../../usercode/guard.ts";

/** Only these first calls are watched. Once V8 has seen a proxy in a function that is warm, it stays a tenth slower. */
const FIRST_CALLS = 4;
/** An optional field may appear late. While one is missing, `MAX_IN_A_ROW` calls are watched, then one in `THEN_ONE_IN`. */
const MAX_IN_A_ROW = 1000;
const THEN_ONE_IN = 64;
/** Indices and made-up keys are often absent by design. `JSON.stringify` asks for `toJSON`. */
const FIELD_NAME = /^(?!toJSON$)[a-zA-Z_]{2,}$/;

/** The fields that one predicate has read. */
export class FieldReads {
  readonly found = new Set<string>();
  /** The fields that it has read, but that have never been there. */
  readonly missing = new Set<string>();
  /** The caller counts this down, while it is positive, and calls `watch` at 0. */
  untilNext = 1;
  private calls = 1;
  /** Those of the call in hand, which may read one long list again for each node. */
  private readonly proxies = new Map<object, object>();

  constructor(private readonly predicate: Predicate) {}

  watch(first: unknown, second: unknown, third: unknown): void {
    try {
      guarded(this.predicate, this.watched(first), this.watched(second), this.watched(third));
    } catch (error) {
      // The real call has already given the answer, so an error in this one does not matter.
      if (error instanceof LimitReached) throw error;
    } finally {
      this.proxies.clear();
      const { calls } = this;
      const whileMissing = calls < MAX_IN_A_ROW ? 1 : THEN_ONE_IN;
      this.untilNext = this.missing.size > 0 ? whileMissing : calls < FIRST_CALLS ? 1 : 0;
      this.calls += this.untilNext;
    }
  }

  private watched(value: unknown): unknown {
    if (typeof value !== "object" || value === null) return value;
    if (!this.proxies.has(value)) this.proxies.set(value, this.proxyFor(value));
    return this.proxies.get(value);
  }

  private proxyFor(value: object): object {
    const isCollection = value instanceof Set || value instanceof Map;
    // A proxy must show a frozen object's fields as they are, so it stands on a copy.
    return new Proxy(isCollection ? value : thawed(value), {
      get: (target, key) => {
        // Built-in members are not noted, or an array's `length` would excuse reading that of a set.
        const isBuiltIn = (isCollection || Array.isArray(target)) && key in target;
        if (typeof key === "string" && FIELD_NAME.test(key) && !isBuiltIn) this.note(key, key in target);
        const field = Reflect.get(target, key);
        return isCollection && typeof field === "function" ? field.bind(target) : this.watched(field);
      },
    });
  }

  private note(name: string, isThere: boolean): void {
    if (isThere) {
      this.found.add(name);
      this.missing.delete(name);
    } else if (!this.found.has(name)) this.missing.add(name);
  }
}

function thawed(value: object): object {
  if (Array.isArray(value)) return Object.assign([], value);
  const fields = Object.getOwnPropertyDescriptors(value);
  for (const field of Object.values(fields)) field.configurable = true;
  return Object.create(Object.getPrototypeOf(value), fields);
}
