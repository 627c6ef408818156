import type { System } from "../systems/system.ts";

const MAX_BITS = 30;

const NONE: ReadonlySet<number> = new Set();

/** A slot's place in the packed words. */
interface Field {
  readonly slot: number;
  word: number;
  shift: number;
  mask: number;
}

/** Where each slot of a state sits in its packed words. */
export class Layout {
  /** Words in a state. */
  readonly width: number;
  /** By slot. */
  readonly fields: Field[] = [];
  private readonly byWord: Field[][] = [];

  /**
   * Fits what the system has now, with a spare bit a slot unless it is tight, since widening repacks every state.
   * An `unused` slot gets no bits, and can hold only zero.
   */
  constructor(
    system: System,
    readonly unused = NONE,
  ) {
    const bits: number[] = [];
    let word: Field[] = [];
    let spare = 32;
    for (let slot = 0; slot < system.slots; slot++) {
      this.fields.push({ slot, word: 0, shift: 0, mask: 0 });
      bits.push(
        Math.min(MAX_BITS, 32 - Math.clz32(Math.max(system.bound(slot) - 1, 1)) + (system.isTight ? 0 : 1)),
      );
      if (unused.has(slot)) continue;
      if (bits[slot] > spare) {
        this.addWord(word, bits, spare);
        [word, spare] = [[], 32];
      }
      word.push(this.fields[slot]);
      spare -= bits[slot];
    }
    this.addWord(word, bits, spare);
    this.width = this.byWord.length;
  }

  /** The spare bits are shared out. */
  private addWord(fields: Field[], bits: readonly number[], spareBits: number): void {
    for (let at = 0, shift = 0, spare = spareBits; at < fields.length; at++) {
      const field = fields[at];
      const extra = Math.min((spare / (fields.length - at)) | 0, MAX_BITS - bits[field.slot]);
      field.word = this.byWord.length;
      field.shift = shift;
      field.mask = (1 << (bits[field.slot] + extra)) - 1;
      shift += bits[field.slot] + extra;
      spare -= extra;
    }
    this.byWord.push(fields);
  }

  unpack(packed: Int32Array, at: number, state: Int32Array): void {
    for (const { slot, word, shift, mask } of this.fields) state[slot] = (packed[at + word] >>> shift) & mask;
  }

  /** The same, where `state` holds the state packed in `known`. Neighbours in a search share most words. */
  update(packed: Int32Array, at: number, known: Int32Array, state: Int32Array): void {
    const { byWord } = this;
    for (let word = 0; word < byWord.length; word++) {
      const bits = packed[at + word];
      if (bits === known[word]) continue;
      known[word] = bits;
      const fields = byWord[word];
      for (let i = 0; i < fields.length; i++)
        state[fields[i].slot] = (bits >> fields[i].shift) & fields[i].mask;
    }
  }

  /** The target words must be zero. */
  pack(state: Int32Array, packed: Int32Array, at: number): void {
    for (const { slot, word, shift } of this.fields) packed[at + word] |= state[slot] << shift;
  }
}
