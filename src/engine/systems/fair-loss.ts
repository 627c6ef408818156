import { ABSENT, SmallPairTable } from "../../model/base/pair-table.ts";
import type { ChannelNetwork } from "./channel-network.ts";
import { EMPTY } from "./channels.ts";
import type { LocalStep } from "./local-state.ts";
import { type FairLoss, UNFAIR } from "./system.ts";

/** Numbers the messages of an unreliable network, so that a send can be matched with a receipt. */
export class FairLossLinks implements FairLoss {
  private readonly numbers = new SmallPairTable();
  private count = 0;
  /** By node. Millions of edges share these few lists. */
  private readonly sent: Map<LocalStep, number[]>[];

  constructor(private readonly network: ChannelNetwork) {
    this.sent = network.processes.map(() => new Map());
  }

  groupOf(slot: number, message: number): number {
    let number = this.numbers.get(slot, message);
    if (number === ABSENT) {
      number = ++this.count;
      this.numbers.add(slot, message, number);
    }
    return UNFAIR - number;
  }

  sentBy(node: number, step: LocalStep): readonly number[] {
    const slots = this.network.outSlots[node];
    const groups =
      this.sent[node].get(step) ?? step.sent.map(({ port, message }) => this.groupOf(slots[port], message));
    this.sent[node].set(step, groups);
    return groups;
  }

  readonly emptied = (state: Int32Array) =>
    state.slice().fill(EMPTY, this.network.wires.n, this.network.count);
}
