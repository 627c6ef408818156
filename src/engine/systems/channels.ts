import { withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { ABSENT, SmallPairTable } from "../../model/base/pair-table.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";

/** The contents of a channel that holds no message. */
export const EMPTY = 0;

const MAX_LENGTH = 200_000;
const SAMPLE = 100;

/**
 * A kind of channel. What a channel holds is a list of message ids, which is interned as a small integer so that it fits
 * in a slot. Every edit is memoized. A subclass says where a new message goes, and which messages may arrive next.
 */
export abstract class Channels {
  /** Whether only the oldest message may arrive next, so that sending never changes what that is. */
  abstract readonly isFifo: boolean;
  /** Whether a channel is the set of all that was ever sent on it. Then a receipt leaves it as it is, and is never owed. */
  readonly isSet: boolean = false;
  /** How many different contents there have been. */
  size = 1;
  // A list is stored as its last message and the list of those before it, which is its prefix.
  private prefixes: Int32Array = new Int32Array(64);
  private lasts: Int32Array = new Int32Array(64);
  private heads: Int32Array = new Int32Array(64);
  private lengths: Int32Array = new Int32Array(64);
  /** Each list without its first message. An entry is `ABSENT` until it is asked for. */
  private tails: Int32Array = new Int32Array(64);
  private readonly appended = new SmallPairTable();
  private readonly edited = new SmallPairTable();

  constructor(private readonly host: Host) {}

  /** The contents after a message has been sent. */
  abstract add(contents: number, message: number): number;

  /** The places of the messages that may arrive next. Equal messages count as one. */
  abstract places(contents: number): readonly number[];

  at(contents: number, place: number): number {
    if (place === 0) return this.heads[contents];
    let prefix = contents;
    while (this.lengths[prefix] > place + 1) prefix = this.prefixes[prefix];
    return this.lasts[prefix];
  }

  /** The contents after a message has been received or lost. */
  without(contents: number, place: number): number {
    if (place > 0) return this.edit(contents, place, 0);
    const known = this.tails[contents];
    return known === ABSENT ? this.computeTail(contents) : known;
  }

  withCopy(contents: number, place: number): number {
    return this.edit(contents, place, 1);
  }

  messages(contents: number): number[] {
    const messages: number[] = [];
    for (let rest = contents; rest !== EMPTY; rest = this.prefixes[rest]) messages.push(this.lasts[rest]);
    return messages.reverse();
  }

  /** The most copies of one message in a channel, among the contents that came up last. */
  mostCopies(): number {
    let most = 0;
    for (let contents = Math.max(1, this.size - SAMPLE); contents < this.size; contents++)
      most = Math.max(
        most,
        this.messages(contents).filter((message) => message === this.lasts[contents]).length,
      );
    return most;
  }

  protected append(contents: number, message: number): number {
    const known = this.appended.get(contents, message);
    return known === ABSENT ? this.create(contents, message) : known;
  }

  protected intern(messages: readonly number[]): number {
    return messages.reduce((contents, message) => this.append(contents, message), EMPTY);
  }

  private edit(contents: number, place: number, copies: 0 | 1): number {
    let result = this.edited.get(contents, 2 * place + copies);
    if (result !== ABSENT) return result;
    const old = this.messages(contents);
    result = this.intern(copies ? old.toSpliced(place, 0, old[place]) : old.toSpliced(place, 1));
    this.edited.add(contents, 2 * place + copies, result);
    return result;
  }

  private create(prefix: number, message: number): number {
    if (this.lengths[prefix] === MAX_LENGTH) {
      throw new LimitReached(`a channel holds ${grouped(MAX_LENGTH)} messages: does it grow for ever?`);
    }
    if (this.size === this.heads.length) this.grow();
    const list = this.size++;
    this.prefixes[list] = prefix;
    this.lasts[list] = message;
    this.heads[list] = prefix === EMPTY ? message : this.heads[prefix];
    this.lengths[list] = this.lengths[prefix] + 1;
    this.tails[list] = prefix === EMPTY ? EMPTY : ABSENT;
    this.appended.add(prefix, message, list);
    return list;
  }

  private computeTail(list: number): number {
    const unknown: number[] = [];
    for (let rest = list; this.tails[rest] === ABSENT; rest = this.prefixes[rest]) unknown.push(rest);
    for (const longer of unknown.reverse()) {
      // Appending may replace the array of tails, so it must come before the assignment.
      const tail = this.append(this.tails[this.prefixes[longer]], this.lasts[longer]);
      this.tails[longer] = tail;
    }
    return this.tails[list];
  }

  private grow(): void {
    if (this.size > 10_000) this.host.checkMemory(this.size * 100);
    for (const column of ["prefixes", "lasts", "heads", "lengths", "tails"] as const) {
      this[column] = withRoom(this[column], this.size + 1);
    }
  }
}

const [NO_PLACE, FIRST_PLACE] = [[], [0]];

/** Messages arrive in the order in which they were sent. */
export class FifoChannels extends Channels {
  readonly isFifo = true;

  add(contents: number, message: number): number {
    return this.append(contents, message);
  }

  places(contents: number): readonly number[] {
    return contents === EMPTY ? NO_PLACE : FIRST_PLACE;
  }
}

/** Any message may arrive next. The list is kept sorted, so that equal bags are the same contents. */
export class BagChannels extends Channels {
  readonly isFifo = false;
  private readonly inserted = new SmallPairTable();
  private readonly knownPlaces: (readonly number[] | undefined)[] = [];

  constructor(
    host: Host,
    private readonly sortKey: (message: number) => string,
  ) {
    super(host);
  }

  add(contents: number, message: number): number {
    const known = this.inserted.get(contents, message);
    return known === ABSENT ? this.insert(contents, message) : known;
  }

  places(contents: number): readonly number[] {
    const { knownPlaces } = this;
    return (contents < knownPlaces.length && knownPlaces[contents]) || this.listPlaces(contents);
  }

  private insert(contents: number, message: number): number {
    const messages = this.messages(contents);
    const place = messages.findLastIndex((other) => this.sortKey(other) <= this.sortKey(message)) + 1;
    const isKnown = this.isSet && messages.includes(message);
    const result = isKnown ? contents : this.intern(messages.toSpliced(place, 0, message));
    this.inserted.add(contents, message, result);
    return result;
  }

  private listPlaces(contents: number): readonly number[] {
    const { knownPlaces } = this;
    // V8 turns an array into a slow dictionary if it is written far past its end.
    while (knownPlaces.length <= contents) knownPlaces.push(undefined);
    const messages = this.messages(contents);
    knownPlaces[contents] = [...messages.keys()].filter((place) => messages[place] !== messages[place - 1]);
    return knownPlaces[contents];
  }
}

/** The unreliable network: a message that was sent may arrive at any time, any number of times, or never. */
export class SetChannels extends BagChannels {
  override readonly isSet = true;

  override without(contents: number): number {
    return contents;
  }
}
