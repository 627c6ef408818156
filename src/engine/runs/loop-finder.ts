import { scramble } from "../../model/base/random.ts";

/**
 * Notices when a run comes back to a state, by a 53-bit hash that is updated with each changed slot. Telling the
 * story compares the two states exactly, so a collision cannot pass for a loop.
 */
export class LoopFinder {
  private readonly known: Int32Array;
  private readonly steps = new Map<number, number>();
  private high = 0;
  private low = 0;

  constructor(slots: number) {
    this.known = new Int32Array(slots);
  }

  forget(): void {
    this.steps.clear();
  }

  /** The earlier step after which the run was in this state, if there is one. */
  visit(state: Int32Array, changed: readonly number[], step: number): number | undefined {
    for (const slot of changed) {
      if (slot >= this.known.length) continue;
      const [old, now] = [this.known[slot], state[slot]];
      this.high ^= scramble(slot, old) ^ scramble(slot, now);
      this.low ^= scramble(~slot, old) ^ scramble(~slot, now);
      this.known[slot] = now;
    }
    const hash = (this.high >>> 0) * 2 ** 21 + (this.low >>> 11);
    const earlier = this.steps.get(hash);
    if (earlier === undefined) this.steps.set(hash, step);
    return earlier;
  }
}
