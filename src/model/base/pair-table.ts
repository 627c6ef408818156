export const ABSENT = -1;

/** A hash map from two non-negative integers to a third, which allocates nothing on a lookup. */
export class PairTable {
  size = 0;
  /** Entries of (first + 1, second, value); zero marks a free one. */
  private entries = new Int32Array(3 * 64);
  private shift = 32 - 6;

  get(first: number, second: number): number {
    const at = this.find(first, second);
    return this.entries[at] === 0 ? ABSENT : this.entries[at + 2];
  }

  /** The pair must be absent. */
  add(first: number, second: number, value: number): void {
    if (++this.size * 6 > this.entries.length) this.grow();
    this.put(first, second, value);
  }

  clear(): void {
    if (this.entries.length > 12 * Math.max(this.size, 64))
      [this.entries, this.shift] = [new Int32Array(3 * 256), 32 - 8];
    else this.entries.fill(0);
    this.size = 0;
  }

  private find(first: number, second: number): number {
    const entries = this.entries;
    let at = 3 * (Math.imul(Math.imul(first, 0x2c1b3c6d) ^ second, 0x9e3779b1) >>> this.shift);
    while (entries[at] !== 0 && (entries[at] !== first + 1 || entries[at + 1] !== second)) {
      at += 3;
      if (at === entries.length) at = 0;
    }
    return at;
  }

  private put(first: number, second: number, value: number): void {
    const at = this.find(first, second);
    this.entries[at] = first + 1;
    this.entries[at + 1] = second;
    this.entries[at + 2] = value;
  }

  private grow(): void {
    const old = this.entries;
    this.entries = new Int32Array(old.length * 2);
    this.shift--;
    for (let at = 0; at < old.length; at += 3) {
      if (old[at] !== 0) this.put(old[at] - 1, old[at + 1], old[at + 2]);
    }
  }
}

const FIRSTS = 1024;
/** This is not a power of two, whose multiples would collide in the processor's cache. */
const SECONDS = 33;

/** A `PairTable` that finds small pairs without hashing. A large search has few local states, queues and messages. */
export class SmallPairTable {
  /** It holds each value plus one, so that zero means absent. */
  private readonly small = new Int32Array(FIRSTS * SECONDS);
  private readonly others = new PairTable();

  get(first: number, second: number): number {
    return isSmall(first, second)
      ? this.small[first * SECONDS + second] + ABSENT
      : this.others.get(first, second);
  }

  /** The pair must be absent. */
  add(first: number, second: number, value: number): void {
    if (isSmall(first, second)) this.small[first * SECONDS + second] = value - ABSENT;
    else this.others.add(first, second, value);
  }
}

function isSmall(first: number, second: number): boolean {
  return first < FIRSTS && second < SECONDS;
}
