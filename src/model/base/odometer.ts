import type { Random } from "./random.ts";

/** Walks every sequence of choices that a deterministic procedure can make, one run of it at a time. */
export class Odometer {
  private readonly picks: number[] = [];
  private readonly counts: number[] = [];
  /** How many of the picks belong to the current sequence. Shortening the array itself would be slow. */
  private fixed = 0;
  private used = 0;

  /** With `random`, the first sequence is a random one. */
  constructor(private readonly random?: Random) {}

  pick(count: number): number {
    if (this.used === this.fixed) this.picks[this.fixed++] = this.random?.below(count) ?? 0;
    this.counts[this.used] = count;
    return this.picks[this.used++];
  }

  /** Goes back to the first sequence, for when an exception has cut a walk short. */
  reset(): void {
    this.fixed = this.used = 0;
  }

  /** Goes back to the start of the current sequence. */
  rewind(): void {
    this.used = 0;
  }

  /** A copy that makes the current sequence again from its start. */
  replay(): Odometer {
    const copy = new Odometer();
    copy.picks.push(...this.picks);
    copy.fixed = this.fixed;
    return copy;
  }

  /** Moves to the next sequence; false when there is none. */
  advance(): boolean {
    let last = this.used - 1;
    while (last >= 0 && this.picks[last] + 1 >= this.counts[last]) last--;
    this.used = 0;
    this.fixed = last + 1;
    if (last >= 0) this.picks[last]++;
    return last >= 0;
  }
}
