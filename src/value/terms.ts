// Hash-consing: a value is a number, and an array or record is a short list of the numbers of its parts.

import { withRoom } from "../base/arrays.ts";
import { LimitReached, UserError } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { decodeFrozen } from "./decode.ts";
import { encode } from "./encode.ts";

/** Past this, a part is kept as text. The encoder then also finds a cycle. */
const MAX_DEPTH = 64;
const MAX_PARTS = 1_000_000;
const MAX_LEAVES = 16_000_000;
/** In place of a record's shape. */
const ARRAY = 0;
/** For a part that has no counterpart to be compared with. */
export const NO_TERM = -1;

/**
 * Interns values exactly, so that equal ones get the same number. An odd number is a leaf: a primitive, or the text
 * of something rarer, such as a Set. An even one is a node: twice its place in `words`, which hold its length, its
 * shape and its parts.
 */
export class Terms {
  private words: Int32Array = new Int32Array(1024);
  private end = 0;
  private nodes = 0;
  /** Pairs of a node's hash and its place plus one. */
  private table: Int32Array = new Int32Array(512);
  private readonly leaves: unknown[] = [];
  private readonly primitives = new Map<unknown, number>();
  private readonly texts = new Map<string, number>();
  private leafBytes = 0;
  /** The keys of each kind of record. */
  private readonly shapes: (readonly string[])[] = [[]];
  private readonly shapeIds = new Map<string, number>();
  /** The parts of the nodes that are being made. */
  private stack: Int32Array = new Int32Array(256);
  /** The frozen leaves in the copy that was made last. */
  private readonly handedOut = new Map<unknown, number>();

  constructor(
    private readonly keepsOrder: boolean,
    /** Told the bytes that are about to be allocated. */
    private readonly reserve: (bytes: number) => void,
  ) {}

  /** Every term is below it. */
  get bound(): number {
    return 2 * Math.max(this.end, this.leaves.length);
  }

  get bytes(): number {
    return this.words.byteLength + this.table.byteLength + this.leafBytes;
  }

  /** `like` is a term that probably shares most of its parts, which then need no lookup. */
  intern(value: unknown, like = NO_TERM): number {
    try {
      return this.termOf(value, like, 0, 0);
    } catch (error) {
      // This names the whole path to what is not data.
      if (error instanceof UserError) encode(value, "state");
      throw error;
    }
  }

  /** A new copy. No object occurs twice in it, so that `===` tells its parts apart as it would in the original. */
  value(term: number, frozen = false): unknown {
    if (this.handedOut.size > 0) this.handedOut.clear();
    return this.copy(term, frozen);
  }

  text(term: number): string {
    return encode(this.copy(term, false), "state", this.keepsOrder);
  }

  private termOf(value: unknown, like: number, top: number, depth: number): number {
    if (typeof value !== "object" || value === null) return this.primitive(value);
    const at = (like & 1) === 0 ? like >> 1 : NO_TERM;
    if (depth < MAX_DEPTH) {
      const prototype = Object.getPrototypeOf(value);
      if (prototype === Array.prototype) return this.array(value as unknown[], at, top, depth);
      if (prototype === Object.prototype || prototype === null)
        return this.record(value as Record<string, unknown>, at, top, depth);
    }
    return this.opaque(value);
  }

  private array(value: unknown[], at: number, top: number, depth: number): number {
    const { length } = value;
    if (length > MAX_PARTS) return this.opaque(value);
    const known = at >= 0 && this.words[at + 1] === ARRAY ? this.words[at] : NO_TERM;
    let isSame = known === length;
    this.makeRoom(top + length);
    for (let i = 0; i < length; i++) {
      const part = value[i];
      if (part === undefined && !(i in value)) return this.opaque(value);
      const like = i < known ? this.words[at + 2 + i] : NO_TERM;
      const term = this.isLeaf(part, like) ? like : this.termOf(part, like, top + length, depth + 1);
      isSame &&= term === like;
      this.stack[top + i] = term;
    }
    return isSame ? 2 * at : this.node(ARRAY, top, length, value);
  }

  private record(value: Record<string, unknown>, at: number, top: number, depth: number): number {
    const shape = at >= 0 ? this.words[at + 1] : ARRAY;
    const keys = this.shapes[shape];
    if (shape === ARRAY) return this.recordOfNewShape(value, top, depth);
    const { length } = keys;
    let isSame = true;
    let i = 0;
    this.makeRoom(top + length);
    for (const key in value) {
      if (i === length || key !== keys[i]) return this.recordOfNewShape(value, top, depth, at);
      const [part, like] = [value[key], this.words[at + 2 + i]];
      const term = this.isLeaf(part, like) ? like : this.termOf(part, like, top + length, depth + 1);
      isSame &&= term === like;
      this.stack[top + i++] = term;
    }
    if (i < length) return this.recordOfNewShape(value, top, depth, at);
    return isSame ? 2 * at : this.node(shape, top, length, value);
  }

  /** Its keys are other than those of the node at `at`, or in another order. */
  private recordOfNewShape(value: Record<string, unknown>, top: number, depth: number, at = NO_TERM): number {
    if (Object.hasOwn(value, "__proto__")) return this.opaque(value);
    const shape = this.shapeOf(Object.keys(value));
    const keys = this.shapes[shape];
    const isLike = at >= 0 && this.words[at + 1] === shape;
    this.makeRoom(top + keys.length);
    for (let i = 0; i < keys.length; i++) {
      const term = this.termOf(
        value[keys[i]],
        isLike ? this.words[at + 2 + i] : NO_TERM,
        top + keys.length,
        depth + 1,
      );
      this.stack[top + i] = term;
    }
    return this.node(shape, top, keys.length, value);
  }

  private shapeOf(keys: string[]): number {
    const name = JSON.stringify(keys);
    let shape = this.shapeIds.get(name);
    if (shape !== undefined) return shape;
    // In the order in which a copy lists them, which puts numbers first.
    const canonical = this.keepsOrder
      ? keys
      : Object.keys(Object.fromEntries(keys.toSorted().map((key) => [key, 0])));
    shape = JSON.stringify(canonical) === name ? this.shapes.push(keys) - 1 : this.shapeOf(canonical);
    this.shapeIds.set(name, shape);
    this.charge(100 + 3 * name.length);
    return shape;
  }

  private isLeaf(value: unknown, term: number): boolean {
    return term > 0 && (term & 1) === 1 && Object.is(this.leaves[term >> 1], value);
  }

  private primitive(value: unknown): number {
    // A Map takes -0 for 0.
    if (Object.is(value, -0) || typeof value === "function" || typeof value === "symbol")
      return this.opaque(value);
    let term = this.primitives.get(value);
    if (term === undefined) {
      term = this.addLeaf(value, typeof value === "string" ? encode(value, "state").length : 0);
      this.primitives.set(value, term);
    }
    return term;
  }

  private opaque(value: unknown): number {
    const known = this.handedOut.get(value);
    if (known !== undefined) return known;
    const text = encode(value, "state", this.keepsOrder);
    const term = this.texts.get(text) ?? this.addLeaf(new Opaque(text), text.length);
    this.texts.set(text, term);
    return term;
  }

  private addLeaf(leaf: unknown, characters: number): number {
    if (this.leaves.length === MAX_LEAVES)
      throw new LimitReached(`more than ${grouped(MAX_LEAVES)} distinct values`);
    this.charge(80 + 2 * characters);
    return 2 * (this.leaves.push(leaf) - 1) + 1;
  }

  private charge(bytes: number): void {
    if (Math.floor((this.leafBytes + bytes) / 2 ** 20) > Math.floor(this.leafBytes / 2 ** 20))
      this.reserve(0);
    this.leafBytes += bytes;
  }

  private makeRoom(length: number): void {
    if (length > this.stack.length) this.stack = withRoom(this.stack, length);
  }

  /** The node whose parts are on the stack from `top`. */
  private node(shape: number, top: number, length: number, original: object): number {
    const { stack, table, words } = this;
    let hash = shape + 1;
    for (let i = 0; i < length; i++) {
      hash = Math.imul(hash ^ stack[top + i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const mask = table.length - 2;
    let slot = (hash << 1) & mask;
    for (; table[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const at = table[slot + 1] - 1;
      if (table[slot] !== hash || words[at] !== length || words[at + 1] !== shape) continue;
      let i = 0;
      while (i < length && words[at + 2 + i] === stack[top + i]) i++;
      if (i === length) return 2 * at;
    }
    if (shape === ARRAY && Object.keys(original).length > length) encode(original, "state");
    const at = this.append(shape, top, length);
    table[slot] = hash;
    table[slot + 1] = at + 1;
    if (++this.nodes * 2.5 > table.length) this.growTable();
    return 2 * at;
  }

  private append(shape: number, top: number, length: number): number {
    const at = this.end;
    if (at + length + 2 > 2 ** 29) throw new LimitReached("the store of a machine's states is full");
    if (at + length + 2 > this.words.length) {
      if (at > 10_000) this.reserve(8 * (at + length));
      this.words = withRoom(this.words, at + length + 2);
    }
    const { words, stack } = this;
    words[at] = length;
    words[at + 1] = shape;
    for (let i = 0; i < length; i++) words[at + 2 + i] = stack[top + i];
    this.end = at + length + 2;
    return at;
  }

  private growTable(): void {
    const old = this.table;
    if (old.length > 10_000) this.reserve(8 * old.length);
    const table = new Int32Array(2 * old.length);
    const mask = table.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (table[slot + 1] !== 0) slot = (slot + 2) & mask;
      table[slot] = old[from];
      table[slot + 1] = old[from + 1];
    }
    this.table = table;
  }

  private copy(term: number, frozen: boolean): unknown {
    if ((term & 1) === 1) {
      const leaf = this.leaves[term >> 1];
      if (!(leaf instanceof Opaque)) return leaf;
      const value = decodeFrozen(leaf.text);
      if (typeof value === "object") this.handedOut.set(value, term);
      return value;
    }
    const { words } = this;
    const at = term >> 1;
    const length = words[at];
    if (words[at + 1] === ARRAY) {
      const array: unknown[] = [];
      for (let i = 0; i < length; i++) array.push(this.copy(words[at + 2 + i], frozen));
      return frozen ? Object.freeze(array) : array;
    }
    const keys = this.shapes[words[at + 1]];
    const record: Record<string, unknown> = {};
    for (let i = 0; i < length; i++) record[keys[i]] = this.copy(words[at + 2 + i], frozen);
    return frozen ? Object.freeze(record) : record;
  }
}

class Opaque {
  constructor(readonly text: string) {}
}
