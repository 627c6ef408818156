import { withRoom } from "../base/arrays.ts";
import { LimitReached } from "../base/errors.ts";

/** The size of the cache of edits. It must be a power of two. */
const EDITS = 2 ** 16;

/** Interns short lists of integers, each with a shape. A list is named by its place in `words`. */
export class NodeTable {
  /** For each list, its shape and then its parts. */
  words: Int32Array = new Int32Array(256);
  end = 0;
  /** This is written only so that the loads that fetch ahead are not optimized away. */
  prefetched = 0;
  /** Lists that are set aside, each after its hash, its shape and its length. */
  private queue: Int32Array = new Int32Array(256);
  queueEnd = 0;
  private scratch: Int32Array = new Int32Array(16);
  /** The cache of edits, as triples: where a part was replaced, the new part, and the resulting list. */
  private edits: Int32Array | undefined;
  private size = 0;
  /** Pairs of a list's hash and its place plus one. */
  private table: Int32Array = new Int32Array(128);

  /** `reserve` is told the bytes that are about to be allocated. */
  constructor(private readonly reserve: (bytes: number) => void) {}

  get bytes(): number {
    return 4 * this.end + this.table.byteLength;
  }

  /** The shape must determine the length. A new list's place is the old `end`. */
  intern(shape: number, parts: Int32Array, from: number, length: number): number {
    return this.find(hashOf(shape, parts, from, length), shape, parts, from, length);
  }

  /** The list at `at`, with another part at one index. Such edits repeat, so the last ones are remembered. */
  edited(at: number, length: number, index: number, part: number): number {
    this.edits ??= new Int32Array(3 * EDITS);
    const { edits } = this;
    const where = at + 1 + index;
    // The edits of one list lie together.
    const slot = 3 * ((4 * where + (part >> 2)) & (EDITS - 1));
    if (edits[slot] !== where || edits[slot + 1] !== part) {
      this.scratch = withRoom(this.scratch, length);
      const { scratch, words } = this;
      for (let i = 0; i < length; i++) scratch[i] = words[at + 1 + i];
      scratch[index] = part;
      edits[slot + 2] = this.intern(words[at], scratch, 0, length);
      edits[slot] = where;
      edits[slot + 1] = part;
    }
    return edits[slot + 2];
  }

  /** Sets a list aside for `internQueued`. */
  enqueue(shape: number, parts: Int32Array, from: number, length: number): void {
    const at = this.queueEnd;
    this.queueEnd += length + 3;
    if (this.queueEnd > this.queue.length) this.queue = withRoom(this.queue, this.queueEnd);
    const { queue } = this;
    queue[at] = hashOf(shape, parts, from, length);
    queue[at + 1] = shape;
    queue[at + 2] = length;
    for (let i = 0; i < length; i++) queue[at + 3 + i] = parts[from + i];
  }

  /**
   * Interns the lists set aside, and returns their places. Their slots are loaded first, so that cache misses overlap.
   */
  internQueued(): number[] {
    const { queue, queueEnd, table, words } = this;
    const mask = table.length - 2;
    const places: number[] = [];
    this.queueEnd = 0;
    let sum = 0;
    for (let at = 0; at < queueEnd; at += 3 + queue[at + 2]) sum ^= table[((queue[at] << 1) & mask) + 1];
    for (let at = 0; at < queueEnd; at += 3 + queue[at + 2])
      sum ^= words[table[((queue[at] << 1) & mask) + 1]];
    this.prefetched = sum & 1;
    for (let at = 0; at < queueEnd; at += 3 + queue[at + 2])
      places.push(this.find(queue[at], queue[at + 1], queue, at + 3, queue[at + 2]));
    return places;
  }

  private find(hash: number, shape: number, parts: Int32Array, from: number, length: number): number {
    const { table, words } = this;
    const mask = table.length - 2;
    let slot = (hash << 1) & mask;
    for (; table[slot + 1] !== 0; slot = (slot + 2) & mask) {
      const at = table[slot + 1] - 1;
      if (table[slot] !== hash || words[at] !== shape) continue;
      let i = 0;
      while (i < length && words[at + 1 + i] === parts[from + i]) i++;
      if (i === length) return at;
    }
    const at = this.append(shape, parts, from, length);
    table[slot] = hash;
    table[slot + 1] = at + 1;
    if (++this.size * 2.3 > table.length) this.growTable();
    return at;
  }

  private append(shape: number, parts: Int32Array, from: number, length: number): number {
    const at = this.end;
    const end = at + length + 1;
    if (end > 2 ** 28) throw new LimitReached("the store of a machine's states is full");
    if (end >> 20 > at >> 20) this.reserve(end > this.words.length ? 4 * end : 0);
    // Memory that is never touched costs nothing, and growing within it leaves no old copy behind.
    if (end > this.words.length) this.words = withRoom(this.words, at < 2 ** 24 ? 16 * end : end);
    const { words } = this;
    words[at] = shape;
    for (let i = 0; i < length; i++) words[at + 1 + i] = parts[from + i];
    this.end = end;
    return at;
  }

  private growTable(): void {
    const old = this.table;
    const length = old.length * (old.length < 2 ** 21 ? 4 : 2);
    if (length > 10_000) this.reserve(4 * length);
    const table = new Int32Array(length);
    const mask = length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] << 1) & mask;
      while (table[slot + 1] !== 0) slot = (slot + 2) & mask;
      table[slot] = old[from];
      table[slot + 1] = old[from + 1];
    }
    this.table = table;
  }
}

function hashOf(shape: number, parts: Int32Array, from: number, length: number): number {
  let hash = shape + 1;
  for (let i = 0; i < length; i++) {
    hash = Math.imul(hash ^ parts[from + i], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}
