import { ABSENT, PairTable } from "./pair-table.ts";

const FIRSTS = 1024;
/** Not a power of two, whose multiples would collide in the processor's cache. */
const SECONDS = 33;

/** A `PairTable` that finds small pairs without hashing. A large search has few local states, queues and messages. */
export class SmallPairTable {
  /** Each value plus one. */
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
