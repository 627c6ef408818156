import { countBits, lowestBit } from "../../model/base/bits.ts";
import { Odometer } from "../../model/base/odometer.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { ChannelNetwork } from "./channel-network.ts";
import { type Channels, EMPTY } from "./channels.ts";
import { EventBits, MAX_BITS, WAKE_PORT } from "./event-bits.ts";
import { doesNothing, type LocalState, type LocalStep } from "./local-state.ts";
import type { StepTable } from "./step-table.ts";
import { type Pick, SAME_NODES, type Sink, STUTTER, UNTOLD } from "./system.ts";

/** A wake-up or an action takes no message, so it has just one variant. */
const ONE_VARIANT = [0];

/**
 * Builds a state's successors under the ordinary events: receipts, wake-ups that are owed, and actions that do not wait
 * for idleness. A search spends most of its time here.
 *
 * It keeps *sleep sets*. Steps of different nodes commute, as do two receipts that one node ignores. So after a step, an
 * event that commutes with it and was tried before it is asleep: the run that takes that event first is as short, and
 * comes sooner in the search. The same states are found in the same order, but most duplicates are never built. Only a
 * *deterministic* event is put to sleep, which is one whose handler has a single outcome and does not throw.
 */
export class Expander {
  /** The deterministic events of the state being expanded that have been taken so far, or were asleep in it. */
  private earlier = 0;
  /** Whether a node may still crash in that state. */
  private mayCrash = false;
  /** The first expansion makes these, since a single run has no use for them. */
  private eventBits: EventBits | undefined;
  /** This is `eventBits.ofSlot`, or zeros until that exists. */
  private bitsOfSlots: Int32Array;
  private readonly table: StepTable;
  private readonly channels: Channels;
  /** Whether some node may be unable to receive. */
  private readonly losesNodes: boolean;
  private readonly odometer = new Odometer();
  private readonly nextPick: Pick = (_, count) => this.odometer.pick(count);

  constructor(private readonly network: ChannelNetwork) {
    this.bitsOfSlots = new Int32Array(network.count);
    this.table = network.table;
    this.channels = network.channels;
    this.losesNodes = Boolean(network.environment.crashes || network.environment.byzantine);
  }

  /** Returns how many transitions it left out. `told` is what `EventBits.waitingIn` would give, or `UNTOLD`. */
  expand(state: Int32Array, sink: Sink, sleepSet: number, told: number): number {
    const bits = this.eventBits ?? this.numberEvents();
    const { nodes, slots, ports } = bits;
    const { table, channels } = this;
    const waiting = told < 0 ? bits.waitingIn(state) : told;
    const mayCrash = this.losesNodes && this.network.budgets.crashes.left(state) > 0;
    this.mayCrash = mayCrash;
    this.earlier = sleepSet;
    for (let left = bits.enabled(state, waiting) & ~sleepSet; left !== 0; left &= left - 1) {
      const event = lowestBit(left);
      const node = nodes[event];
      const slot = slots[event];
      // Most events are receipts with one outcome, which need none of the loops of `take`.
      if (slot !== node && channels.isFifo) {
        const steps = table.receive(this.local(state, node), ports[event], channels.at(state[slot], 0));
        const step = steps[0];
        if (steps.length === 1 && step.after !== undefined && (!mayCrash || step.sent.length === 0)) {
          let hints = this.earlier & ~bits.ofNode[node];
          if (doesNothing(step)) hints |= this.ignoredBy(state, node, bits);
          this.apply(state, node, step, slot, channels.without(state[slot], 0), sink, hints, waiting);
          this.earlier |= 1 << event;
          continue;
        }
      }
      if (this.take(state, bits, event, sink, waiting)) this.earlier |= 1 << event;
    }
    if (bits.numbered === MAX_BITS) {
      for (let event = MAX_BITS; event < bits.slots.length; event++)
        if (bits.isEnabled(state, event)) this.take(state, bits, event, sink, waiting);
    }
    return channels.isFifo && !mayCrash ? countBits(sleepSet) : this.countTransitions(state, bits, sleepSet);
  }

  /** Every outcome of one node's wake-up or receipts. It is for reliable FIFO channels, and keeps no sleep sets. */
  expandNode(state: Int32Array, node: number, sink: Sink): void {
    const { table, channels } = this;
    const local = this.local(state, node);
    if (!local.awake) {
      for (const step of table.all(table.wake(local))) this.apply(state, node, step, node, EMPTY, sink, 0);
      return;
    }
    const inSlots = this.network.inSlots[node];
    for (let port = 0; port < inSlots.length; port++) {
      const contents = state[inSlots[port]];
      if (contents === EMPTY) continue;
      const steps = table.all(table.receive(local, port, channels.at(contents, 0)));
      for (let i = 0; i < steps.length; i++)
        this.apply(state, node, steps[i], inSlots[port], channels.without(contents, 0), sink, 0);
    }
  }

  /** The sleep set after something has happened at this node, in the state that was expanded last. */
  commutingWith(node: number, sends: boolean): number {
    const { ofNode, fromNode } = this.eventBits ?? this.numberEvents();
    // Without FIFO, a new message may be the next to arrive, which is a receipt that has not been tried.
    return this.earlier & ~(sends && !this.channels.isFifo ? ofNode[node] | fromNode[node] : ofNode[node]);
  }

  /**
   * The sleep set after a step that a crash cuts short. Two such steps need not commute, since the first may leave no
   * node to hear of the second. So the whole step's sleep set carries over only if this crash is the last.
   */
  afterCut(state: Int32Array, sleepSet: number): number {
    return this.network.budgets.crashes.left(state) === 1 ? sleepSet : 0;
  }

  /** The hints of a successor, for its image under a symmetry. `images` is by slot. */
  movedHints(hints: number, images: Int32Array): number {
    return this.eventBits?.moved(hints & ~SAME_NODES, images) ?? 0;
  }

  /**
   * Writes a step that did not throw into a successor, and returns the bits of the channels that it sends on. `source`
   * is the node or the channel that it reads, and `rest` is what the caller has left in that channel.
   */
  write(state: Int32Array, node: number, step: LocalStep, source: number, rest: number, sink: Sink): number {
    const after = step.after as LocalState;
    sink.set(node, after.id);
    const reached = step.sent.length > 0 ? this.send(state, node, step, source, rest, sink) : 0;
    if (after.crashed) {
      this.network.stop(state, node, after, sink);
      this.network.budgets.crashes.spend(state, sink);
    }
    sink.took(node, step);
    return reached;
  }

  /** Gives the sink the successor for one step, or its exception. If the source is the node, `rest` must be `EMPTY`. */
  private apply(
    state: Int32Array,
    node: number,
    step: LocalStep,
    source: number,
    rest: number,
    sink: Sink,
    hints: number,
    waiting = UNTOLD,
  ): void {
    if (step.after === undefined) {
      sink.threw(node, step.thrown as Thrown, step);
      return;
    }
    sink.begin();
    if (source !== node) sink.set(source, rest);
    // The source stops waiting if `rest` is empty. The shift makes a mask of that, which saves a branch.
    const stillWaiting = waiting < 0 ? UNTOLD : waiting & ~(this.bitsOfSlots[source] & ((rest - 1) >> 31));
    const reached = this.write(state, node, step, source, rest, sink);
    sink.end(
      step.sent.length,
      step.after === step.before ? hints | SAME_NODES : hints,
      stillWaiting | reached,
    );
  }

  /** A message that could never be received is left out. */
  private send(state: Int32Array, node: number, step: LocalStep, source: number, rest: number, sink: Sink) {
    const { network, channels } = this;
    const { sent } = step;
    const outSlots = network.outSlots[node];
    // A node may send into the channel that it has just read, if that leads to itself.
    let slot = source;
    let contents = rest;
    let reached = 0;
    for (let i = 0; i < sent.length; i++) {
      const target = outSlots[sent[i].port];
      if (this.losesNodes) {
        const to = network.receivers[target];
        if (to !== node && !network.mayReceive(state, to)) continue;
      }
      if (target !== slot) contents = target === source ? rest : state[target];
      slot = target;
      contents = channels.add(contents, sent[i].message);
      sink.set(slot, contents);
      reached |= this.bitsOfSlots[slot];
    }
    return reached;
  }

  private numberEvents(): EventBits {
    this.eventBits = new EventBits(this.network);
    this.bitsOfSlots = this.eventBits.ofSlot;
    return this.eventBits;
  }

  /** Takes every outcome of an event, with each message that may come next. Returns whether it is deterministic. */
  private take(state: Int32Array, bits: EventBits, event: number, sink: Sink, waiting: number): boolean {
    const node = bits.nodes[event];
    const slot = bits.slots[event];
    const places = slot === node ? ONE_VARIANT : this.channels.places(state[slot]);
    let isDeterministic = true;
    for (let i = 0; i < places.length; i++) {
      const steps = this.table.all(this.stepsOf(state, bits, event, places[i]));
      if (steps.length !== 1) isDeterministic = false;
      const rest = slot === node ? EMPTY : this.channels.without(state[slot], places[i]);
      for (let outcome = 0; outcome < steps.length; outcome++) {
        const step = steps[outcome];
        let hints = this.commutingWith(node, step.sent.length > 0);
        if (doesNothing(step)) {
          if (slot !== node) hints |= this.channels.isSet ? 0 : this.ignoredBy(state, node, bits);
          else if (this.network.processes[node].signature.actions[bits.ports[event]].optional)
            hints = STUTTER;
        }
        this.apply(state, node, step, slot, rest, sink, hints, waiting);
        if (step.after === undefined || hints === STUTTER) isDeterministic = false;
        else if (this.mayCrash && step.sent.length > 0)
          this.applyCuts(state, node, step, slot, rest, sink, hints);
      }
    }
    return isDeterministic;
  }

  /** Gives the sink each way in which a crash could cut the step short. */
  private applyCuts(
    state: Int32Array,
    node: number,
    whole: LocalStep,
    source: number,
    rest: number,
    sink: Sink,
    hints: number,
  ): void {
    this.odometer.reset();
    do {
      const step = this.network.cutShort(state, node, whole, this.nextPick);
      if (step !== whole) this.apply(state, node, step, source, rest, sink, this.afterCut(state, hints));
    } while (this.odometer.advance());
  }

  /** How many transitions these deterministic events would have given. */
  private countTransitions(state: Int32Array, bits: EventBits, events: number): number {
    let count = 0;
    for (let left = events; left !== 0; left &= left - 1) {
      const event = lowestBit(left);
      const node = bits.nodes[event];
      const places =
        bits.slots[event] === node ? ONE_VARIANT : this.channels.places(state[bits.slots[event]]);
      count += places.length;
      for (let i = 0; this.mayCrash && i < places.length; i++)
        count += this.network.countCuts(state, node, this.stepsOf(state, bits, event, places[i])[0]);
    }
    return count;
  }

  private stepsOf(state: Int32Array, bits: EventBits, event: number, place: number): readonly LocalStep[] {
    const node = bits.nodes[event];
    const slot = bits.slots[event];
    const port = bits.ports[event];
    const local = this.local(state, node);
    if (slot !== node) return this.table.receive(local, port, this.channels.at(state[slot], place));
    return port === WAKE_PORT ? this.table.wake(local) : this.table.act(local, port);
  }

  /** Those of a node's earlier receipts that it would ignore. */
  private ignoredBy(state: Int32Array, node: number, { slots, ports, ofNode, receipts }: EventBits): number {
    const local = this.local(state, node);
    const { channels } = this;
    let ignored = 0;
    for (let left = this.earlier & ofNode[node] & receipts; left !== 0; left &= left - 1) {
      const bit = lowestBit(left);
      const contents = state[slots[bit]];
      if (!channels.isFifo && channels.places(contents).length > 1) continue;
      if (doesNothing(this.table.receive(local, ports[bit], channels.at(contents, 0))[0]))
        ignored |= 1 << bit;
    }
    return ignored;
  }

  private local(state: Int32Array, node: number): LocalState {
    return this.network.processes[node].states[state[node]];
  }
}
