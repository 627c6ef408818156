import type { System } from "../semantics/system.ts";

const MAX_BITS = 30;

/** Where each slot of a state sits in its packed words. */
export class Layout {
  /** Words in a state. */
  readonly width: number;
  readonly words: number[] = [];
  readonly shifts: number[] = [];
  readonly masks: number[] = [];
  private readonly firstSlots = [0];

  /** Fits what the system has now, with at least one spare bit a slot, since widening repacks every state. */
  constructor(system: System) {
    const bits: number[] = [];
    const used = [0];
    for (let slot = 0; slot < system.slots; slot++) {
      bits.push(Math.min(MAX_BITS, 32 - Math.clz32(Math.max(system.bound(slot) - 1, 1)) + 1));
      if (used[used.length - 1] + bits[slot] > 32) used.push(0);
      this.words.push(used.length - 1);
      used[used.length - 1] += bits[slot];
    }
    this.width = used.length;
    this.placeWithSpareBits(bits, used);
  }

  private placeWithSpareBits(bits: readonly number[], used: readonly number[]): void {
    for (let first = 0, word = 0; word < this.width; word++) {
      let end = first;
      while (this.words[end] === word) end++;
      this.firstSlots.push(end);
      let spare = 32 - used[word];
      for (let shift = 0; first < end; first++) {
        const extra = Math.min(Math.floor(spare / (end - first)), MAX_BITS - bits[first]);
        this.shifts.push(shift);
        this.masks.push((1 << (bits[first] + extra)) - 1);
        shift += bits[first] + extra;
        spare -= extra;
      }
    }
  }

  unpack(packed: Int32Array, at: number, state: Int32Array): void {
    const { words, shifts, masks } = this;
    for (let slot = 0; slot < words.length; slot++) {
      state[slot] = (packed[at + words[slot]] >>> shifts[slot]) & masks[slot];
    }
  }

  /** The same, where `state` holds the state packed in `known`. Neighbours in a search share most words. */
  update(packed: Int32Array, at: number, known: Int32Array, state: Int32Array): void {
    const { firstSlots, shifts, masks } = this;
    for (let word = 0; word < this.width; word++) {
      const bits = packed[at + word];
      if (bits === known[word]) continue;
      known[word] = bits;
      for (let slot = firstSlots[word], end = firstSlots[word + 1]; slot < end; slot++) {
        state[slot] = (bits >> shifts[slot]) & masks[slot];
      }
    }
  }

  /** The target words must be zero. */
  pack(state: Int32Array, packed: Int32Array, at: number): void {
    const { words, shifts } = this;
    for (let slot = 0; slot < words.length; slot++) packed[at + words[slot]] |= state[slot] << shifts[slot];
  }
}
