import { range } from "../../model/base/arrays.ts";
import { lowestBit } from "../../model/base/bits.ts";
import { Odometer } from "../../model/base/odometer.ts";
import type { Topology } from "../../model/network/network.ts";
import { type Effect, effectsOf, type MESSAGE_ACTIONS, type ScheduledAction } from "./action.ts";
import { Changes } from "./changes.ts";
import { ChannelSystem } from "./channel-system.ts";
import { Crashes } from "./crashes.ts";
import { doesNothing, type LocalState, type LocalStep } from "./local-state.ts";
import type { Setup } from "./process-system.ts";
import { EMPTY } from "./queues.ts";
import type { Pick, Sink } from "./system.ts";
import { OPTIONAL, SAME_NODES, START, STUTTER, UNFAIR, UNTOLD } from "./system.ts";

/** The fields of the environment that limit a kind of fault. Each is counted in a slot after the channels'. */
const BUDGETS = ["loss", "duplication", "crashes", "restarts"] as const;

const [LOSS, DUPLICATION, CRASHES, RESTARTS] = BUDGETS.keys();

/** What an action uses up. "none" is for one that need never happen, but may happen any number of times. */
const BUDGET_OF: Record<ScheduledAction["kind"], number | "none" | undefined> = {
  wake: undefined,
  receive: undefined,
  action: undefined,
  drop: undefined,
  lie: "none",
  lose: LOSS,
  duplicate: DUPLICATION,
  crash: CRASHES,
  restart: RESTARTS,
};

const MAX_DECODED = 1_000_000;

interface Decoded {
  readonly node: number;
  readonly place: number;
  readonly effects: readonly Effect[];
  /** The slot that counts such faults. */
  readonly counter: number | undefined;
  readonly isOptional: boolean;
}

/**
 * Asynchronous processes with faults, unordered channels, or actions that are optional or wait for idleness. This class
 * applies each action's effects as they are declared, where `ChannelSystem` is written to be fast.
 *
 * The channels to a node that is down go on working while it may yet restart: each message arrives in its turn and is
 * dropped, unless the restart comes first. Where the node is down for good they are kept empty, which saves states.
 */
export class GeneralChannelSystem extends ChannelSystem {
  override readonly wakingIsOptional: boolean;
  override readonly hasRestarts: boolean;
  private readonly isUnordered: boolean;
  /** By event. */
  private readonly decoded: (Decoded | undefined)[] = [];
  /** By node, as bits. */
  private readonly optionalActions: number[];
  private readonly idleActions: number[];
  private readonly waitsForIdleness: boolean;
  /** By the slot that counts a kind of fault, less `count`. */
  private readonly limits: number[];
  private readonly crashes: Crashes;
  private readonly changes: Changes;
  private readonly odometer = new Odometer();
  private readonly nextPick: Pick = (_, count) => this.odometer.pick(count);

  constructor(setup: Setup, network: Topology) {
    super(setup, network, BUDGETS.length);
    const marked = (flag: "optional" | "whenIdle") =>
      this.processes.map(({ signature }) =>
        signature.actions.reduce((bits, action, index) => bits | (Number(action[flag]) << index), 0),
      );
    this.wakingIsOptional = this.environment.anyInitiators ?? false;
    this.hasRestarts = Boolean(this.environment.crashes && this.environment.restarts);
    this.isUnordered = this.environment.unordered ?? false;
    this.optionalActions = marked("optional");
    this.idleActions = marked("whenIdle");
    this.waitsForIdleness = this.idleActions.some(Boolean);
    this.limits = BUDGETS.map((budget) => this.environment[budget] ?? 0);
    this.crashes = new Crashes(this, this.expander, this.faultPicks, this.count + CRASHES);
    this.changes = new Changes(this.slots);
  }

  override bound(slot: number): number {
    return slot < this.count ? super.bound(slot) : this.limits[slot - this.count] + 1;
  }

  /** It takes the common events without decoding them, and must agree with `events` and `fire`. */
  override expand(state: Int32Array, sink: Sink, redundant: number, waiting = UNTOLD): number {
    this.odometer.reset();
    const mayCrash = this.isLeft(state, CRASHES);
    const leftOut = this.expander.expand(
      state,
      sink,
      redundant,
      waiting,
      mayCrash ? this.crashes : undefined,
    );
    if (this.lies.ids.length > 0) this.expandLies(state, sink);
    if (mayCrash) this.crashes.expandBetweenSteps(state, sink);
    if (this.isLeft(state, LOSS)) this.expandAlterations(state, LOSS, sink);
    if (this.isLeft(state, DUPLICATION)) this.expandAlterations(state, DUPLICATION, sink);
    if (this.isLeft(state, RESTARTS)) this.expandDrops(state, sink);
    if (this.wakingIsOptional || this.isLeft(state, RESTARTS)) this.expandRevivals(state, sink);
    if (this.waitsForIdleness) for (const event of this.idleEvents(state)) this.fireAll(state, event, sink);
    return leftOut;
  }

  private expandLies(state: Int32Array, sink: Sink): void {
    const { expander, table, wires } = this;
    for (let slot = wires.n; slot < this.count; slot++) {
      if (!this.mayLie(state, slot)) continue;
      const { to, inPort } = wires.channels[slot - wires.n];
      for (const lie of this.lies.ids) {
        for (const step of table.all(table.receive(this.local(state, to), inPort, lie))) {
          const hints = doesNothing(step) ? STUTTER : expander.commutingWith(to, true);
          expander.apply(state, to, step, slot, EMPTY, sink, hints);
          if (step.after && this.isLeft(state, CRASHES))
            this.crashes.expand(state, to, step, slot, EMPTY, sink, hints);
        }
      }
    }
  }

  /** Losses or duplications. */
  private expandAlterations(state: Int32Array, budget: number, sink: Sink): void {
    const { queues } = this;
    const counter = this.count + budget;
    for (let slot = this.network.n; slot < this.count; slot++) {
      const queue = state[slot];
      if (queue === EMPTY || this.isDown(state, slot)) continue;
      const hints = this.expander.commutingWith(this.receivers[slot], false) | SAME_NODES;
      const takable = queues.takable(queue, this.isUnordered);
      for (let i = 0; i < takable.length; i++) {
        const { place } = takable[i];
        sink.begin();
        sink.set(slot, budget === LOSS ? queues.without(queue, place) : queues.withCopy(queue, place));
        sink.set(counter, state[counter] + 1);
        sink.end(0, hints);
      }
    }
  }

  private expandDrops(state: Int32Array, sink: Sink): void {
    for (let slot = this.network.n; slot < this.count; slot++) {
      if (state[slot] === EMPTY || !this.isDown(state, slot)) continue;
      const hints = this.expander.commutingWith(this.receivers[slot], false) | SAME_NODES;
      for (const { place } of this.queues.takable(state[slot], this.isUnordered)) {
        sink.begin();
        sink.set(slot, this.queues.without(state[slot], place));
        sink.end(0, hints);
      }
    }
  }

  /** Restarts, and wake-ups that need not happen. */
  private expandRevivals(state: Int32Array, sink: Sink): void {
    for (let node = 0; node < this.network.n; node++) {
      const local = this.local(state, node);
      if (this.wakingIsOptional && local.waitsToWake) this.fireAll(state, node, sink);
      if (local.crashed && this.mayRestart(state, node))
        this.fireAll(state, this.numbering.atNode(node, "restart"), sink);
    }
  }

  private fireAll(state: Int32Array, event: number, sink: Sink): void {
    do this.fire(state, event, this.nextPick, sink);
    while (this.odometer.advance());
  }

  override events(state: Int32Array): number[] {
    const events: number[] = [];
    for (let source = 0; source < this.count; source++) {
      this.due(state, source, events);
      this.optional(state, source, events);
    }
    return this.waitsForIdleness ? [...events, ...this.idleEvents(state)] : events;
  }

  override due(state: Int32Array, source: number, events: number[] = []): number[] {
    if (source >= this.network.n && state[source] === EMPTY) return events;
    const { awake, live } = this.local(state, this.receivers[source]);
    if (source >= this.network.n) {
      if (!live) this.addForEachMessage(state, source, "drop", events);
      else if (awake || this.wakingIsOptional) this.addForEachMessage(state, source, "receive", events);
    } else if (!live) return events;
    else if (awake)
      this.addActions(state, source, ~(this.optionalActions[source] | this.idleActions[source]), events);
    else events.push(source);
    return events;
  }

  optional(state: Int32Array, source: number, events: number[] = []): number[] {
    const { numbering, wires, lies } = this;
    if (source < wires.n) {
      const local = this.local(state, source);
      if (local.live && this.isLeft(state, CRASHES)) events.push(numbering.atNode(source, "crash"));
      if (local.crashed && this.mayRestart(state, source)) events.push(numbering.atNode(source, "restart"));
      this.addActions(state, source, this.optionalActions[source] & ~this.idleActions[source], events);
    } else if (state[source] !== EMPTY) {
      // While the receiver is down a drop does what a loss would, and a duplication can wait for the restart.
      if (this.isDown(state, source)) return events;
      if (this.isLeft(state, LOSS)) this.addForEachMessage(state, source, "lose", events);
      if (this.isLeft(state, DUPLICATION)) this.addForEachMessage(state, source, "duplicate", events);
    } else if (lies.ids.length > 0 && this.mayLie(state, source)) {
      for (const lie of lies.ids.keys()) events.push(numbering.atChannel(source, "lie", lie));
    }
    return events;
  }

  override mayRestart(state: Int32Array, node: number): boolean {
    return this.isLeft(state, RESTARTS) && this.processes[node].signature.recovers;
  }

  /** Whether the node at a channel's end has crashed. */
  private isDown(state: Int32Array, slot: number): boolean {
    return this.local(state, this.receivers[slot]).crashed;
  }

  /** A Byzantine node's channels are always empty. */
  private mayLie(state: Int32Array, slot: number): boolean {
    const { from, to } = this.wires.channels[slot - this.wires.n];
    if (!this.local(state, from).byzantine) return false;
    const { live, awake } = this.local(state, to);
    return live && (awake || this.wakingIsOptional);
  }

  revives(event: number): boolean {
    return (
      event >= this.count &&
      this.decodedOf(event).effects.some(({ kind }) => kind === "run" || kind === "recover")
    );
  }

  override fairnessOf(event: number): number {
    if (this.decodedOf(event).isOptional || (event < this.network.n && this.wakingIsOptional)) return UNFAIR;
    return event % this.count < this.network.n ? event : event % this.count;
  }

  /** No fault has to happen. Nor does a wake-up, under any initiators, once some node has woken. */
  isOptional(state: Int32Array, event: number): boolean {
    if (event >= this.network.n) return this.decodedOf(event).isOptional;
    return (
      this.wakingIsOptional &&
      this.processes.some(({ signature }, node) => signature.wakes && this.local(state, node).awake)
    );
  }

  override mayEnd(state: Int32Array): boolean {
    return (
      this.isIdle(state) &&
      (!this.waitsForIdleness || this.idleEvents(state).every((event) => this.isOptional(state, event)))
    );
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) {
      this.start(pick, sink);
      return;
    }
    const { node, place, effects, counter } = this.decodedOf(event);
    const { changes, queues, table, wires } = this;
    const before = this.local(state, node);
    let hints = this.isOptional(state, event) ? OPTIONAL : 0;
    let steps: readonly LocalStep[] | undefined;
    // A restart is counted before `recover` sends, since it may be the last that another node could have had.
    const counted = counter === this.count + RESTARTS ? state.with(counter, state[counter] + 1) : state;
    changes.begin(state);
    for (const effect of effects) {
      const slot = "channel" in effect ? wires.n + effect.channel : node;
      switch (effect.kind) {
        case "deliver":
          steps = table.receive(before, wires.channels[effect.channel].inPort, queues.at(state[slot], place));
          changes.set(slot, queues.without(state[slot], place));
          break;
        case "forge":
          steps = table.receive(before, wires.channels[effect.channel].inPort, this.lies.ids[place]);
          break;
        case "drop":
          changes.set(slot, queues.without(state[slot], place));
          break;
        case "copy":
          changes.set(slot, queues.withCopy(state[slot], place));
          break;
        case "stop":
          this.crashes.stop(state, node, table.crash(before), changes);
          break;
        case "run":
          steps ??= this.unprompted(before, event);
          break;
        case "recover":
          steps = table.recover(before);
          for (let other = wires.n; other < this.count; other++) {
            const to = this.receivers[other];
            if (to !== node && !this.mayReceive(counted, to)) changes.set(other, EMPTY);
          }
          break;
        default:
          // Only a start or a round has these. Any other effect that is left out above is a compile error.
          effect.kind satisfies "deliverAll" | "dropAll" | "corrupt";
      }
    }
    if (counter !== undefined) changes.set(counter, state[counter] + 1);
    let step = steps && table.one(steps, node, pick);
    if (step?.thrown) {
      sink.threw(node, step.thrown, step);
      return;
    }
    if (step) {
      if (this.isLeft(state, CRASHES)) step = this.crashes.during(counted, node, step, pick);
      this.take(counted, node, step);
      if (step.after?.crashed) hints = OPTIONAL;
      else if (hints === OPTIONAL && doesNothing(step)) hints = STUTTER;
    }
    sink.begin();
    changes.writeTo(sink);
    if (step) sink.took(node, step);
    sink.end(step?.sent.length ?? 0, hints);
  }

  protected override isEnabled(state: Int32Array, event: number): boolean {
    const source = event % this.count;
    if (this.due(state, source, this.optional(state, source)).includes(event)) return true;
    return (
      source < this.network.n && this.idleActions[source] !== 0 && this.idleEvents(state).includes(event)
    );
  }

  /** A message that could never be received is left out. */
  private take(state: Int32Array, node: number, { after, sent }: LocalStep): void {
    const { changes, queues } = this;
    changes.set(node, (after as LocalState).id);
    for (const { port, message } of sent) {
      const slot = this.outSlots[node][port];
      const to = this.receivers[slot];
      if (to !== node && !this.mayReceive(state, to)) continue;
      const queue = changes.get(slot);
      changes.set(
        slot,
        this.isUnordered ? queues.insert(queue, message, this.table) : queues.push(queue, message),
      );
    }
    if (after?.crashed) this.crashes.stop(state, node, after, changes);
  }

  /** Whether no wake-up, receipt, drop or ordinary action is owed. */
  private isIdle(state: Int32Array): boolean {
    const { n } = this.network;
    for (let slot = n; slot < this.count; slot++) {
      if (
        state[slot] !== EMPTY &&
        (this.wakingIsOptional || !this.local(state, this.receivers[slot]).waitsToWake)
      )
        return false;
    }
    return range(n).every((node) => this.due(state, node).every((event) => this.isOptional(state, event)));
  }

  private idleEvents(state: Int32Array): number[] {
    const events: number[] = [];
    if (this.isIdle(state))
      for (const [node, bits] of this.idleActions.entries()) this.addActions(state, node, bits, events);
    return events;
  }

  private addActions(state: Int32Array, node: number, among: number, events: number[]): void {
    if (among === 0) return;
    for (let left = this.table.enabledActions(this.local(state, node)) & among; left !== 0; left &= left - 1)
      events.push(this.numbering.ofAction(node, lowestBit(left)));
  }

  /** For each message that could come next. Equal messages are one. */
  private addForEachMessage(
    state: Int32Array,
    source: number,
    kind: (typeof MESSAGE_ACTIONS)[number],
    events: number[],
  ): void {
    for (const { place } of this.queues.takable(state[source], this.isUnordered))
      events.push(this.numbering.atChannel(source, kind, place));
  }

  private decodedOf(event: number): Decoded {
    let decoded = event < this.decoded.length ? this.decoded[event] : undefined;
    if (decoded === undefined) {
      const action = this.numbering.actionOf(event);
      const { node, kind } = action;
      const budget = BUDGET_OF[kind];
      const isMarked =
        kind === "action" &&
        this.processes[node].signature.actions[this.numbering.actionIndexOf(event)].optional;
      decoded = {
        node,
        place: this.numbering.placeOf(event),
        effects: effectsOf(action),
        counter: budget === undefined || budget === "none" ? undefined : this.count + budget,
        isOptional: budget !== undefined || isMarked,
      };
      // An array with wide gaps would turn into a slow dictionary, and a lie's number can be very large.
      while (this.decoded.length <= event && event < MAX_DECODED) this.decoded.push(undefined);
      if (event < MAX_DECODED) this.decoded[event] = decoded;
    }
    return decoded;
  }

  private isLeft(state: Int32Array, budget: number): boolean {
    return state[this.count + budget] < this.limits[budget];
  }
}
