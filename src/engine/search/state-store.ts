import { withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import type { Layout } from "./layout.ts";

const PAGE_BITS = 16;
const PAGE_MASK = (1 << PAGE_BITS) - 1;
/** It divides a page. */
const REBUILD_BATCH = 256;
const FIRST_TABLE = 64;
/** Each rebuild costs a cache miss for every state. Up to this length, of 64 MB, the table grows fourfold. */
const LARGE_TABLE = 1 << 24;
const MAX_TABLE = 1 << 30;
const MAX_LOAD = 0.8;

/**
 * The exact set of packed states, numbered in order of arrival, so that it is also the search's queue. States
 * sit in pages and are never copied as it grows. The hash table holds each state's number, with the bits that
 * this leaves free taken from its hash, so that a probe seldom has to look at the wrong state.
 */
export class StateStore {
  size = 0;
  /** Kept only so that the loads of `prefetch` are not optimized away. */
  prefetched = 0;
  private width = 0;
  private pages: Int32Array[] = [new Int32Array(256)];
  private table: Int32Array = new Int32Array(FIRST_TABLE * 4);
  private mask = FIRST_TABLE - 1;
  private hashes: Int32Array = new Int32Array(0);

  constructor(private readonly host: Host) {}

  /** Keeps the first page and a small table, since most instances of a sweep are tiny. */
  clear(width: number): void {
    this.size = 0;
    this.width = width;
    if (this.pages.length > 1) {
      this.pages.length = 1;
      this.table = new Int32Array(FIRST_TABLE * 4);
    }
    this.mask = FIRST_TABLE - 1;
    this.table.fill(0, 0, FIRST_TABLE);
  }

  page(index: number): Int32Array {
    return this.pages[index >>> PAGE_BITS];
  }

  offset(index: number): number {
    return (index & PAGE_MASK) * this.width;
  }

  /** Adds those of `count` packed states that are new, and writes the number of each into `numbers`. */
  addAll(states: Int32Array, count: number, numbers: Int32Array): void {
    while (this.size + count > this.mask * MAX_LOAD) this.growTable();
    this.hashes = withRoom(this.hashes, count);
    const { table, mask, width, hashes } = this;
    for (let i = 0; i < count; i++) hashes[i] = hashOf(states, i * width, width);
    this.prefetch(count);
    for (let i = 0; i < count; i++) {
      const tag = hashes[i] & ~mask;
      let place = hashes[i] & mask;
      let entry = table[place];
      while (entry !== 0 && ((entry & ~mask) !== tag || !this.holds((entry & mask) - 1, states, i * width))) {
        place = (place + 1) & mask;
        entry = table[place];
      }
      if (entry === 0) {
        this.append(states, i * width);
        entry = tag | this.size;
        table[place] = entry;
      }
      numbers[i] = (entry & mask) - 1;
    }
  }

  /** The bits that are set in some state. */
  union(): Int32Array {
    const union = new Int32Array(this.width);
    for (let index = 0; index < this.size; index++) {
      const [page, offset] = [this.page(index), this.offset(index)];
      for (let word = 0; word < union.length; word++) union[word] |= page[offset + word];
    }
    return union;
  }

  /** Rewrites every state in another layout. */
  repack(from: Layout, to: Layout): void {
    this.host.checkMemory(this.size * to.width * 4);
    this.pages = this.pages.map((old, number) => {
      const count = Math.min(this.size - (number << PAGE_BITS), PAGE_MASK + 1);
      return from.convert(old, count, to, number === 0 ? count : PAGE_MASK + 1);
    });
    this.width = to.width;
    this.rebuildTable();
  }

  /** Whether state number `index` is the one at `at`. */
  holds(index: number, states: Int32Array, at: number): boolean {
    const { width } = this;
    const page = this.pages[index >>> PAGE_BITS];
    const offset = (index & PAGE_MASK) * width;
    for (let word = 0; word < width; word++) if (page[offset + word] !== states[at + word]) return false;
    return true;
  }

  /** Loads that do not wait for each other let the cache misses overlap. */
  private prefetch(count: number): void {
    const { table, mask, hashes } = this;
    let sum = 0;
    for (let i = 0; i < count; i++) sum ^= table[hashes[i] & mask];
    this.prefetched = sum & 1;
  }

  private append(states: Int32Array, at: number): void {
    const { width, size } = this;
    const offset = (size & PAGE_MASK) * width;
    if (size >>> PAGE_BITS === this.pages.length || offset + width > this.page(size).length) this.makeRoom();
    const page = this.pages[size >>> PAGE_BITS];
    for (let word = 0; word < width; word++) page[offset + word] = states[at + word];
    this.size++;
  }

  private makeRoom(): void {
    const words = Math.min(this.size + 1, PAGE_MASK + 1) * this.width;
    if (words > 10_000) this.host.checkMemory(words * 8);
    if (this.size <= PAGE_MASK) this.pages[0] = withRoom(this.pages[0], words);
    else {
      this.pages.push(new Int32Array(words));
      this.host.onStates?.(this.size);
    }
  }

  private growTable(): void {
    const length = (this.mask + 1) * (this.mask < LARGE_TABLE - 1 ? 4 : 2);
    if (length > MAX_TABLE) throw new LimitReached(`the store is full, at ${grouped(this.size)} states`);
    if (length > 10_000) this.host.checkMemory(length * 4);
    // Memory that is never touched costs nothing, and growing within it leaves no old table behind.
    if (length > this.table.length)
      this.table = new Int32Array(length < LARGE_TABLE ? Math.min(length * 64, LARGE_TABLE) : length);
    this.mask = length - 1;
    this.rebuildTable();
  }

  private rebuildTable(): void {
    const { table, mask, width, size } = this;
    table.fill(0, 0, mask + 1);
    this.hashes = withRoom(this.hashes, REBUILD_BATCH);
    const { hashes } = this;
    for (let first = 0; first < size; first += REBUILD_BATCH) {
      const count = Math.min(REBUILD_BATCH, size - first);
      const [page, offset] = [this.page(first), this.offset(first)];
      for (let i = 0; i < count; i++) hashes[i] = hashOf(page, offset + i * width, width);
      this.prefetch(count);
      for (let i = 0; i < count; i++) {
        let place = hashes[i] & mask;
        while (table[place] !== 0) place = (place + 1) & mask;
        table[place] = (hashes[i] & ~mask) | (first + i + 1);
      }
    }
  }
}

function hashOf(words: Int32Array, at: number, width: number): number {
  let hash = 0;
  for (let word = 0; word < width; word++) {
    hash = Math.imul(hash ^ words[at + word], 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  hash = Math.imul(hash, 0x85ebca6b);
  return hash ^ (hash >>> 13);
}
