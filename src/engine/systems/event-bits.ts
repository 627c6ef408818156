import { lowestBit } from "../../model/base/bits.ts";
import type { LocalState, Process } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import { EMPTY } from "./queues.ts";
import { UNTOLD } from "./system.ts";

/** V8 keeps integers of this many bits unboxed. */
export const MAX_BITS = 30;

/** In place of a port. */
export const WAKE = -1;

/** What `EventBits` needs to know of a system. */
export interface Ports {
  readonly processes: readonly Process[];
  readonly table: StepTable;
  /** Of nodes and channels. */
  readonly count: number;
  /** The slots of each node's channels, by port. */
  readonly inSlots: readonly (readonly number[])[];
  readonly outSlots: readonly (readonly number[])[];
  /** Then a sleeping node may also receive. */
  readonly wakingIsOptional: boolean;
  /** Whether a node that is down may have messages on their way to it. */
  readonly hasRestarts: boolean;
}

interface Action {
  readonly node: number;
  readonly states: readonly LocalState[];
  readonly port: number;
  readonly bit: number;
}

/**
 * Numbers the ordinary events: each wake-up that must happen, the receipts on each channel, and each action that does
 * not wait for idleness. The first ones are bits of a set. Going through the set bits spares a search the branches
 * that it could not predict. Where there are too many, a channel gets its bit when it is first used, as many never are.
 */
export class EventBits {
  /** By event. A wake-up or an action has its node's slot, and an action has its own number for a port. */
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

  constructor(private readonly system: Ports) {
    const { processes, inSlots, outSlots, wakingIsOptional } = system;
    const events = processes.flatMap(({ signature: { wakes, actions } }, node) => [
      ...(wakes && !wakingIsOptional ? [{ node, slot: node, port: WAKE }] : []),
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

  /** The channels that are not empty, and the nodes that have yet to wake. Each gets a bit if it can. */
  waitingIn(state: Int32Array): number {
    const { slots, ofSlot } = this;
    const { processes } = this.system;
    for (let event = this.numbered; event < slots.length && this.numbered < MAX_BITS; event++)
      if (state[slots[event]] !== EMPTY) this.number(event);
    let waiting = 0;
    // The sign of a difference stands in for a comparison.
    for (let bit = 0, end = this.numbered; bit < end; bit++)
      waiting |= ((EMPTY - state[slots[bit]]) >>> 31) << bit;
    waiting &= this.receipts;
    for (let left = this.wakeUps; left !== 0; left &= left - 1) {
      const node = slots[lowestBit(left)];
      if (processes[node].states[state[node]].waitsToWake) waiting |= ofSlot[node];
    }
    return waiting;
  }

  /** Of the events that have a bit. */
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

  /** For an event that has no bit. */
  isEnabled(state: Int32Array, event: number): boolean {
    const { processes, table, wakingIsOptional } = this.system;
    const [node, slot, port] = [this.nodes[event], this.slots[event], this.ports[event]];
    if (slot !== node && state[slot] === EMPTY) return false;
    const local = processes[node].states[state[node]];
    if (slot !== node) return local.live && (local.awake || wakingIsOptional);
    return port === WAKE ? local.waitsToWake : ((table.enabledActions(local) >> port) & 1) === 1;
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
    } else if (port === WAKE) this.wakeUps |= bit;
    else this.actions.push({ node, states, port, bit });
    if (slot !== node || port === WAKE) this.ofSlot[slot] = bit;
    else this.actionBits[node][port] = bit;
    if (this.numbered === MAX_BITS) this.ofSlot.set(this.ofSlot.map((each) => Math.max(each, 0)));
  }
}
