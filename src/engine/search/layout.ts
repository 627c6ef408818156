import type { System } from "../systems/system.ts";

const MAX_BITS = 30;

const NONE: ReadonlySet<number> = new Set();

interface Field {
  readonly slot: number;
  word: number;
  shift: number;
  mask: number;
}

/** Where each slot of a state sits in its packed words. */
export class Layout {
  /** Words in a state. */
  width = 0;
  /** By slot. */
  readonly fields: Field[] = [];
  /** The field of each bit, word by word. */
  private readonly byBit: Field[] = [];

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
  }

  /** The spare bits are shared out. */
  private addWord(fields: Field[], bits: readonly number[], spareBits: number): void {
    for (let at = 0, shift = 0, spare = spareBits; at < fields.length; at++) {
      const field = fields[at];
      const extra = Math.min((spare / (fields.length - at)) | 0, MAX_BITS - bits[field.slot]);
      field.word = this.width;
      field.shift = shift;
      field.mask = (1 << (bits[field.slot] + extra)) - 1;
      shift += bits[field.slot] + extra;
      spare -= extra;
      while (this.byBit.length < 32 * this.width + shift) this.byBit.push(field);
    }
    this.width++;
    while (this.byBit.length < 32 * this.width) this.byBit.push(this.fields[0]);
  }

  unpack(packed: Int32Array, at: number, state: Int32Array): void {
    for (const { slot, word, shift, mask } of this.fields) state[slot] = (packed[at + word] >>> shift) & mask;
  }

  /** The same, where `state` holds the state packed in `known`. Neighbours in a search share most fields. */
  update(packed: Int32Array, at: number, known: Int32Array, state: Int32Array): void {
    const { byBit, width } = this;
    for (let word = 0; word < width; word++) {
      const bits = packed[at + word];
      for (let changed = bits ^ known[word]; changed !== 0; ) {
        const { slot, shift, mask } = byBit[32 * word + 31 - Math.clz32(changed)];
        state[slot] = (bits >> shift) & mask;
        changed &= ~(-1 << shift);
      }
      known[word] = bits;
    }
  }

  /** The first `count` states of `packed` in another layout, with space for `room` states. */
  convert(packed: Int32Array, count: number, to: Layout, room: number): Int32Array {
    const { byBit, width } = this;
    const result = new Int32Array(room * to.width);
    // Each state is made from the one before, by flipping the bits in which they differ.
    const current = new Int32Array(to.width);
    for (let i = 0; i < count; i++) {
      for (let word = 0, at = i * width; word < width; word++, at++) {
        for (let changed = packed[at] ^ (i > 0 ? packed[at - width] : 0); changed !== 0; ) {
          const { slot, shift } = byBit[32 * word + 31 - Math.clz32(changed)];
          current[to.fields[slot].word] ^= (changed >>> shift) << to.fields[slot].shift;
          changed &= ~(-1 << shift);
        }
      }
      for (let word = 0; word < to.width; word++) result[i * to.width + word] = current[word];
    }
    return result;
  }
}
