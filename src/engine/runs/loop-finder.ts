import { scramble } from "../../model/base/random.ts";
import { Lap } from "../systems/fairness.ts";
import type { Played } from "../systems/moves.ts";
import { START, STUTTER, type System, UNFAIR } from "../systems/system.ts";

/**
 * Notices when a run closes a loop that it could go round for ever. States are known by a 53-bit hash that is updated
 * with each changed slot. Telling the story compares the two states exactly, so a collision cannot pass for a loop.
 */
export class LoopFinder {
  private readonly known: Int32Array;
  private readonly lap: Lap | undefined;
  /** By hash: the first step that came to a state, and all such steps if there have been several. */
  private readonly steps = new Map<number, number>();
  private readonly visits = new Map<number, number[]>();
  private high = 0;
  private low = 0;

  constructor(
    private readonly system: System,
    private readonly mustBeFair: boolean,
  ) {
    this.known = new Int32Array(system.slots);
    if (mustBeFair ? system.fairnessOf : system.fairLoss) this.lap = new Lap(system, mustBeFair);
  }

  forget(): void {
    this.steps.clear();
    this.visits.clear();
  }

  /** The earliest step after which such a loop began, if this move has closed one. */
  visit(played: Played, step: number): number | undefined {
    const { lap } = this;
    if (lap && played.effect.hints === STUTTER) return undefined;
    if (lap) this.tell(lap, played, step);
    const hash = this.hashAfter(played);
    let start = this.steps.get(hash);
    if (start === undefined) this.steps.set(hash, step);
    if (start === undefined || lap === undefined) return start;
    const visits = this.visits.get(hash) ?? [start];
    // A shorter loop may leave out the steps that offend.
    while (start !== undefined) {
      const last = [...lap.offences(start).values()].reduce((a, b) => Math.max(a, b), -1);
      if (last < 0) break;
      start = visits.at(visits.findLastIndex((each) => each < last) + 1);
    }
    visits.push(step);
    this.visits.set(hash, visits);
    return start;
  }

  /** Call it while `known` is still the state before the move. */
  private tell(lap: Lap, { move: { event }, effect: { state, steps } }: Played, time: number): void {
    const { system } = this;
    const sent = steps.flatMap(({ node, step }) => system.fairLoss?.sentBy(node, step) ?? []);
    if (event !== START) lap.take(time, system.fairnessOf?.(event, this.known) ?? UNFAIR, sent);
    if (this.mustBeFair)
      lap.visit(
        time,
        system.events(state).map((each) => system.fairnessOf?.(each, state) ?? UNFAIR),
      );
  }

  private hashAfter({ effect: { state, slots } }: Played): number {
    for (const slot of slots) {
      if (slot >= this.known.length) continue;
      const [old, now] = [this.known[slot], state[slot]];
      this.high ^= scramble(slot, old) ^ scramble(slot, now);
      this.low ^= scramble(~slot, old) ^ scramble(~slot, now);
      this.known[slot] = now;
    }
    return (this.high >>> 0) * 2 ** 21 + (this.low >>> 11);
  }
}
