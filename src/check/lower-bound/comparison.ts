import type { LocalState } from "../../engine/systems/local-state.ts";
import { listed } from "../../model/base/words.ts";
import { ranksOf } from "../../model/network/reshape.ts";
import { show } from "../../model/value/show.ts";
import type { Forms } from "./forms.ts";
import type { Finding, Witness } from "./result.ts";
import { type RingRun, statusOf } from "./ring-run.ts";

/** The same order in larger uids. The gaps are uneven, so that differences and parities change too. */
export function twinUids(uids: readonly number[]): number[] {
  const above = Math.max(...uids) + 1;
  return ranksOf(uids).map((rank) => above + 2 * rank + Math.floor(rank / 3) + Number(rank % 5 > 1));
}

/** A comparison-based algorithm does the same on order-equivalent rings, so any difference is a witness. */
export function compareRuns(forms: Forms): Finding & { witness?: Witness } {
  const { run, twin } = forms;
  const last = Math.max(run.rounds, twin.rounds);
  const first = (differs: (round: number, node: number) => boolean) => {
    for (let round = 0; round <= last; round++) {
      for (let index = 0; index < run.network.n; index++) {
        const isNew = (each: RingRun) => round === 0 || each.at(round, index) !== each.at(round - 1, index);
        if ((isNew(run) || isNew(twin)) && differs(round, index)) return { round, index };
      }
    }
    return undefined;
  };
  const unlike = first((round, node) => forms.inferred(round, node) === undefined);
  const acted = first(
    (round, node) => conduct(run, run.at(round, node)) !== conduct(twin, twin.at(round, node)),
  );
  // What a node does is the plainer witness, even where its state showed the difference sooner.
  const found = acted ?? unlike;
  if (found === undefined) {
    first((round, node) => {
      forms.checkDeclaration(round, node);
      return false;
    });
    return { verdict: "holds", message: "every state and message is the same, but for the uids" };
  }
  const { round, index } = found;
  const [ours, theirs] = [run, twin].map((each) => {
    const state = each.at(round, index);
    const messages = show(each.sending(state).map(({ message }) => message));
    const what = acted ? conduct(each, state) : `has ${show(state.value)} and sends ${messages}`;
    return `node ${each.network.uids[index]} ${what}`;
  });
  return {
    verdict: "violated",
    message: `it is not comparison-based: going into round ${round + 1}, ${ours}, but in its place ${theirs}`,
    witness: { rings: [run.network.uids, twin.network.uids], index, round },
  };
}

/** What a node does that involves no uid. */
function conduct(run: RingRun, state: LocalState): string {
  const ports = run.sending(state).map(({ port }) => port);
  const sends =
    ports.length === 0 ? "is silent" : `sends on port${ports.length > 1 ? "s" : ""} ${listed(ports)}`;
  const status = statusOf(state);
  return typeof status === "string" && status !== "unknown" ? `is ${show(status)} and ${sends}` : sends;
}
