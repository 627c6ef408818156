import { LimitReached, UserError, wasStopped } from "../../../model/base/errors.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import { Histories } from "./histories.ts";
import type { LocalSets } from "./local-sets.ts";
import type { Solo } from "./solo.ts";
import { SoloMemo } from "./solo-memo.ts";

const MAX_STATES = 2_000_000;

/**
 * Proof that every schedule puts the same messages on each channel. docs/internals/reductions.md says why it is
 * one.
 */
export interface Certificate {
  readonly sets: LocalSets;
  /** The one state in which every run ends. */
  readonly end: Int32Array;
  /** What every run sends. */
  readonly messages: number;
}

/** Explores each node alone against one recorded run. It keeps what it finds from one instance to the next. */
export class Certifier {
  private readonly histories = new Histories();
  private memo: SoloMemo | undefined;
  /** Set once a call has not returned. The next instance would probably lose as many seconds to another. */
  private hasGivenUp = false;

  /** Nothing where the histories are not fixed, or that cannot be shown. That concludes nothing. */
  certify(system: ChannelSystem, maxStates: number): Certificate | undefined {
    if (this.hasGivenUp) return undefined;
    const { n, channelCount } = system.network;
    if (this.memo?.table !== system.table) this.memo = new SoloMemo(system.table);
    try {
      if (!this.histories.record(system, Math.min(maxStates, 1000 + 4 * n * (n + channelCount))))
        return undefined;
      const sets = this.exploreAll(this.memo, Math.min(maxStates, MAX_STATES));
      if (sets === undefined) return undefined;
      const end = new Int32Array(system.slots);
      for (let node = 0; node < n; node++) end[node] = this.histories.ends[node].id;
      return { sets, end, messages: this.histories.count };
    } catch (error) {
      this.hasGivenUp = wasStopped(error);
      // The step that failed may be one that no run takes.
      if (error instanceof UserError || error instanceof LimitReached) return undefined;
      throw error;
    }
  }

  private exploreAll(memo: SoloMemo, maxStates: number): Solo[] | undefined {
    const { histories } = this;
    for (;;) {
      histories.computeClocks();
      const solos: Solo[] = [];
      let left = maxStates;
      let lowered = false;
      for (let node = 0; node < histories.starts.length; node++) {
        const solo = memo.explore(histories.starts[node], histories.scriptOf(node), left);
        left -= solo?.states.length ?? 0;
        if (solo === undefined || left < 0) return undefined;
        if (histories.lower(node, solo.needs)) lowered = true;
        solos.push(solo);
      }
      if (!lowered) return solos;
    }
  }
}
