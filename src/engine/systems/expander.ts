import { countBits, lowestBit } from "../../model/base/bits.ts";
import type { Environment } from "../../model/network/environment.ts";
import type { Thrown } from "../../usercode/program.ts";
import { EventBits, MAX_BITS, type Ports, WAKE } from "./event-bits.ts";
import { doesNothing, type LocalState, type LocalStep, NO_MESSAGE } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import { EMPTY, type Placed, type Queues } from "./queues.ts";
import { SAME_NODES, type Sink, STUTTER, UNTOLD } from "./system.ts";

export interface Channels extends Ports {
  readonly queues: Queues;
  readonly environment: Environment;
  readonly receivers: readonly number[];
  /** Whether the node could come back if it were down. */
  mayRestart(state: Int32Array, node: number): boolean;
  /** Whether the node could ever receive a message that is sent now. */
  mayReceive(state: Int32Array, node: number): boolean;
}

/** The ways in which a crash could cut a step short. */
export interface CutsShort {
  count(state: Int32Array, node: number, step: LocalStep): number;
  /** It takes what `Expander.apply` takes. */
  expand(
    state: Int32Array,
    node: number,
    step: LocalStep,
    source: number,
    rest: number,
    sink: Sink,
    hints: number,
  ): void;
}

/** Stands for the message of a wake-up or an action. */
const UNPROMPTED: readonly Placed[] = [{ place: 0, message: NO_MESSAGE }];

/**
 * Builds the successors of a state under its ordinary events, without decoding them.
 *
 * Steps of different nodes commute, as do two receipts that one node ignores. So after a step, such an event that could
 * have come first is redundant: the run that takes it first is as short and comes sooner in the search. States are found
 * in the same order as without this, with most duplicates never built. Only a sure event is marked: one whose handler
 * has a single outcome, and does not throw.
 */
export class Expander {
  /** The sure events of the state in hand that have been taken, or were redundant. */
  private earlier = 0;
  private eventBits: EventBits | undefined;
  /** Its `ofSlot`. Until then, no step is told what waits. */
  private bitsOfSlots: Int32Array;
  private readonly table: StepTable;
  private readonly queues: Queues;
  private readonly isUnordered: boolean;
  private readonly losesNodes: boolean;

  constructor(private readonly system: Channels) {
    const { unordered = false, crashes, byzantine } = system.environment;
    this.bitsOfSlots = new Int32Array(system.count);
    this.table = system.table;
    this.queues = system.queues;
    this.isUnordered = unordered;
    this.losesNodes = Boolean(crashes || byzantine);
  }

  /**
   * Returns how many transitions it left out. `told` is `waitingIn(state)`, or `UNTOLD`. `cuts` is for a state in which
   * a node may yet crash.
   */
  expand(state: Int32Array, sink: Sink, redundant: number, told: number, cuts?: CutsShort): number {
    const bits = this.eventBits ?? this.numberEvents();
    const { nodes, slots, ports } = bits;
    const { table, queues } = this;
    const waiting = told < 0 ? bits.waitingIn(state) : told;
    this.earlier = redundant;
    for (let left = bits.enabled(state, waiting) & ~redundant; left !== 0; left &= left - 1) {
      const event = lowestBit(left);
      const node = nodes[event];
      const slot = slots[event];
      // Most events are receipts with one outcome, which need none of the loops of `take`.
      if (slot !== node && cuts === undefined && !this.isUnordered) {
        const local = this.local(state, node);
        const steps = table.receive(local, ports[event], queues.head(state[slot]));
        const step = steps[0];
        if (steps.length === 1 && step.after !== undefined) {
          let hints = this.earlier & ~bits.ofNode[node];
          if (doesNothing(step)) hints |= this.ignoredBy(state, node);
          this.apply(state, node, step, slot, queues.pop(state[slot]), sink, hints, waiting);
          this.earlier |= 1 << event;
          continue;
        }
      }
      if (this.take(state, bits, event, sink, waiting, cuts)) this.earlier |= 1 << event;
    }
    if (bits.numbered === MAX_BITS) {
      for (let event = MAX_BITS; event < bits.slots.length; event++)
        if (bits.isEnabled(state, event)) this.take(state, bits, event, sink, waiting, cuts);
    }
    return cuts === undefined && !this.isUnordered
      ? countBits(redundant)
      : this.countTransitions(state, redundant, cuts);
  }

  /** The events that are redundant after something has happened at this node, in the state that was expanded last. */
  commutingWith(node: number, sends: boolean): number {
    const { ofNode, fromNode } = this.eventBits as EventBits;
    // A new message may be taken first from an unordered channel, which the earlier receipts did not do.
    return this.earlier & ~(this.isUnordered && sends ? ofNode[node] | fromNode[node] : ofNode[node]);
  }

  /** The hints of a successor, for its image under a symmetry. `images` is by slot. */
  movedHints(hints: number, images: Int32Array): number {
    return this.eventBits?.moved(hints & ~SAME_NODES, images) ?? 0;
  }

  /**
   * `source` is the slot of the channel that the step reads, and `rest` what it leaves there. For a step that reads
   * none, they are the node and `EMPTY`.
   */
  apply(
    state: Int32Array,
    node: number,
    step: LocalStep,
    source: number,
    rest: number,
    sink: Sink,
    hints: number,
    waiting = UNTOLD,
  ): void {
    const { after, sent } = step;
    if (after === undefined) {
      sink.threw(node, step.thrown as Thrown, step);
      return;
    }
    sink.begin();
    sink.set(node, after.id);
    if (source !== node) sink.set(source, rest);
    // The source has nothing left if its channel is now empty, or if it is the node.
    let next = waiting < 0 ? UNTOLD : waiting & ~(this.bitsOfSlots[source] & ((rest - 1) >> 31));
    if (sent.length > 0) next |= this.send(state, node, step, source, rest, sink);
    sink.took(node, step);
    sink.end(sent.length, after === step.before ? hints | SAME_NODES : hints, next);
  }

  /** A message that could never be received is left out. Returns the bits of the channels that get one. */
  send(
    state: Int32Array,
    node: number,
    { sent }: LocalStep,
    source: number,
    rest: number,
    sink: Sink,
  ): number {
    const { system, queues } = this;
    const outSlots = system.outSlots[node];
    // On a ring of one, a node sends into the channel that it has just read.
    let slot = source;
    let queue = rest;
    let reached = 0;
    for (let i = 0; i < sent.length; i++) {
      const target = outSlots[sent[i].port];
      if (this.losesNodes && !system.mayReceive(state, system.receivers[target])) continue;
      if (target !== slot) queue = target === source ? rest : state[target];
      slot = target;
      queue = this.isUnordered
        ? queues.insert(queue, sent[i].message, this.table)
        : queues.push(queue, sent[i].message);
      sink.set(slot, queue);
      reached |= this.bitsOfSlots[slot];
    }
    return reached;
  }

  private numberEvents(): EventBits {
    this.eventBits = new EventBits(this.system);
    this.bitsOfSlots = this.eventBits.ofSlot;
    return this.eventBits;
  }

  /** Returns whether the event is sure. */
  private take(
    state: Int32Array,
    bits: EventBits,
    event: number,
    sink: Sink,
    waiting: number,
    cuts: CutsShort | undefined,
  ): boolean {
    const node = bits.nodes[event];
    const slot = bits.slots[event];
    const local = this.local(state, node);
    const choices = this.nextMessages(state, node, slot);
    let isSure = true;
    for (let i = 0; i < choices.length; i++) {
      const steps = this.table.all(this.stepsOf(local, bits.ports[event], choices[i]));
      if (steps.length !== 1) isSure = false;
      const rest = slot === node ? EMPTY : this.queues.without(state[slot], choices[i].place);
      for (let outcome = 0; outcome < steps.length; outcome++) {
        const step = steps[outcome];
        let hints = this.commutingWith(node, step.sent.length > 0);
        if (doesNothing(step)) {
          if (slot !== node) hints |= this.ignoredBy(state, node);
          else if (local.process.signature.actions[bits.ports[event]].optional) hints = STUTTER;
        }
        this.apply(state, node, step, slot, rest, sink, hints, waiting);
        if (step.after === undefined || hints === STUTTER) isSure = false;
        if (cuts !== undefined && step.after !== undefined && step.sent.length > 0)
          cuts.expand(state, node, step, slot, rest, sink, hints);
      }
    }
    return isSure;
  }

  /** Of a set of sure events. */
  private countTransitions(state: Int32Array, events: number, cuts: CutsShort | undefined): number {
    const { nodes, slots, ports } = this.eventBits as EventBits;
    let count = 0;
    for (let left = events; left !== 0; left &= left - 1) {
      const event = lowestBit(left);
      const node = nodes[event];
      const choices = this.nextMessages(state, node, slots[event]);
      count += choices.length;
      for (let i = 0; cuts !== undefined && i < choices.length; i++)
        count += cuts.count(state, node, this.stepsOf(this.local(state, node), ports[event], choices[i])[0]);
    }
    return count;
  }

  private nextMessages(state: Int32Array, node: number, slot: number): readonly Placed[] {
    return slot === node ? UNPROMPTED : this.queues.takable(state[slot], this.isUnordered);
  }

  private stepsOf(local: LocalState, port: number, { message }: Placed): readonly LocalStep[] {
    if (message !== NO_MESSAGE) return this.table.receive(local, port, message);
    return port === WAKE ? this.table.wake(local) : this.table.act(local, port);
  }

  /** Those of a node's earlier receipts that it would ignore. */
  private ignoredBy(state: Int32Array, node: number): number {
    const { slots, ports, ofNode, receipts } = this.eventBits as EventBits;
    const local = this.local(state, node);
    const { queues } = this;
    let ignored = 0;
    for (let left = this.earlier & ofNode[node] & receipts; left !== 0; left &= left - 1) {
      const bit = lowestBit(left);
      const queue = state[slots[bit]];
      if (this.isUnordered && queues.takable(queue, true).length > 1) continue;
      if (doesNothing(this.table.receive(local, ports[bit], queues.head(queue))[0])) ignored |= 1 << bit;
    }
    return ignored;
  }

  private local(state: Int32Array, node: number): LocalState {
    return this.system.processes[node].states[state[node]];
  }
}
