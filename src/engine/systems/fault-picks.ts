import { times } from "../../model/base/arrays.ts";
import type { Topology } from "../../model/network/network.ts";
import { indexOfValue } from "../../usercode/key-order.ts";
import { type Action, FAULTS, type Fault, type Lie, type ReplayStep } from "./action.ts";
import type { Lies } from "./lies.ts";

const KINDS = [...FAULTS, "lie"] as const;

export type PickedFault = (typeof KINDS)[number];

/**
 * A fault inside a step is a pick, under a key past the nodes' own. A pick of 0 is no fault. Otherwise it is how many
 * messages the fault takes, or the number of a lie, counted from 1.
 */
export class FaultPicks {
  private readonly firstKeys: Record<PickedFault, number>;

  constructor(
    { n, channelCount }: Topology,
    private readonly lies: Lies,
  ) {
    const [unsent, lost, lie] = [4 * n, 4 * n + channelCount, 4 * n + 2 * channelCount];
    this.firstKeys = { crashed: n, restarted: 2 * n, byzantine: 3 * n, unsent, lost, lie };
  }

  /** `index` is a node's or a channel's. */
  key(fault: PickedFault, index: number): number {
    return this.firstKeys[fault] + index;
  }

  faultOf(key: number): PickedFault | undefined {
    return KINDS.findLast((fault) => this.key(fault, 0) <= key);
  }

  /** Puts the faults among the picks into the action, and leaves the handlers' outcomes. */
  decode(action: Exclude<Action, { kind: "machine" }>, picks: ReadonlyMap<number, number>): ReplayStep {
    const faults: { [Kind in Fault]?: number[] } = {};
    const lies: Lie[] = [];
    const outcomes = new Map<number, number>();
    for (const [key, picked] of picks) {
      const fault = this.faultOf(key);
      const index = fault ? key - this.key(fault, 0) : key;
      if (fault === undefined) outcomes.set(key, picked);
      else if (fault === "lie") lies.push({ channel: index, message: this.lies.texts[picked - 1] });
      else faults[fault] = [...(faults[fault] ?? []), ...times(picked, () => index)];
    }
    return {
      action: {
        ...action,
        ...(Object.keys(faults).length > 0 && { faults }),
        ...(lies.length > 0 && { lies }),
      },
      outcomes,
    };
  }

  /** Nothing if the step has a lie that the spec does not. */
  encode({ action, outcomes }: ReplayStep): ReadonlyMap<number, number> | undefined {
    const picks = new Map(outcomes);
    for (const fault of FAULTS) {
      for (const key of action.faults?.[fault]?.map((index) => this.key(fault, index)) ?? [])
        picks.set(key, fault === "unsent" ? (picks.get(key) ?? 0) + 1 : 1);
    }
    for (const { channel, message } of (action.kind === "round" && action.lies) || []) {
      const number = indexOfValue(this.lies.texts, message);
      if (number < 0) return undefined;
      picks.set(this.key("lie", channel), number + 1);
    }
    return picks;
  }
}
