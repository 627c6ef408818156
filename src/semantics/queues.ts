import { withRoom } from "../base/arrays.ts";
import { LimitReached } from "../base/errors.ts";
import { ABSENT } from "../base/pair-table.ts";
import { SmallPairTable } from "../base/small-pair-table.ts";
import { grouped } from "../base/words.ts";
import type { Host } from "./host.ts";

export const EMPTY = 0;

const MAX_LENGTH = 200_000;

/** Interns channel contents as small integers, with memoized push and pop. */
export class Queues {
  size = 1;
  private readonly pushed = new SmallPairTable();
  // A queue is its prefix and its last message.
  private prefixes: Int32Array = new Int32Array(64);
  private lasts: Int32Array = new Int32Array(64);
  private heads: Int32Array = new Int32Array(64);
  private lengths: Int32Array = new Int32Array(64);
  /** `ABSENT` until it is asked for. */
  private tails: Int32Array = new Int32Array(64);

  constructor(private readonly host: Host) {}

  head(queue: number): number {
    return this.heads[queue];
  }

  push(queue: number, message: number): number {
    const known = this.pushed.get(queue, message);
    return known === ABSENT ? this.create(queue, message) : known;
  }

  pop(queue: number): number {
    const known = this.tails[queue];
    return known === ABSENT ? this.computeTail(queue) : known;
  }

  /** Oldest first. */
  messages(queue: number): number[] {
    const messages: number[] = [];
    for (let rest = queue; rest !== EMPTY; rest = this.prefixes[rest]) messages.push(this.lasts[rest]);
    return messages.reverse();
  }

  private create(prefix: number, message: number): number {
    if (this.lengths[prefix] === MAX_LENGTH) {
      throw new LimitReached(`a channel holds ${grouped(MAX_LENGTH)} messages: does it grow for ever?`);
    }
    if (this.size === this.heads.length) this.grow();
    const queue = this.size++;
    this.prefixes[queue] = prefix;
    this.lasts[queue] = message;
    this.heads[queue] = prefix === EMPTY ? message : this.heads[prefix];
    this.lengths[queue] = this.lengths[prefix] + 1;
    this.tails[queue] = prefix === EMPTY ? EMPTY : ABSENT;
    this.pushed.add(prefix, message, queue);
    return queue;
  }

  private computeTail(queue: number): number {
    const unknown: number[] = [];
    for (let rest = queue; this.tails[rest] === ABSENT; rest = this.prefixes[rest]) unknown.push(rest);
    for (const longer of unknown.reverse()) {
      const tail = this.push(this.tails[this.prefixes[longer]], this.lasts[longer]);
      this.tails[longer] = tail;
    }
    return this.tails[queue];
  }

  private grow(): void {
    if (this.size > 10_000) this.host.checkMemory(this.size * 100);
    for (const column of ["prefixes", "lasts", "heads", "lengths", "tails"] as const) {
      this[column] = withRoom(this[column], this.size + 1);
    }
  }
}
