import { LimitReached, UserError } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { behindDraft } from "./draft.ts";

const MAX_DEPTH = 500;
const MAX_CHARACTERS = 4_000_000;
/** JavaScript takes an index from here on for the name of a field. */
const MAX_LENGTH = 2 ** 32 - 1;

/**
 * The canonical text of a value: JSON with sorted keys, and `{"#tag": …}` for what JSON lacks. With
 * `keepsOrder` the keys stay as they are, for code that can see their order. `name` starts the path in errors.
 * Each object in the value is added to `objects`, as often as it occurs.
 */
export function encode(value: unknown, name: string, keepsOrder = false, objects?: object[]): string {
  return new Encoder(name, keepsOrder, objects).text(value);
}

/** The built-in sort allocates a kilobyte, which takes longer than putting a record's few keys in order. */
function sort(keys: string[]): void {
  if (keys.length > 12) keys.sort();
  for (let next = 1; next < keys.length; next++) {
    for (let at = next; at > 0 && keys[at - 1] > keys[at]; at--)
      [keys[at - 1], keys[at]] = [keys[at], keys[at - 1]];
  }
}

/** The same few keys and words come in nearly every value. */
const quotations = new Map<string, string>();

function quoted(text: string): string {
  const known = quotations.get(text);
  if (known !== undefined) return known;
  if (quotations.size < 1000 && text.length < 100) quotations.set(text, JSON.stringify(text));
  return JSON.stringify(text);
}

class Encoder {
  private readonly ancestors: object[] = [];
  private readonly path: (string | number)[] = [];
  private characters = 0;

  constructor(
    private readonly name: string,
    private readonly keepsOrder: boolean,
    private readonly objects: object[] | undefined,
  ) {}

  text(value: unknown): string {
    if (typeof value !== "object" || value === null) return this.charged(this.primitive(value));
    if (this.ancestors.includes(value)) throw this.notData("a cycle");
    if (this.ancestors.length === MAX_DEPTH) {
      throw new LimitReached(`${this.name} is nested more than ${MAX_DEPTH} deep: does it grow for ever?`);
    }
    this.charged("[]");
    this.ancestors.push(value);
    const plain = behindDraft(value);
    this.objects?.push(plain);
    const text = this.container(plain);
    this.ancestors.pop();
    return text;
  }

  private charged(text: string): string {
    this.characters += text.length;
    if (this.characters <= MAX_CHARACTERS) return text;
    throw new LimitReached(
      `${this.name} takes more than ${grouped(MAX_CHARACTERS)} characters: does it grow for ever?`,
    );
  }

  private primitive(value: unknown): string {
    switch (typeof value) {
      case "number":
        if (Object.is(value, -0)) return '{"#number":"-0"}';
        return Number.isFinite(value) ? String(value) : `{"#number":"${value}"}`;
      case "string":
        return quoted(value);
      case "bigint":
        return `{"#bigint":"${value}"}`;
      case "undefined":
        return '{"#undefined":true}';
      case "function":
      case "symbol":
        throw this.notData(`a ${typeof value}`);
      default:
        return String(value);
    }
  }

  private container(value: object): string {
    const prototype = Object.getPrototypeOf(value);
    if (prototype === Object.prototype || prototype === null) return this.record(value);
    if (prototype === Array.prototype) return this.array(value as unknown[]);
    if (prototype === Set.prototype) {
      this.refuseFields(Object.keys(value), "a Set");
      return `{"#set":[${[...(value as Set<unknown>)].map((member, i) => this.child(member, `<member ${i}>`))}]}`;
    }
    if (prototype === Map.prototype) {
      this.refuseFields(Object.keys(value), "a Map");
      const entries = [...(value as Map<unknown, unknown>)].map(
        ([key, entry], i) => `[${this.child(key, `<key ${i}>`)},${this.child(entry, `<value ${i}>`)}]`,
      );
      return `{"#map":[${entries}]}`;
    }
    if (value instanceof Promise) throw this.notData("a promise (handlers cannot be async)");
    throw this.notData(`an instance of ${prototype.constructor?.name || "a class"}`);
  }

  private array(value: unknown[]): string {
    // Indices come first among the keys, so a stray one such as -1 is last.
    const keys = Object.keys(value);
    const last = keys.length === 0 ? "0" : keys[keys.length - 1];
    if (String(Number(last) >>> 0) !== last || Number(last) === MAX_LENGTH)
      this.refuseFields([last], "an array");
    if (keys.length < value.length) {
      const entries = keys.map(Number).map((i) => `[${this.charged(String(i))},${this.child(value[i], i)}]`);
      return `{"#sparse":[${value.length},[${entries}]]}`;
    }
    let text = "[";
    for (let i = 0; i < value.length; i++)
      text += i === 0 ? this.child(value[i], i) : `,${this.child(value[i], i)}`;
    return `${text}]`;
  }

  private record(value: object): string {
    if (Object.getOwnPropertySymbols(value).length > 0)
      throw this.notData("an object with a symbol as a key");
    const keys = Object.getOwnPropertyNames(value);
    if (!this.keepsOrder) sort(keys);
    let text = "";
    for (const key of keys) {
      const field = Object.getOwnPropertyDescriptor(value, key) as PropertyDescriptor;
      if (!("value" in field)) throw this.notData(`an object with a getter (${key})`);
      if (!field.enumerable) throw this.notData(`an object with a hidden field (${key})`);
      // Doubling a leading # keeps users' keys apart from the tags.
      const name = this.charged(quoted(key[0] === "#" ? `#${key}` : key));
      text += `${text === "" ? "" : ","}${name}:${this.child(field.value, key)}`;
    }
    return `{${text}}`;
  }

  private child(value: unknown, step: string | number): string {
    this.path.push(step);
    const text = this.text(value);
    this.path.pop();
    return text;
  }

  private refuseFields(keys: readonly string[], container: string): void {
    if (keys.length > 0) throw this.notData(`${container} with the stray field ${JSON.stringify(keys[0])}`);
  }

  private notData(what: string): UserError {
    const path = this.path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
    return new UserError(
      `${this.name}${path} is ${what}, which is not data. Use primitives, arrays, plain objects, Set and Map`,
    );
  }
}
