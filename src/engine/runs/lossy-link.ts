import type { Random } from "../../model/base/random.ts";
import type { BaseSystem, EventSources } from "../systems/automaton-system.ts";
import type { MoveResult } from "../systems/moves.ts";
import { isMessage, UNFAIR } from "../systems/system.ts";

/** A run loses no message, or one in so many. */
const LOSS_ONE_IN = [0, 16, 4, 2];

/**
 * Plays the unreliable network in one run. Any message ever sent may be received, but a run that chose among them all
 * would do little but repeat old ones. So it keeps those that are on their way, and repeats only a few of the others.
 */
export class LossyLink {
  /** The groups of the messages on their way, each with its place in the order of sending. */
  private readonly inFlight = new Map<number, number>();
  private sent = 0;
  private readonly lossOneIn: number;
  private surprisesLeft: number;

  /** Without `random`, it delivers each message once. */
  constructor(
    private readonly system: BaseSystem,
    private readonly sources: EventSources,
    private readonly state: Int32Array,
    private readonly random: Random | undefined,
  ) {
    this.lossOneIn = LOSS_ONE_IN[random?.below(LOSS_ONE_IN.length) ?? 0];
    this.surprisesLeft = random?.below(2 * sources.count) ?? 0;
  }

  /** Whether the event receives a message that has been lost, or has arrived already. */
  isStale(event: number): boolean {
    const group = this.groupOf(event);
    return isMessage(group) && !this.inFlight.has(group);
  }

  /** The events that are not stale, with receipts in the order of sending. */
  fresh(events: readonly number[]): number[] {
    const age = (event: number) => this.inFlight.get(this.groupOf(event)) ?? 0;
    return events.filter((event) => !this.isStale(event)).sort((a, b) => age(a) - age(b));
  }

  /** Now and then, events to choose from in place of the schedule's own. */
  interruptions(oneIn: number): number[] {
    const { random, sources, system, state } = this;
    if (random === undefined) return [];
    // This is a duplicate, a late arrival, or a timeout that does not wait for what is on its way.
    if (this.surprisesLeft > 0 && random.below(oneIn) === 0) {
      this.surprisesLeft--;
      return system.events(state).filter((event) => !system.isOptional?.(state, event));
    }
    // A node that retries is never done, so a schedule that favours it would starve the rest.
    return random.below(4) === 0 ? this.fresh(sources.due(state, random.below(sources.count))) : [];
  }

  before(event: number): void {
    this.inFlight.delete(this.groupOf(event));
  }

  after({ steps }: MoveResult): void {
    for (const group of steps.flatMap(({ node, step }) => this.system.fairLoss?.sentBy(node, step) ?? [])) {
      const isLost = this.lossOneIn > 0 && this.random?.below(this.lossOneIn) === 0;
      if (!isLost && !this.inFlight.has(group)) this.inFlight.set(group, this.sent++);
    }
  }

  private groupOf(event: number): number {
    return this.system.fairnessOf?.(event, this.state) ?? UNFAIR;
  }
}
