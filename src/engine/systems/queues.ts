import { withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { ABSENT, SmallPairTable } from "../../model/base/pair-table.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";

export const EMPTY = 0;

export interface Placed {
  readonly place: number;
  readonly message: number;
}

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

  /** By queue and edit, for the edits that only faults and unordered channels make. */
  private readonly edited = new SmallPairTable();
  private readonly inserted = new SmallPairTable();
  private readonly oldest: (readonly Placed[] | undefined)[] = [];
  private readonly distinct: (readonly Placed[] | undefined)[] = [];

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

  without(queue: number, place: number): number {
    return place === 0 ? this.pop(queue) : this.edit(queue, place, 0);
  }

  withCopy(queue: number, place: number): number {
    return this.edit(queue, place, 1);
  }

  /** For a queue that is kept sorted, so that it is a bag. */
  insert(queue: number, message: number, order: { sortKey(message: number): string }): number {
    let result = this.inserted.get(queue, message);
    if (result !== ABSENT) return result;
    const messages = this.messages(queue);
    const place = messages.findLastIndex((other) => order.sortKey(other) <= order.sortKey(message)) + 1;
    result = this.of(messages.toSpliced(place, 0, message));
    this.inserted.add(queue, message, result);
    return result;
  }

  /** The messages that could come next: the oldest, or from a bag the first of each run of equal ones. */
  takable(queue: number, isBag: boolean): readonly Placed[] {
    const known = isBag ? this.distinct : this.oldest;
    return (queue < known.length && known[queue]) || this.listTakable(queue, isBag);
  }

  private listTakable(queue: number, isBag: boolean): readonly Placed[] {
    const known = isBag ? this.distinct : this.oldest;
    while (known.length <= queue) known.push(undefined);
    known[queue] = (isBag ? this.messages(queue) : [this.head(queue)]).flatMap((message, place, all) =>
      message === all[place - 1] ? [] : [{ place, message }],
    );
    return known[queue];
  }

  at(queue: number, place: number): number {
    if (place === 0) return this.heads[queue];
    let prefix = queue;
    while (this.lengths[prefix] > place + 1) prefix = this.prefixes[prefix];
    return this.lasts[prefix];
  }

  /** Oldest first. */
  messages(queue: number): number[] {
    const messages: number[] = [];
    for (let rest = queue; rest !== EMPTY; rest = this.prefixes[rest]) messages.push(this.lasts[rest]);
    return messages.reverse();
  }

  private edit(queue: number, place: number, copies: 0 | 1): number {
    let result = this.edited.get(queue, 2 * place + copies);
    if (result !== ABSENT) return result;
    const messages = this.messages(queue);
    result = this.of(copies ? messages.toSpliced(place, 0, messages[place]) : messages.toSpliced(place, 1));
    this.edited.add(queue, 2 * place + copies, result);
    return result;
  }

  private of(messages: readonly number[]): number {
    return messages.reduce((queue, message) => this.push(queue, message), EMPTY);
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
