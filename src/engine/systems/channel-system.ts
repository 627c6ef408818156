import { InternalError } from "../../model/base/errors.ts";
import { Odometer } from "../../model/base/odometer.ts";
import { altersRuns } from "../../model/network/environment.ts";
import type { Topology } from "../../model/network/network.ts";
import { indexOfValue } from "../../usercode/key-order.ts";
import type { ReplayStep, ScheduledAction } from "./action.ts";
import type { BaseSystem, EventSources } from "./automaton-system.ts";
import { ChannelNetwork } from "./channel-network.ts";
import { EMPTY } from "./channels.ts";
import { EVENT_KINDS, type EventKind, RECEIVE, WAKE } from "./event-kinds.ts";
import { Expander } from "./expander.ts";
import { FairLossLinks } from "./fair-loss.ts";
import { doesNothing } from "./local-state.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import type { Setup } from "./process-system.ts";
import type { Pick, Sink, System } from "./system.ts";
import { OPTIONAL, SAME_NODES, START, STUTTER, UNFAIR, UNTOLD } from "./system.ts";

const AT_NODES = EVENT_KINDS.filter(({ at }) => at === "node");
const AT_CHANNELS = EVENT_KINDS.filter(({ at }) => at === "channel");

/**
 * Asynchronous processes as a transition system. All that it knows of an event comes from `EVENT_KINDS`, but a search
 * leaves the commonest events to the `Expander`, which is tuned by hand.
 *
 * An event's number is its source's, plus `count` times a number for its kind and variant. So a wake-up, or the receipt
 * of a channel's first message, has the number of its source.
 */
export class ChannelSystem extends ChannelNetwork implements EventSources {
  readonly sources: EventSources = this;
  readonly isOptional: System["isOptional"];
  readonly fairLoss = this.channels.isSet ? new FairLossLinks(this) : undefined;
  readonly expander = new Expander(this);
  /** The kinds that can occur here, by when a run must take them. */
  private readonly owedKinds: readonly EventKind[];
  private readonly optionalKinds: readonly EventKind[];
  private readonly idleKinds: readonly EventKind[];
  /** The kinds that the expander does not take. */
  private readonly otherKinds: readonly EventKind[];
  private readonly hasActions: boolean;
  private readonly odometer = new Odometer();
  private readonly nextPick: Pick = (_, count) => this.odometer.pick(count);

  /** The channel system inside any wrappers, for code that is only ever given asynchronous processes. */
  static under({ nodes }: BaseSystem): ChannelSystem {
    if (nodes instanceof ChannelSystem) return nodes;
    throw new InternalError("only asynchronous processes have channels");
  }

  constructor(setup: Setup, network: Topology) {
    super(setup, network);
    const kinds = EVENT_KINDS.filter(
      ({ budget, occursIn }) => (!budget || this.budgets[budget].limit > 0) && (occursIn?.(this) ?? true),
    );
    this.owedKinds = kinds.filter(({ optional, whenIdle }) => !optional && !whenIdle);
    this.optionalKinds = kinds.filter(({ optional, whenIdle }) => optional && !whenIdle);
    this.idleKinds = kinds.filter(({ whenIdle }) => whenIdle);
    this.otherKinds = kinds.filter((kind) =>
      kind === WAKE ? this.wakingIsOptional : kind !== RECEIVE && (kind.name !== "action" || kind.whenIdle),
    );
    this.hasActions = kinds.some(({ name }) => name === "action");
    if (this.owedKinds.length < kinds.length || altersRuns(network.wiring.environment))
      this.isOptional = (state, event) => this.isOptionalIn(state, this.kindOf(event));
  }

  expand(state: Int32Array, sink: Sink, sleepSet: number, waiting = UNTOLD): number {
    const leftOut = this.expander.expand(state, sink, sleepSet, waiting);
    for (let i = 0; i < this.otherKinds.length; i++) this.expandKind(state, this.otherKinds[i], sink);
    return leftOut;
  }

  events(state: Int32Array): number[] {
    const events: number[] = [];
    for (let source = 0; source < this.count; source++) {
      this.due(state, source, events);
      this.optional(state, source, events);
    }
    return this.idleEvents(state, events);
  }

  due(state: Int32Array, source: number, events: number[] = []): number[] {
    return this.collect(state, this.owedKinds, source, events);
  }

  optional(state: Int32Array, source: number, events: number[] = []): number[] {
    return this.collect(state, this.optionalKinds, source, events);
  }

  mayEnd(state: Int32Array): boolean {
    return this.isIdle(state) && this.idleEvents(state).every((event) => this.kindOf(event).optional);
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) this.start(pick, sink);
    else this.take(state, this.kindOf(event), event % this.count, this.variantOf(event), pick, sink);
  }

  actor(event: number): number {
    return this.receivers[event % this.count];
  }

  /** A fair run serves each action of a node, and each channel, whichever of its messages it takes. A set has a group for each. */
  fairnessOf(event: number, state: Int32Array): number {
    if (this.fairLoss && this.kindOf(event) === RECEIVE)
      return this.fairLoss.groupOf(event % this.count, this.messageOf(state, event));
    if (event < this.count) return this.isOptionalIn(state, this.kindOf(event)) ? UNFAIR : event;
    const { optional, at } = this.kindOf(event);
    return optional ? UNFAIR : at === "node" ? event : event % this.count;
  }

  isStrong(group: number): boolean {
    if (this.kindOf(group).name !== "action") return false;
    return this.processes[this.actor(group)].signature.actions[this.variantOf(group)].strong;
  }

  revives(event: number): boolean {
    const { call, name } = this.kindOf(event);
    // A network at rest can lose only a message that is refused, and the next in its channel may be accepted.
    return event >= this.count && (call !== undefined || name === "lose");
  }

  enabledBy(event: number, changed: readonly number[]): number[] {
    const sources = changed.filter((slot) => slot >= this.network.n && slot < this.count);
    const node = this.actor(event);
    if (this.hasActions || event >= this.count) sources.push(node);
    // A node that wakes begins to listen, and any event at a node may change what it accepts.
    return event === node || this.hasRefusals ? [...sources, ...this.inSlots[node]] : sources;
  }

  decode(state: Int32Array, { event, picks = NO_PICKS }: Move): ReplayStep {
    if (event === START) return this.faultPicks.decode({ kind: "start" }, picks);
    const isFromSet = this.channels.isSet && this.kindOf(event) === RECEIVE;
    const named = isFromSet && { text: this.table.messages.text(this.messageOf(state, event)) };
    return this.faultPicks.decode({ ...this.actionOf(event), ...named }, picks);
  }

  encode(state: Int32Array, step: ReplayStep): Move | undefined {
    const { action } = step;
    const picks = this.faultPicks.encode(step);
    if (action.kind === "start") return { event: START, picks };
    if (!("node" in action)) return undefined;
    const source = "channel" in action ? this.network.n + action.channel : action.node;
    if (source >= this.count) return undefined;
    const enabled = this.idleEvents(state, this.optional(state, source, this.due(state, source)));
    const { texts } = this.lies;
    let wanted = "place" in action ? this.placeOf(state, action) : variantIn(action);
    if (action.kind === "lie") wanted = texts[indexOfValue(texts, action.message)];
    const isWanted = (other: ScheduledAction) => other.kind === action.kind && variantIn(other) === wanted;
    const event = enabled.find((each) => each % this.count === source && isWanted(this.actionOf(each)));
    return event === undefined ? undefined : { event, picks };
  }

  /** Where a recorded receipt's message is now. In a set that depends on all else that was sent, so its text decides. */
  private placeOf(
    state: Int32Array,
    { channel, place, text }: { channel: number; place: number; text?: string },
  ) {
    if (text === undefined) return place;
    const texts = this.inFlight(state, channel).map((message) => this.table.messages.text(message));
    return texts[place] === text ? place : indexOfValue(texts, text);
  }

  private messageOf(state: Int32Array, event: number): number {
    return this.channels.at(state[event % this.count], this.variantOf(event));
  }

  private expandKind(state: Int32Array, kind: EventKind, sink: Sink): void {
    if (!this.hasBudget(state, kind) || (kind.whenIdle && !this.isIdle(state))) return;
    const { odometer, nextPick, expander, receivers } = this;
    const [first, end] = kind.at === "node" ? [0, this.network.n] : [this.network.n, this.count];
    odometer.reset();
    for (let source = first; source < end; source++) {
      if (kind.leaves !== undefined && state[source] === EMPTY) continue;
      const variants = kind.enabled(this, state, source);
      const sleepSet = kind.commutes ? expander.commutingWith(receivers[source], kind.call !== undefined) : 0;
      for (let i = 0; i < variants.length; i++) {
        do this.take(state, kind, source, variants[i], nextPick, sink, sleepSet);
        while (kind.call !== undefined && odometer.advance());
      }
    }
  }

  /** One outcome of one event. A search gives the successor's `sleepSet`, and need not be told what is optional. */
  private take(
    state: Int32Array,
    kind: EventKind,
    source: number,
    variant: number,
    pick: Pick,
    sink: Sink,
    sleepSet?: number,
  ): void {
    const node = this.receivers[source];
    let step = kind.call && this.table.one(kind.call(this, state, source, variant), node, pick);
    if (step?.thrown) {
      sink.threw(node, step.thrown, step);
      return;
    }
    const budget = kind.budget && this.budgets[kind.budget];
    // A restart is counted before `recover` sends, since it may be the last that another node could have had.
    const counted = step && budget ? state.with(budget.slot, state[budget.slot] + 1) : state;
    const crashesLeft = step ? this.budgets.crashes.left(state) : 0;
    if (step && crashesLeft > 0) step = this.cutShort(counted, node, step, pick);
    const isCut = step?.after?.crashed ?? false;
    let hints: number;
    if (step && !isCut && doesNothing(step) && this.isOptionalIn(state, kind)) hints = STUTTER;
    else if (sleepSet === undefined) hints = isCut || this.isOptionalIn(state, kind) ? OPTIONAL : 0;
    else if (isCut) hints = this.expander.afterCut(state, sleepSet);
    else hints = kind.apply || step?.after !== step?.before ? sleepSet : sleepSet | SAME_NODES;
    const rest = kind.leaves?.(this.channels, state[source], variant) ?? state[source];
    sink.begin();
    if (source !== node) sink.set(source, rest);
    budget?.spend(state, sink);
    kind.apply?.(this, counted, source, sink);
    if (step) this.expander.write(counted, node, step, source, rest, sink);
    sink.end(step ? step.sent.length : 0, hints);
  }

  /** Adds the enabled events of these kinds at one source. */
  private collect(
    state: Int32Array,
    kinds: readonly EventKind[],
    source: number,
    events: number[],
  ): number[] {
    const peers = this.kindsAt(source);
    for (let i = 0; i < kinds.length; i++) {
      const variants = this.enabledAt(state, kinds[i], source);
      for (let j = 0; j < variants.length; j++)
        events.push(source + this.count * (peers.indexOf(kinds[i]) + peers.length * variants[j]));
    }
    return events;
  }

  private enabledAt(state: Int32Array, kind: EventKind, source: number): readonly number[] {
    if ((kind.at === "node") !== source < this.network.n) return NONE;
    if (kind.leaves !== undefined && state[source] === EMPTY) return NONE;
    return this.hasBudget(state, kind) ? kind.enabled(this, state, source) : NONE;
  }

  private hasBudget(state: Int32Array, { budget }: EventKind): boolean {
    return budget === undefined || this.budgets[budget].left(state) > 0;
  }

  private isOptionalIn(state: Int32Array, kind: EventKind): boolean {
    return kind.optional || (kind.isExcused?.(this, state) ?? false);
  }

  /** Whether no event is owed, but for those that wait for just that. Receipts are looked for first, as most likely. */
  private isIdle(state: Int32Array): boolean {
    for (let slot = this.network.n; slot < this.count && !this.channels.isSet; slot++)
      if (state[slot] !== EMPTY && RECEIVE.enabled(this, state, slot).length > 0) return false;
    for (const kind of this.owedKinds) {
      if (kind === RECEIVE || this.isOptionalIn(state, kind)) continue;
      for (let source = 0; source < this.count; source++)
        if (this.enabledAt(state, kind, source).length > 0) return false;
    }
    return true;
  }

  private idleEvents(state: Int32Array, events: number[] = []): number[] {
    if (this.idleKinds.length === 0 || !this.isIdle(state)) return events;
    for (let source = 0; source < this.count; source++) this.collect(state, this.idleKinds, source, events);
    return events;
  }

  private kindsAt(source: number): readonly EventKind[] {
    return source < this.network.n ? AT_NODES : AT_CHANNELS;
  }

  private kindOf(event: number): EventKind {
    if (event < this.count) return event < this.network.n ? WAKE : RECEIVE;
    const peers = this.kindsAt(event % this.count);
    return peers[Math.floor(event / this.count) % peers.length];
  }

  private variantOf(event: number): number {
    return Math.floor(event / this.count / this.kindsAt(event % this.count).length);
  }

  private actionOf(event: number): ScheduledAction {
    return this.kindOf(event).describe(this, event % this.count, this.variantOf(event));
  }
}

const NONE: readonly number[] = [];

/** What tells apart the events of one kind at one source. */
function variantIn(action: ScheduledAction): string | number | false {
  return "name" in action
    ? action.name
    : "message" in action
      ? action.message
      : "place" in action && action.place;
}
