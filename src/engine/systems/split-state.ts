// A machine's state is split into slots after the shape of its first start state, so that a step touches few of them.
import { freeze } from "immer";
import { lowestBit } from "../../model/base/bits.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord } from "../../model/value/show.ts";
import { ValueTable } from "../../model/value/value-table.ts";

/** Once a state has so many slots, its remaining parts are kept whole. */
const MAX_SLOTS = 512;
/** A set has room for so many slots of so many members. With any further member it is kept whole. */
const [SET_SLOTS, MEMBERS_A_SLOT] = [16, 28];
/** No value of the user's can be equal to this. */
const AN_OBJECT = {};
const NO_SLOTS = new Int32Array(0);

/** Some bits of one slot, which are read and written as one. */
export interface Cell {
  readonly slot: number;
  readonly mask: number;
  readonly shift: number;
  /** As in `pc[0]`. */
  readonly path: string;
}

/** Triples of a slot, the bits of it that are replaced, and their new values. No slot is written twice. */
export type Writes = readonly number[];

export function written(state: Int32Array, writes: Writes): Int32Array {
  const after = state.slice();
  for (let i = 0; i < writes.length; i += 3)
    after[writes[i]] = (state[writes[i]] & ~writes[i + 1]) | writes[i + 2];
  return after;
}

export interface Splitting {
  readonly keepsOrder: boolean;
  /** Whether the order of a Set in this field of the state cannot be seen. */
  isUnordered(field: string): boolean;
}

/**
 * One place in the state. While its value has the shape that it had at the start, its own slot is 0 and its parts hold
 * the value. Otherwise its own slot has the number of the whole value, and all the slots of its parts are 0.
 */
export class Place implements Cell {
  readonly slot: number;
  readonly mask = -1;
  readonly shift = 0;
  /** The slot after those of its parts. */
  readonly end: number;
  readonly kind: "whole" | "array" | "record" | "set" = "whole";
  readonly keys: readonly string[] = [];
  readonly parts: readonly Place[] = [];
  /** For a set: a bit for each member that it has been asked about, in the order of their texts. */
  members = new Map<unknown, Cell>();
  /** Kept at the root: how many places have ever left their shape. */
  reshaped = 0;
  /** Kept at the root: whether the last value that was written had any object but the lent ones, each in its own place. */
  hasMoved = false;
  private readonly prototype: unknown;
  private readonly table = new ValueTable();
  private readonly ids = new Map<unknown, number>();
  /** By number: the value, unless it is an object or -0, which `===` cannot compare. */
  private readonly primitives: unknown[] = [AN_OBJECT];
  /** The frozen value that was last made of its parts, and their slots then. Freezing takes longer than comparing. */
  private shown: unknown;
  private readonly shownSlots: Int32Array;
  /** The last copy that was made to be edited. */
  private lent: object | undefined;

  /** `all` has the place of each slot, and is added to. */
  constructor(
    model: unknown,
    private readonly splitting: Splitting,
    readonly all: Place[] = [],
    readonly path = "",
    /** Whether it is only a slot for the members of a set. */
    readonly holdsMembers = false,
  ) {
    this.slot = all.push(this) - 1;
    const keys = Array.isArray(model) || isRecord(model) ? Object.keys(model) : [];
    const isDense = !Array.isArray(model) || model.length === keys.length;
    if (model instanceof Set && /^\w+$/.test(path) && splitting.isUnordered(path)) {
      this.kind = "set";
      for (let i = 0; i < SET_SLOTS; i++) new Place(undefined, splitting, all, path, true);
    } else if (
      keys.length > 0 &&
      all.length + keys.length <= MAX_SLOTS &&
      isDense &&
      !keys.includes("__proto__")
    ) {
      this.kind = Array.isArray(model) ? "array" : "record";
      this.keys = keys;
      const pathTo = (key: string) =>
        /^[a-z_]\w*$/i.test(key) ? `${path}${path && "."}${key}` : `${path || "state"}[${key}]`;
      this.parts = keys.map((key) => new Place(Object(model)[key], splitting, all, pathTo(key)));
    }
    this.end = all.length;
    this.shownSlots = this.kind === "whole" ? NO_SLOTS : new Int32Array(this.end - this.slot).fill(-1);
    this.prototype = this.kind === "whole" ? undefined : Object.getPrototypeOf(model);
  }

  /** Whether its own slot has been 0 in every state so far. */
  get hasKeptShape(): boolean {
    return this.kind !== "whole" && this.table.size === 0;
  }

  /** Roughly what the values of all the places take. */
  get bytes(): number {
    return this.all.reduce((sum, { table }) => sum + table.size * 200 + table.characters * 4, 0);
  }

  /** Every value that one of its slots has had is below this. */
  bound(slot: number): number {
    const { primitives } = this;
    // There is room to spare, since widening a slot repacks every state. There is no third boolean, though.
    if (slot === this.slot) return primitives.length * (typeof primitives[1] === "boolean" ? 1 : 2);
    if (this.kind !== "set") return (this.parts.findLast((part) => part.slot <= slot) as Place).bound(slot);
    // A set gets its room seven members at a time.
    const members = this.members.size - (slot - this.slot - 1) * MEMBERS_A_SLOT;
    return 1 << Math.max(0, Math.min(7 * Math.ceil(members / 7), MEMBERS_A_SLOT));
  }

  /** The value here. Unless it is frozen, it is a new copy. */
  read(state: Int32Array, frozen: boolean): unknown {
    const primitive = this.primitives[state[this.slot]];
    return primitive === AN_OBJECT ? this.readObject(state, frozen) : primitive;
  }

  private readObject(state: Int32Array, frozen: boolean): unknown {
    const id = state[this.slot];
    if (id !== 0) return frozen ? this.table.value(id - 1) : decode(this.table.text(id - 1));
    if (!frozen) {
      this.lent = this.assemble(state, false);
      return this.lent;
    }
    const { slot, shownSlots } = this;
    let at = 0;
    while (at < shownSlots.length && shownSlots[at] === state[slot + at]) at++;
    if (at === shownSlots.length) return this.shown;
    for (; at < shownSlots.length; at++) shownSlots[at] = state[slot + at];
    const value = this.assemble(state, true);
    this.shown = this.kind === "set" ? freeze(value) : Object.freeze(value);
    return value;
  }

  private assemble(state: Int32Array, frozen: boolean): object {
    const { parts, keys } = this;
    if (this.kind === "set") {
      const set = new Set<unknown>();
      for (const [member, { slot, mask }] of this.members) if (state[slot] & mask) set.add(member);
      return set;
    }
    if (this.kind === "array") {
      // An array that is built by pushing takes more room, and changes its kind on the way.
      const array: unknown[] = keys.slice();
      for (let i = 0; i < parts.length; i++) array[i] = parts[i].read(state, frozen);
      return array;
    }
    const record: Record<string, unknown> = {};
    for (let i = 0; i < parts.length; i++) record[keys[i]] = parts[i].read(state, frozen);
    return record;
  }

  /** The writes that make `state` hold this value. */
  writesFor(value: unknown, state: Int32Array): Writes {
    const writes: number[] = [];
    this.hasMoved = false;
    this.overwrite(value, state, writes);
    return writes;
  }

  /** The bit of a set's member. An object has none, nor has a member that comes after the room is used up. */
  cellOf(member: unknown): Cell | undefined {
    const { size } = this.members;
    const mayHaveBit = ["string", "number", "boolean"].includes(typeof member);
    if (mayHaveBit && !this.members.has(member) && size < SET_SLOTS * MEMBERS_A_SLOT) {
      const [slot, shift] = [this.slot + 1 + Math.floor(size / MEMBERS_A_SLOT), size % MEMBERS_A_SLOT];
      const path = `${this.path}.has(${encode(member, "member")})`;
      this.members.set(member, this.all[slot].bitsAt(1 << shift, path));
      this.members = new Map([...this.members].sort(([, a], [, b]) => (a.path < b.path ? -1 : 1)));
    }
    return this.members.get(member);
  }

  /** The smallest cell that has these bits of its slot. Only a set's members can be told apart. */
  bitsAt(mask: number, path = this.path): Cell {
    const { slot } = this;
    if (!this.holdsMembers || mask === -1) return this;
    return { slot, mask, shift: lowestBit(mask), path };
  }

  private overwrite(value: unknown, state: Int32Array, writes: number[]): void {
    const { slot, parts, keys } = this;
    const isObject = typeof value === "object" && value !== null;
    const fits = isObject && this.fits(value);
    if (isObject && !(fits && value === this.lent)) this.all[0].hasMoved = true;
    if (!fits) {
      // A Map takes -0 for 0.
      const id = (Object.is(value, -0) ? undefined : this.ids.get(value)) ?? this.intern(value);
      if (id !== state[slot]) writes.push(slot, -1, id);
      for (let part = slot + 1; part < this.end; part++) if (state[part] !== 0) writes.push(part, -1, 0);
      return;
    }
    if (state[slot] !== 0) writes.push(slot, -1, 0);
    const isArray = this.kind === "array";
    for (let i = 0; i < parts.length; i++) {
      const part = parts[i];
      const item = isArray ? (value as unknown[])[i] : (value as Record<string, unknown>)[keys[i]];
      if (item !== part.primitives[state[part.slot]] || Object.is(item, -0))
        part.overwrite(item, state, writes);
    }
    if (this.kind !== "set") return;
    const bits = new Array<number>(this.end - slot).fill(0);
    for (const member of value as Set<unknown>) {
      const bit = this.members.get(member) as Cell;
      bits[bit.slot - slot] |= bit.mask;
    }
    for (let at = 1; at < bits.length; at++)
      if (bits[at] !== state[slot + at]) writes.push(slot + at, -1, bits[at]);
  }

  private intern(value: unknown): number {
    const name = /^(state\[|$)/.test(this.path) ? this.path || "state" : `state.${this.path}`;
    const id = this.table.intern(this.textOf(value, name)) + 1;
    if (id < this.primitives.length) return id;
    if (id === 1 && this.kind !== "whole") this.all[0].reshaped++;
    const isSimple = Object(value) !== value && !Object.is(value, -0);
    this.primitives.push(isSimple ? value : AN_OBJECT);
    if (isSimple) this.ids.set(value, id);
    return id;
  }

  /** A Set whose order cannot be seen is sorted, so that it has no order in a value that is kept whole either. */
  private textOf(value: unknown, name: string): string {
    const { keepsOrder, isUnordered } = this.splitting;
    const text = encode(value, name, keepsOrder);
    if (this.kind === "set" && value instanceof Set) return encode(sorted(value), name, keepsOrder);
    if (this.slot > 0 || !isRecord(value)) return text;
    const fields = Object.keys(value).filter((key) => value[key] instanceof Set && isUnordered(key));
    const sets = fields.map((key) => [key, sorted(value[key] as Set<unknown>)]);
    return sets.length === 0 ? text : encode({ ...value, ...Object.fromEntries(sets) }, name, keepsOrder);
  }

  /** Whether an object has this place's shape. What is not data has not, and is then refused by the encoder. */
  private fits(value: object): boolean {
    const { kind, keys } = this;
    if (kind === "whole") return false;
    if (value !== this.lent && (Object.getPrototypeOf(value) ?? Object.prototype) !== this.prototype)
      return false;
    // Listing an array's keys is slow, and it can have a stray one beside as many values only if it has a hole.
    if (Array.isArray(value) && !value.includes(undefined))
      return value.length === keys.length && Object.values(value).length === keys.length;
    const own = Object.keys(value);
    if (own.length !== keys.length) return false;
    if (kind === "set") return [...(value as Set<unknown>)].every(this.cellOf, this);
    if (kind === "array") return (value as unknown[]).length === own.length && own.at(-1) === keys.at(-1);
    for (let i = 0; i < own.length; i++)
      if (own[i] !== keys[i] && (this.splitting.keepsOrder || !keys.includes(own[i]))) return false;
    return true;
  }
}

function sorted(set: Set<unknown>): Set<unknown> {
  const entries = [...set].map((member) => ({ member, text: encode(member, "member") }));
  return new Set(entries.sort((a, b) => (a.text < b.text ? -1 : 1)).map(({ member }) => member));
}
