import { InternalError } from "../base/errors.ts";
import type { Process } from "./local-state.ts";

/** V8 keeps integers of this many bits unboxed. */
export const MAX_BITS = 30;

/**
 * Sets of events as bits, one for each in-port, in the order of the nodes. A sleeping node's wake-up borrows its
 * first port's. Going through the set bits spares a search the branches that it could not predict.
 */
export class EventBits {
  /** By bit. */
  readonly nodes: Int32Array;
  readonly slots: Int32Array;
  readonly ports: Int32Array;
  /** By node: the set of all its events. */
  readonly ofNode: Int32Array;
  /** By node: start states are the only sleeping ones, so they have the ids below this. */
  private readonly sleepers: Int32Array;

  /** The processes must have been started. */
  constructor(inSlots: readonly (readonly number[])[], processes: readonly Process[]) {
    this.nodes = Int32Array.from(inSlots.flatMap((slots, node) => slots.map(() => node)));
    this.slots = Int32Array.from(inSlots.flat());
    this.ports = Int32Array.from(inSlots.flatMap((slots) => [...slots.keys()]));
    this.ofNode = Int32Array.from(
      inSlots,
      (slots, node) => ((1 << slots.length) - 1) << this.nodes.indexOf(node),
    );
    this.sleepers = Int32Array.from(processes, ({ asleep }) => asleep.size);
    if (processes.some(({ states, asleep }) => states.slice(0, asleep.size).some(({ awake }) => awake)))
      throw new InternalError("a node has a sleeping state that is not a start state");
  }

  enabled(state: Int32Array): number {
    const { slots, ofNode, sleepers } = this;
    let bits = 0;
    // The sign of a difference stands in for each comparison.
    for (let bit = 0; bit < slots.length; bit++) bits |= ((0 - state[slots[bit]]) >>> 31) << bit;
    for (let node = 0; node < ofNode.length; node++) {
      const asleep = ofNode[node] & ((state[node] - sleepers[node]) >> 31);
      bits = (bits & ~asleep) | (asleep & (0 - asleep));
    }
    return bits;
  }
}

export function countBits(bits: number): number {
  const pairs = bits - ((bits >> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
}
