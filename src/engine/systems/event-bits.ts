import { lowestBit } from "../../model/base/bits.ts";
import type { ChannelNetwork } from "./channel-network.ts";
import { EMPTY } from "./channels.ts";
import type { LocalState } from "./local-state.ts";
import { UNTOLD } from "./system.ts";

/** V8 keeps integers of this many bits unboxed. */
export const MAX_BITS = 30;

/** Stands for the port of a wake-up. */
export const WAKE_PORT = -1;

interface Action {
  readonly node: number;
  readonly states: readonly LocalState[];
  readonly port: number;
  readonly bit: number;
}

/**
 * Numbers the events that the `Expander` takes, so that a set of them is the bits of one integer. All the receipts on one
 * channel count as one event. Going through set bits spares a search the branches that a processor cannot predict.
 *
 * Only `MAX_BITS` events can have a bit. Where there are more, a channel gets its bit when it is first used, since many
 * never are. An event without a bit is looked for in every state, and is never asleep.
 */
export class EventBits {
  /** By event. The slot of a wake-up or an action is its node's, and the port of an action is its number. */
  readonly nodes: Int32Array;
  readonly slots: Int32Array;
  readonly ports: Int32Array;
  /** The events below this have a bit. */
  numbered = 0;
  /** The sets of all receipts, and of all wake-ups. */
  receipts = 0;
  private wakeUps = 0;
  private readonly actions: Action[] = [];
  /** By node and action. */
  private readonly actionBits: number[][];
  /** By slot: the bit of a channel's receipts or a node's wake-up. It is `UNTOLD` for a channel that may yet get one. */
  readonly ofSlot: Int32Array;
  /** By node: the set of all its events, and of the receipts on its out-channels. */
  readonly ofNode: Int32Array;
  readonly fromNode: Int32Array;
  private readonly senders: Int32Array;

  constructor(private readonly system: ChannelNetwork) {
    const { processes, inSlots, outSlots, wakingIsOptional } = system;
    const events = processes.flatMap(({ signature: { wakes, actions } }, node) => [
      ...(wakes && !wakingIsOptional ? [{ node, slot: node, port: WAKE_PORT }] : []),
      ...inSlots[node].map((slot, port) => ({ node, slot, port })),
      ...actions.flatMap(({ whenIdle }, port) => (whenIdle ? [] : [{ node, slot: node, port }])),
    ]);
    const eager = events.filter(({ node, slot }) => events.length <= MAX_BITS || slot === node);
    const ordered = [...new Set([...eager, ...events])];
    this.nodes = Int32Array.from(ordered, ({ node }) => node);
    this.slots = Int32Array.from(ordered, ({ slot }) => slot);
    this.ports = Int32Array.from(ordered, ({ port }) => port);
    this.actionBits = processes.map(({ signature }) => signature.actions.map(() => 0));
    this.ofNode = new Int32Array(processes.length);
    this.fromNode = new Int32Array(processes.length);
    this.senders = new Int32Array(system.count);
    this.ofSlot = new Int32Array(this.senders.length).fill(UNTOLD, processes.length);
    for (const [node, slots] of outSlots.entries()) for (const slot of slots) this.senders[slot] = node;
    while (this.numbered < Math.min(eager.length, MAX_BITS)) this.number(this.numbered);
  }

  /** The set of channels that are not empty, and of nodes that have yet to wake. Each gets a bit if one is free. */
  waitingIn(state: Int32Array): number {
    const { slots, ofSlot } = this;
    const { processes } = this.system;
    for (let event = this.numbered; event < slots.length && this.numbered < MAX_BITS; event++)
      if (state[slots[event]] !== EMPTY) this.number(event);
    let waiting = 0;
    // The sign of the difference tells whether the channel holds a message, which saves a branch.
    for (let bit = 0, end = this.numbered; bit < end; bit++)
      waiting |= ((EMPTY - state[slots[bit]]) >>> 31) << bit;
    waiting &= this.receipts;
    for (let left = this.wakeUps; left !== 0; left &= left - 1) {
      const node = slots[lowestBit(left)];
      if (processes[node].states[state[node]].waitsToWake) waiting |= ofSlot[node];
    }
    return waiting;
  }

  /**
   * The enabled events among those that have a bit. This is `EventKind.enabled` for all of them at once, except that it
   * includes the receipts that `accepts` refuses. Those have no outcomes, so they are never taken or put to sleep.
   */
  enabled(state: Int32Array, waiting: number): number {
    const { actions, nodes, ofNode } = this;
    let enabled = waiting;
    for (let left = waiting & this.wakeUps; left !== 0; left &= left - 1)
      enabled &= ~(ofNode[nodes[lowestBit(left)]] & this.receipts);
    if (this.system.hasRestarts) {
      const { processes } = this.system;
      for (let node = 0; node < processes.length; node++)
        if (processes[node].states[state[node]].crashed) enabled &= ~ofNode[node];
    }
    for (let i = 0; i < actions.length; i++) {
      const { node, states, port, bit } = actions[i];
      enabled |= (0 - ((this.system.table.enabledActions(states[state[node]]) >> port) & 1)) & bit;
    }
    return enabled;
  }

  /** The same events at other nodes and channels, as far as they have bits. `images` is by slot. */
  moved(events: number, images: Int32Array): number {
    const { slots, ports, ofSlot, actionBits } = this;
    const actions = ~(this.receipts | this.wakeUps);
    let moved = 0;
    for (let left = events; left !== 0; left &= left - 1) {
      const event = lowestBit(left);
      const image = images[slots[event]];
      moved |= (actions >> event) & 1 ? actionBits[image][ports[event]] : Math.max(ofSlot[image], 0);
    }
    return moved;
  }

  /** The same question for one event that has no bit. */
  isEnabled(state: Int32Array, event: number): boolean {
    const { processes, table } = this.system;
    const [node, slot, port] = [this.nodes[event], this.slots[event], this.ports[event]];
    if (slot !== node && state[slot] === EMPTY) return false;
    const local = processes[node].states[state[node]];
    if (slot !== node) return this.system.isListening(local);
    return port === WAKE_PORT ? local.waitsToWake : ((table.enabledActions(local) >> port) & 1) === 1;
  }

  /** Moves an event to the next free bit. */
  private number(event: number): void {
    const at = this.numbered++;
    for (const column of [this.nodes, this.slots, this.ports])
      [column[at], column[event]] = [column[event], column[at]];
    const [node, slot, port, bit] = [this.nodes[at], this.slots[at], this.ports[at], 1 << at];
    const { states } = this.system.processes[node];
    this.ofNode[node] |= bit;
    if (slot !== node) {
      this.receipts |= bit;
      this.fromNode[this.senders[slot]] |= bit;
    } else if (port === WAKE_PORT) this.wakeUps |= bit;
    else this.actions.push({ node, states, port, bit });
    if (slot !== node || port === WAKE_PORT) this.ofSlot[slot] = bit;
    else this.actionBits[node][port] = bit;
    if (this.numbered === MAX_BITS) this.ofSlot.set(this.ofSlot.map((each) => Math.max(each, 0)));
  }
}
