import { MAX_BITS } from "./event-bits.ts";

const UNASSIGNED = -1;

/** A bit for the receipts on each channel, while bits last. Many channels are never used, so each gets it when first asked. */
export class ReceiptBits {
  /** By node: the bits of its in-channels. */
  readonly ofNode: Int32Array;
  private readonly bySlot: Int32Array;
  private assigned = 0;

  constructor(nodes: number, slots: number) {
    this.ofNode = new Int32Array(nodes);
    this.bySlot = new Int32Array(slots).fill(UNASSIGNED);
  }

  /** `node` is the one that reads the channel. It is 0 once the bits have run out. */
  of(slot: number, node: number): number {
    if (this.bySlot[slot] === UNASSIGNED) {
      this.bySlot[slot] = this.assigned < MAX_BITS ? 1 << this.assigned++ : 0;
      this.ofNode[node] |= this.bySlot[slot];
    }
    return this.bySlot[slot];
  }
}
