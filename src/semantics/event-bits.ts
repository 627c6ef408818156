import { countBits } from "../base/bits.ts";
import { InternalError } from "../base/errors.ts";
import type { Process } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";

/** V8 keeps integers of this many bits unboxed. */
export const MAX_BITS = 30;

/**
 * Sets of events as bits, in the order of the nodes: one for each in-port, then one for each action. A sleeping node's
 * wake-up borrows its first port's. Going through the set bits spares a search the branches that it could not predict.
 */
export class EventBits {
  /** By bit. An action has its node's slot, and its own number for a port. */
  readonly nodes: Int32Array;
  readonly slots: Int32Array;
  readonly ports: Int32Array;
  /** The set of all receipts. */
  readonly receipts: number;
  /** By node: the bit of its first action. It is empty where no node has any. */
  private readonly firstActions: Int32Array;
  /** By node: the set of all its events. */
  readonly ofNode: Int32Array;
  /** By node: start states are the only sleeping ones, so they have the ids below this. */
  private readonly sleepers: Int32Array;

  /** The processes must have been started. */
  constructor(
    inSlots: readonly (readonly number[])[],
    private readonly processes: readonly Process[],
    private readonly table: StepTable,
  ) {
    const events = processes.flatMap(({ signature }, node) => [
      ...inSlots[node].map((slot, port) => ({ node, slot, port })),
      ...signature.actions.map((_, port) => ({ node, slot: node, port })),
    ]);
    const setOf = (has: (event: (typeof events)[number]) => boolean) =>
      events.reduce((bits, event, bit) => (has(event) ? bits | (1 << bit) : bits), 0);
    this.nodes = Int32Array.from(events, ({ node }) => node);
    this.slots = Int32Array.from(events, ({ slot }) => slot);
    this.ports = Int32Array.from(events, ({ port }) => port);
    this.ofNode = Int32Array.from(processes, (_, node) => setOf((event) => event.node === node));
    this.receipts = setOf(({ node, slot }) => slot !== node);
    const hasActions = countBits(this.receipts) < events.length;
    this.firstActions = Int32Array.from(
      hasActions ? inSlots : [],
      (slots, node) => this.nodes.indexOf(node) + slots.length,
    );
    this.sleepers = Int32Array.from(processes, ({ asleep }) => asleep.size);
    if (processes.some(({ states, asleep }) => states.slice(0, asleep.size).some(({ awake }) => awake)))
      throw new InternalError("a node has a sleeping state that is not a start state");
  }

  enabled(state: Int32Array): number {
    const { slots, ofNode, sleepers, firstActions } = this;
    let bits = 0;
    // The sign of a difference stands in for each comparison.
    for (let bit = 0; bit < slots.length; bit++) bits |= ((0 - state[slots[bit]]) >>> 31) << bit;
    bits &= this.receipts;
    for (let node = 0; node < firstActions.length; node++)
      bits |= this.table.enabledActions(this.processes[node].states[state[node]]) << firstActions[node];
    for (let node = 0; node < ofNode.length; node++) {
      const asleep = ofNode[node] & ((state[node] - sleepers[node]) >> 31);
      bits = (bits & ~asleep) | (asleep & (0 - asleep));
    }
    return bits;
  }
}
