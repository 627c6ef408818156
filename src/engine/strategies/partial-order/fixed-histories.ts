import { LimitReached, UserError, wasStopped } from "../../../model/base/errors.ts";
import { ChannelSystem } from "../../systems/channel-system.ts";
import type { Strategy } from "../strategy.ts";
import { Histories } from "./histories.ts";
import type { LocalProofs, LocalSets } from "./local-proofs.ts";
import { onlyAnswers, suitsPartialOrder } from "./persistent-sets.ts";
import { type Solo, SoloMemo } from "./solo.ts";

const MAX_STATES = 2_000_000;

/** Decides what it can from a certificate, which costs a sum over the nodes where a search costs a product. */
export function fixedHistories(proofs: LocalProofs): Strategy {
  const certifier = new Certifier();
  return (task) => {
    if (!onlyAnswers(task)) return undefined;
    const { compiled, network } = task;
    const { evaluator } = compiled;
    const asked = task.open.filter(suitsPartialOrder);
    return {
      method: "fixed histories",
      asked,
      search({ maxStates }) {
        const model = compiled.instantiate(network, asked);
        const system = ChannelSystem.under(model.base);
        const certificate = certifier.certify(system, maxStates);
        if (certificate === undefined) return undefined;
        const { sets, end, messages } = certificate;
        evaluator.open(system, asked, [], false);
        evaluator.end(end);
        const exceeded = model.messageBounds.filter(({ bound }) => messages > bound);
        const suspects = [...evaluator.findings, ...model.errors, ...exceeded].flatMap(
          ({ obligation }) => obligation ?? [],
        );
        return {
          findings: [],
          states: sets.reduce((sum, { states }) => sum + states.length, 0),
          transitions: sets.reduce((sum, { steps }) => sum + steps.length, 0),
          complete: true,
          halted: false,
          cut: false,
          mostSent: messages,
          suspects,
          proves: (obligation) =>
            obligation.check.kind === "predicate" && obligation.check.when !== "end"
              ? proofs.proves(obligation, system, sets, evaluator.nodeAnswers)
              : !suspects.includes(obligation),
        };
      },
    };
  };
}

/**
 * Proof that every schedule puts the same messages on each channel. docs/internals/reductions.md says why it is
 * one.
 */
interface Certificate {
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

  /** Gives nothing where the histories cannot be shown to be fixed, which says nothing about the automaton. */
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
