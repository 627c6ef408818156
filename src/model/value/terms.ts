// Hash-consing: a value is a number, its term, and an array or record is a short list of the terms of its parts.
import { withRoom } from "../base/arrays.ts";
import { UserError } from "../base/errors.ts";
import { encode } from "./encode.ts";
import { Leaves, NO_TERM } from "./leaves.ts";
import { NodeTable } from "./node-table.ts";
import { isRecord } from "./show.ts";

/** A part that is deeper or longer than these is kept as text. The encoder then also finds a cycle. */
const MAX_DEPTH = 64;
const MAX_PARTS = 1_000_000;
/** This stands for a term that has been queued and is yet to be looked up. */
const QUEUED = -2;
/** The size of the cache of inner arrays. It must be a power of two. */
const CACHED_ARRAYS = 4096;
const MAX_CACHED_LENGTH = 256;
const NONE: readonly unknown[] = [];

export const NO_COPY = undefined;

/**
 * Interns values exactly, so that equal ones get the same term. An odd term is a leaf, and an even one is twice a
 * node's place in its table. A record's shape is the number of its list of keys, and an array's is its length, negated.
 */
export class Terms {
  /** Every whole value's term is below it. */
  bound = 0;
  /** Whole values are many and their parts are few, so in a table of their own the parts stay in the cache. */
  private readonly wholes: NodeTable;
  private readonly parts: NodeTable;
  private readonly leaves: Leaves;
  private readonly shapes: (readonly string[])[] = [[]];
  private readonly shapeIds = new Map<string, number>();
  /** The parts of the nodes that are being made. */
  private stack: Int32Array = new Int32Array(256);
  /** The items of some inner arrays. To copy or compare those is quicker than to decode their terms. */
  private readonly cached = new Array<readonly unknown[]>(CACHED_ARRAYS).fill(NONE);
  private readonly cachedPlaces = new Int32Array(CACHED_ARRAYS).fill(NO_TERM);

  private lastCopy: object | undefined;
  private lastParts: readonly unknown[] = [];

  /** `reserve` is told the bytes that are about to be allocated. */
  constructor(
    private readonly keepsOrder: boolean,
    reserve: (bytes: number) => void,
  ) {
    [this.wholes, this.parts] = [new NodeTable(reserve), new NodeTable(reserve)];
    this.leaves = new Leaves(keepsOrder, reserve);
  }

  get bytes(): number {
    return this.wholes.bytes + this.parts.bytes + this.leaves.bytes + 200 * this.shapeIds.size;
  }

  /** `like` is a term that probably shares most of its parts, which then need no lookup. */
  intern(value: unknown, like = NO_TERM): number {
    this.forgetQueued();
    return this.resolved([this.enqueue(value, like, NO_COPY)])[0];
  }

  /**
   * Starts to intern a value: `resolved` finishes several at once, which is quicker. `copy` is `NO_COPY`, or an
   * unchanged copy of `like`. A part that is the very object in its place there needs no look inside.
   */
  enqueue(value: unknown, like: number, copy: unknown): number {
    try {
      return this.termOf(value, like, copy, 0, 0);
    } catch (error) {
      // This names the whole path to what is not data.
      if (error instanceof UserError) encode(value, "state");
      throw error;
    }
  }

  forgetQueued(): void {
    this.wholes.queueEnd = 0;
  }

  /** Turns all that `enqueue` has given since `forgetQueued` into terms, in place. */
  resolved(terms: number[]): number[] {
    const places = this.wholes.internQueued();
    for (let i = 0, queued = 0; i < terms.length; i++) {
      if (terms[i] === QUEUED) terms[i] = 2 * places[queued++];
      if (terms[i] >= this.bound) this.bound = terms[i] + 1;
    }
    return terms;
  }

  /** A new copy. No object occurs twice in it, so that `===` tells its parts apart as it would in the original. */
  value(term: number, frozen = false): unknown {
    this.leaves.forgetHandedOut();
    return this.copy(term, this.wholes.words, frozen);
  }

  text(term: number): string {
    return encode(this.value(term), "state", this.keepsOrder);
  }

  private termOf(value: unknown, like: number, copy: unknown, top: number, depth: number): number {
    if (typeof value === "object" && value !== null && depth < MAX_DEPTH) {
      if (value === copy) return like;
      const at = (like & 1) === 0 ? like >> 1 : NO_TERM;
      // Asking for the prototype takes as long as all the rest, so that comes last.
      if (value.constructor === Array && Array.isArray(value)) return this.array(value, at, copy, top, depth);
      if (value.constructor === Object || isRecord(value))
        return this.record(value as Record<string, unknown>, at, copy, top, depth);
    }
    return this.leaves.intern(value);
  }

  private array(value: unknown[], at: number, copy: unknown, top: number, depth: number): number {
    if (value.length > MAX_PARTS) return this.leaves.intern(value);
    const table = depth === 0 ? this.wholes : this.parts;
    const known = at >= 0 && table.words[at] <= 0 ? 0 - table.words[at] : NO_TERM;
    const items =
      known <= 0 ? NONE : ((copy as unknown[] | undefined) ?? (depth > 0 ? this.itemsAt(at) : NONE));
    const { end } = table;
    const term =
      (depth > 0 && known === value.length && known === items.length
        ? this.withOneEdit(value, at, items, top, depth)
        : undefined) ?? this.itemByItem(value, at, known, items, top, depth);
    // This refuses a stray field, such as -1.
    if (term >= 2 * end && (term & 1) === 0 && Object.keys(value).length > value.length)
      encode(value, "state");
    return term;
  }

  /** The term of an inner array that differs in at most one item from the one at `at`, whose `items` are given. */
  private withOneEdit(
    value: unknown[],
    at: number,
    items: readonly unknown[],
    top: number,
    depth: number,
  ): number | undefined {
    const first = firstDifference(value, items, 0);
    if (first === value.length) return 2 * at;
    if (value[first] === undefined || firstDifference(value, items, first + 1) < value.length)
      return undefined;
    const like = this.parts.words[at + 1 + first];
    const term = this.termOf(value[first], like, items[first], top, depth + 1);
    return 2 * (term === like ? at : this.parts.edited(at, value.length, first, term));
  }

  /** The term of any array. The similar one at `at` has `known` items, of which `items` are the first. */
  private itemByItem(
    value: unknown[],
    at: number,
    known: number,
    items: readonly unknown[],
    top: number,
    depth: number,
  ): number {
    const { length } = value;
    const table = depth === 0 ? this.wholes : this.parts;
    const { words } = table;
    let isSame = known === length;
    let stack = this.stackOf(top + length);
    for (let i = 0; i < length; i++) {
      const part = value[i];
      const like = i < known ? words[at + 1 + i] : NO_TERM;
      const old = i < known && i < items.length ? items[i] : NO_COPY;
      let term = isSameItem(part, old) ? like : this.leaves.quickly(part, like);
      if (term === NO_TERM) {
        if (part === undefined && !(i in value)) return this.leaves.intern(value);
        term = this.termOf(part, like, old, top + length, depth + 1);
        stack = this.stack;
      }
      if (term !== like) isSame = false;
      stack[top + i] = term;
    }
    return 2 * (isSame ? at : table.intern(0 - length, stack, top, length));
  }

  private record(
    value: Record<string, unknown>,
    at: number,
    copy: unknown,
    top: number,
    depth: number,
  ): number {
    const table = depth === 0 ? this.wholes : this.parts;
    const { words } = table;
    const shape = at >= 0 ? words[at] : 0;
    if (shape <= 0) return this.recordOfOtherShape(value, NO_TERM, top, depth);
    const keys = this.shapes[shape];
    const { length } = keys;
    let isSame = true;
    let i = 0;
    let stack = this.stackOf(top + length);
    const olds = copy === NO_COPY ? NONE : this.partsOf(copy as Record<string, unknown>, keys, depth);
    for (const key in value) {
      if (i === length || key !== keys[i]) return this.recordOfOtherShape(value, at, top, depth);
      const part = value[key];
      const old = i < olds.length ? olds[i] : NO_COPY;
      const like = words[at + 1 + i];
      let term = isSameItem(part, old) ? like : this.leaves.quickly(part, like);
      if (term === NO_TERM) {
        term = this.termOf(part, like, old, top + length, depth + 1);
        stack = this.stack;
      }
      if (term !== like) isSame = false;
      stack[top + i++] = term;
    }
    if (i < length) return this.recordOfOtherShape(value, at, top, depth);
    if (isSame) return 2 * at;
    if (depth > 0) return 2 * table.intern(shape, this.stack, top, length);
    table.enqueue(shape, this.stack, top, length);
    return QUEUED;
  }

  /** The parts of a copy. Those of a whole state are remembered, since it has many successors. */
  private partsOf(copy: Record<string, unknown>, keys: readonly string[], depth: number): readonly unknown[] {
    if (depth === 0 && copy === this.lastCopy) return this.lastParts;
    const parts = keys.map((key) => copy[key]);
    if (depth === 0) [this.lastCopy, this.lastParts] = [copy, parts];
    return parts;
  }

  /** The term of a record whose keys differ from those of the node at `at`, or are in another order. */
  private recordOfOtherShape(value: Record<string, unknown>, at: number, top: number, depth: number): number {
    if (Object.hasOwn(value, "__proto__")) return this.leaves.intern(value);
    const table = depth === 0 ? this.wholes : this.parts;
    const shape = this.shapeOf(Object.keys(value));
    const keys = this.shapes[shape];
    const isLike = at >= 0 && table.words[at] === shape;
    this.stackOf(top + keys.length);
    for (let i = 0; i < keys.length; i++) {
      const term = this.termOf(
        value[keys[i]],
        isLike ? table.words[at + 1 + i] : NO_TERM,
        NO_COPY,
        top + keys.length,
        depth + 1,
      );
      this.stack[top + i] = term;
    }
    return 2 * table.intern(shape, this.stack, top, keys.length);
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
    return shape;
  }

  /** The primitives with which the inner array at that place starts. */
  private itemsAt(at: number): readonly unknown[] {
    const slot = at & (CACHED_ARRAYS - 1);
    if (this.cachedPlaces[slot] === at) return this.cached[slot];
    const { words } = this.parts;
    const items: unknown[] = [];
    const last = at + Math.min(-words[at], MAX_CACHED_LENGTH);
    for (let next = at + 1; next <= last && this.leaves.isPrimitive(words[next]); next++)
      items.push(this.leaves.value(words[next]));
    this.cachedPlaces[slot] = at;
    this.cached[slot] = items;
    return items;
  }

  private stackOf(length: number): Int32Array {
    if (length > this.stack.length) this.stack = withRoom(this.stack, length);
    return this.stack;
  }

  private copy(term: number, words: Int32Array, frozen: boolean): unknown {
    if ((term & 1) === 1) return this.leaves.value(term);
    const at = term >> 1;
    const inner = this.parts.words;
    if (words[at] <= 0) {
      // An array that is made with a length counts as having holes, which slows the user's code.
      const array = (words === inner ? this.itemsAt(at) : NONE).slice();
      for (let next = at + 1 + array.length; next <= at - words[at]; next++)
        array.push(words[next] & 1 ? this.leaves.value(words[next]) : this.copy(words[next], inner, frozen));
      return frozen ? Object.freeze(array) : array;
    }
    const keys = this.shapes[words[at]];
    const record: Record<string, unknown> = {};
    for (let i = 0; i < keys.length; i++) record[keys[i]] = this.copy(words[at + 1 + i], inner, frozen);
    return frozen ? Object.freeze(record) : record;
  }
}

/** The first index from `from` on at which the two differ, or else `value.length`. */
function firstDifference(value: readonly unknown[], items: readonly unknown[], from: number): number {
  let i = from;
  while (i < value.length && isSameItem(value[i], items[i])) i++;
  return i;
}

/** Whether an item is unchanged. `undefined` may be a hole, so it never counts as unchanged. */
function isSameItem(own: unknown, old: unknown): boolean {
  return old !== undefined && Object.is(own, old);
}
