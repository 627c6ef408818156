import { range } from "../base/arrays.ts";
import type { ChannelSystem } from "./channel-system.ts";
import type { LocalStep } from "./local-state.ts";
import { doesNothing, type LocalState } from "./local-state.ts";
import { EMPTY } from "./queues.ts";
import type { Sink } from "./system.ts";
import { OPTIONAL, SAME_NODES, STUTTER } from "./system.ts";

/**
 * Expands the receipts and lies of a state under faults, which are most of its events, without decoding them. It has
 * the shortcut of `ChannelSystem.expand`, with a bit for all the receipts on one channel.
 */
export class QuickReceipts {
  /** By slot: the node at a channel's end. */
  private readonly receivers: Int32Array;
  private readonly isUnordered: boolean;
  private readonly losesNodes: boolean;

  /** `fireAll` takes an event in the general way. */
  constructor(
    private readonly system: ChannelSystem,
    private readonly fireAll: (state: Int32Array, event: number, sink: Sink) => void,
  ) {
    const { unordered = false, crashes, byzantine } = system.environment;
    this.receivers = Int32Array.from(range(system.count), (slot) => system.actor(slot));
    this.isUnordered = unordered;
    this.losesNodes = Boolean(crashes || byzantine);
  }

  /** Returns how many transitions it left out as redundant. */
  expand(state: Int32Array, sink: Sink, redundant: number, mayCrash: boolean): number {
    const { system, isUnordered } = this;
    const { queues, wires, count, lies } = system;
    let earlier = redundant;
    let leftOut = 0;
    for (let slot = wires.n; slot < count; slot++) {
      const queue = state[slot];
      if (queue === EMPTY) {
        if (lies.ids.length > 0) this.tellLies(state, slot, sink, mayCrash);
        continue;
      }
      const bit = this.bitOf(slot);
      if (redundant & bit) {
        leftOut += isUnordered ? queues.distinctIn(queue).length : 1;
        continue;
      }
      const node = this.receivers[slot];
      if (!system.wakingIsOptional && !system.local(state, node).awake) continue;
      const commuting = earlier & ~system.receiptBits.ofNode[node];
      let isSure = true;
      if (!isUnordered) isSure = this.receive(state, slot, 0, queues.head(queue), sink, commuting, mayCrash);
      else {
        const distinct = queues.distinctIn(queue);
        for (let i = 0; i < distinct.length; i++)
          if (!this.receive(state, slot, distinct[i].place, distinct[i].message, sink, commuting, mayCrash))
            isSure = false;
      }
      if (isSure) earlier |= bit;
    }
    return leftOut;
  }

  private bitOf(slot: number): number {
    return this.system.receiptBits.of(slot, this.receivers[slot]);
  }

  /** Returns whether the receipt is a single transition. */
  private receive(
    state: Int32Array,
    slot: number,
    place: number,
    message: number,
    sink: Sink,
    commuting: number,
    mayCrash: boolean,
  ): boolean {
    const { system } = this;
    const step = this.onlyStep(state, slot, message, mayCrash);
    if (step === undefined) this.fireAll(state, system.numbering.atChannel(slot, "receive", place), sink);
    else this.apply(state, slot, system.queues.without(state[slot], place), step, sink, commuting);
    return step !== undefined;
  }

  private tellLies(state: Int32Array, slot: number, sink: Sink, mayCrash: boolean): void {
    const { system } = this;
    const { wires, lies } = system;
    if (!system.local(state, wires.channels[slot - wires.n].from).byzantine) return;
    const { live, awake } = system.local(state, this.receivers[slot]);
    for (let lie = 0; live && (awake || system.wakingIsOptional) && lie < lies.ids.length; lie++) {
      const step = this.onlyStep(state, slot, lies.ids[lie], mayCrash);
      if (step === undefined) this.fireAll(state, system.numbering.atChannel(slot, "lie", lie), sink);
      else this.apply(state, slot, EMPTY, step, sink, doesNothing(step) ? STUTTER : OPTIONAL);
    }
  }

  /** Nothing if the handler chooses or throws, or a crash could cut it short. */
  private onlyStep(
    state: Int32Array,
    slot: number,
    message: number,
    mayCrash: boolean,
  ): LocalStep | undefined {
    const { system } = this;
    const { to, inPort } = system.wires.channels[slot - system.wires.n];
    const steps = system.table.receive(system.local(state, to), inPort, message);
    const step = steps[0];
    return steps.length > 1 || step.after === undefined || (mayCrash && step.sent.length > 0)
      ? undefined
      : step;
  }

  /** `rest` is what the receipt leaves in its channel. */
  private apply(
    state: Int32Array,
    source: number,
    rest: number,
    step: LocalStep,
    sink: Sink,
    hints: number,
  ): void {
    const { system, isUnordered } = this;
    const { queues } = system;
    const { after, sent } = step;
    const node = this.receivers[source];
    let kept = hints;
    sink.begin();
    if (after !== step.before) sink.set(node, (after as LocalState).id);
    sink.set(source, rest);
    let slot = source;
    let queue = rest;
    for (let i = 0; i < sent.length; i++) {
      const target = system.outSlots[node][sent[i].port];
      if (this.losesNodes && !system.local(state, this.receivers[target]).live) continue;
      if (target !== slot) queue = target === source ? rest : state[target];
      slot = target;
      queue = isUnordered
        ? queues.insert(queue, sent[i].message, system.table)
        : queues.push(queue, sent[i].message);
      sink.set(slot, queue);
      // The new message may be taken first, which the earlier receipts did not do.
      if (isUnordered && kept > 0) kept &= ~this.bitOf(slot);
    }
    sink.took(node, step);
    sink.end(sent.length, kept >= 0 && after === step.before ? kept | SAME_NODES : kept);
  }
}
