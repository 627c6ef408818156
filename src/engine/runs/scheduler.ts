import FlatQueue from "flatqueue";
import { Random, scramble } from "../../model/base/random.ts";
import type { BaseSystem, EventSources } from "../systems/automaton-system.ts";
import { FIRST_SEED, MANY_OUTCOMES } from "../systems/many-outcomes.ts";
import type { MoveResult } from "../systems/moves.ts";
import { endsIn, type Pick } from "../systems/system.ts";
import { LossyLink } from "./lossy-link.ts";
import type { Run } from "./run.ts";

export const SCHEDULE_KINDS = [
  "uniform",
  "slow-node",
  "slow-link",
  "priority",
  "oldest-first",
  "newest-first",
] as const;

/** How events are ordered. The seed also decides every `choose`, and which node or link is the slow one. */
export interface Schedule {
  readonly kind: (typeof SCHEDULE_KINDS)[number];
  readonly seed: number;
}

/** Events in the order in which they became possible, and the first option of every choice. */
export const PLAIN: Schedule = { kind: "oldest-first", seed: 0 };

/** Later than anything that is not slow. */
const SLOW = 1e9;

/** Picks each next event of a run. The enabled ones wait in a heap, so that a pick takes no look at the whole network. */
export class Scheduler {
  private readonly random: Random;
  private readonly system: BaseSystem;
  private readonly queue = new FlatQueue();
  private readonly queued: Uint8Array;
  private readonly slow: number;
  /** Faults strike about once in so many steps. Each run draws its own rate, so some have them early and some late. */
  private readonly faultsOneIn: number | undefined;
  /** A network at rest that could go on is left so about once in so many times. */
  private readonly restsOneIn: number = 1;
  /** In half of the runs a node tends to restart before its messages arrive, which a rare fault would seldom do. */
  private readonly restartsQuickly: boolean = false;
  private readonly link: LossyLink | undefined;
  private now = 0;
  /** Under priorities, how often each node has been dropped to a new one. */
  private readonly demotions = new Map<number, number>();

  constructor(
    private readonly run: Run,
    private readonly schedule: Schedule,
  ) {
    this.system = run.model.base;
    const { network } = this.system;
    const { n, channelCount } = network;
    const sources = this.system.sources?.count ?? n;
    this.random = new Random(schedule.seed);
    this.queued = new Uint8Array(sources);
    this.slow = schedule.kind === "slow-link" ? n + this.random.below(channelCount) : this.random.below(n);
    if (this.system.fairLoss && this.system.sources)
      this.link = new LossyLink(
        this.system,
        this.system.sources,
        run.state,
        schedule === PLAIN ? undefined : this.random,
      );
    if (schedule === PLAIN || this.system.isOptional === undefined) return;
    this.faultsOneIn = 1 + this.random.below(2 * sources + 6);
    this.restartsQuickly = (scramble(schedule.seed, 1) & 1) === 1;
    const roll = scramble(schedule.seed) >>> 0;
    // A machine's network says nothing of how long its runs must be, so some are short and some very long.
    this.restsOneIn = this.system.nodes ? 2 + (roll % (4 * sources)) : 2 << (roll % 8);
  }

  readonly pick: Pick = (key, count) => {
    if (this.schedule === PLAIN) return 0;
    if (count === MANY_OUTCOMES) return FIRST_SEED + this.random.below(count - FIRST_SEED);
    const fault = this.system.faultOfPick?.(key);
    // Once a node is crashing, each of its messages is as likely to go out as not.
    if (fault === undefined || fault === "unsent" || fault === "lie") return this.random.below(count);
    const { n, wiring } = this.system.network;
    if (fault === "byzantine") return Number(this.random.below(n) < (wiring.environment?.byzantine ?? 0) + 1);
    return Number(this.random.below(2 * (this.faultsOneIn ?? 1)) === 0);
  };

  /** Call it once, on a run that has started. */
  takeOver(): void {
    const { sources, network } = this.system;
    if (sources === undefined) return;
    // Where waking is optional, from all nodes to none wake of their own accord. `next` sees to it that one does.
    const share = !sources.wakingIsOptional ? 1 : this.faultsOneIn ? this.random.below(5) / 4 : 0;
    for (let source = 0; source < sources.count; source++) {
      if (source >= network.n || share === 1 || this.random.below(100) < 100 * share)
        this.offer(sources, source);
    }
  }

  /** Nothing once the run is over. */
  next(): number | undefined {
    const { sources } = this.system;
    const { state } = this.run;
    if (this.run.atHorizon || this.run.isOutside) return undefined;
    if (sources === undefined) {
      const events = this.system.events(state);
      const mayRest = events.length > 0 && events.every((event) => this.system.isOptional?.(state, event));
      return mayRest && this.rests() ? undefined : this.oneOf(events);
    }
    const event = this.fault(sources) ?? this.quickRestart(sources) ?? this.oneOf(this.candidates(sources));
    if (event !== undefined) this.link?.before(event);
    return event;
  }

  private candidates(sources: EventSources): number[] {
    const { system, link } = this;
    const { state } = this.run;
    const interruptions = link?.interruptions(this.faultsOneIn ?? 1) ?? [];
    const due = interruptions.length > 0 ? interruptions : this.nextDue(sources);
    if (due.length > 0) return due;
    if (!endsIn(system, state))
      return system
        .events(state)
        .filter((event) => !system.isOptional?.(state, event) && !link?.isStale(event));
    return this.rests()
      ? []
      : system.events(state).filter((event) => sources.revives(event) || link?.isStale(event));
  }

  after(event: number, effect: MoveResult): void {
    const { sources, network } = this.system;
    if (sources === undefined) return;
    this.link?.after(effect);
    if (this.schedule.kind === "priority" && this.random.below(4 * network.n) === 0) {
      const node = sources.actor(event);
      this.demotions.set(node, (this.demotions.get(node) ?? 0) + 1);
    }
    for (const source of sources.enabledBy(event, effect.slots)) this.offer(sources, source);
  }

  private oneOf(events: readonly number[]): number | undefined {
    return events[events.length > 1 && this.schedule !== PLAIN ? this.random.below(events.length) : 0];
  }

  private rests(): boolean {
    return this.restsOneIn === 1 || this.random.below(this.restsOneIn) === 0;
  }

  /** Now and then, a fault or an optional action at a random source. */
  private fault(sources: EventSources): number | undefined {
    const { random, faultsOneIn } = this;
    if (faultsOneIn === undefined || random.below(Math.ceil(faultsOneIn / 4)) > 0) return undefined;
    const faults = sources.optional(this.run.state, random.below(sources.count));
    return faults[random.below(faults.length)];
  }

  private quickRestart(sources: EventSources): number | undefined {
    const source = this.queue.peek();
    if (!this.restartsQuickly || source === undefined) return undefined;
    const { state } = this.run;
    const node = sources.actor(source);
    const restart = this.system.nodes?.local(state, node).crashed
      ? sources.optional(state, node)[0]
      : undefined;
    return restart !== undefined && this.random.below(3) > 0 ? restart : undefined;
  }

  /** The events of the first source in the heap that still has any. */
  private nextDue(sources: EventSources): number[] {
    for (let time = this.queue.peekValue(); time !== undefined; time = this.queue.peekValue()) {
      const source = this.queue.pop() as number;
      this.queued[source] = 0;
      if (time < SLOW) this.now = Math.max(this.now, time);
      const events = this.due(sources, source);
      if (events.length > 0) return events;
    }
    return [];
  }

  private due(sources: EventSources, source: number): number[] {
    const events = sources.due(this.run.state, source);
    return this.link?.fresh(events) ?? events;
  }

  private offer(sources: EventSources, source: number): void {
    if (this.queued[source] === 1 || this.due(sources, source).length === 0) return;
    this.queued[source] = 1;
    this.queue.push(source, this.timeOf(source, sources.actor(source)));
  }

  private timeOf(source: number, node: number): number {
    const { kind, seed } = this.schedule;
    if (kind === "oldest-first") return ++this.now;
    if (kind === "newest-first") return -++this.now;
    // Exponential delays have no memory, so each enabled event is as likely as any other to be next.
    const delay = -Math.log((this.random.below(2 ** 30) + 1) / 2 ** 30);
    if (kind === "priority") return scramble(seed, node, this.demotions.get(node) ?? 0) + delay;
    const isSlow = kind === "slow-node" ? node === this.slow : kind === "slow-link" && source === this.slow;
    return this.now + delay + (isSlow ? SLOW : 0);
  }
}
