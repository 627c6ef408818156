import { counted, grouped } from "../../model/base/words.ts";
import { show } from "../../model/value/show.ts";
import type { Forms } from "./forms.ts";
import { type Symmetry, segmentsOf } from "./order.ts";
import type { ActiveRound, Finding } from "./result.ts";
import type { RingRun } from "./ring-run.ts";

/**
 * After at most k active rounds, nodes with order-equivalent k-neighbourhoods correspond. Each round is checked at
 * the least k that it allows, which implies the larger ones.
 */
export function keyLemma(forms: Forms): Finding {
  const { run } = forms;
  const { n, uids } = run.network;
  let [round, pairs] = [0, 0];
  for (const { length, firsts } of segmentsOf(uids)) {
    if (length % 2 === 0) continue;
    const k = (length - 1) / 2;
    const twins = firsts.flatMap((first, start) =>
      first === start ? [] : [[(first + k) % n, (start + k) % n]],
    );
    if (twins.length === 0 || round > run.rounds) break;
    do {
      for (const [i, j] of twins) {
        const [one, other] = [forms.at(round, i), forms.at(round, j)];
        if (one === undefined || other === undefined) {
          const message =
            "its uids cannot be told from its other numbers: declare them with uids in the automaton";
          return { verdict: "inconclusive", message };
        }
        pairs++;
        if (one.text === other.text && one.radius <= k) continue;
        const [ours, theirs] = [i, j].map((node) => show(run.at(round, node).value));
        return {
          verdict: "violated",
          message:
            `nodes ${uids[i]} and ${uids[j]} have order-equivalent ${k}-neighbourhoods, but after ` +
            `${counted(round, "round")}, ${k} of them active, ${ours} and ${theirs} or their messages do not correspond`,
        };
      }
      round++;
    } while (round <= run.rounds && run.sent[round] === 0);
  }
  return {
    verdict: "holds",
    message: `states and next messages correspond in ${counted(pairs, "pair")}`,
  };
}

export function activeRoundsOf({ sent }: RingRun, { alike }: Symmetry): ActiveRound[] {
  return sent
    .flatMap((messages, round) => (messages > 0 ? [{ round, messages }] : []))
    .map((active, before) => ({ ...active, forced: alike[before + 1] ?? 1 }));
}

/** While every k-neighbourhood has a twin, k active rounds elect nobody. */
export function firstCorollary(
  run: RingRun,
  active: readonly ActiveRound[],
  { twinsUpTo }: Symmetry,
): Finding {
  const [leader] = run.leaders();
  if (leader === undefined) return { verdict: "inconclusive", message: 'no node has the status "leader"' };
  const taken = active.filter(({ round }) => round <= leader.round).length;
  return {
    verdict: taken > twinsUpTo ? "holds" : "violated",
    message: `every ${twinsUpTo}-neighbourhood has a twin, and a node leads after ${counted(taken, "active round")}`,
  };
}

/** If m nodes share each k-neighbourhood's order, the kth active round has m messages. */
export function secondCorollary(active: readonly ActiveRound[]): Finding {
  if (active.length === 0) return { verdict: "inconclusive", message: "no round is active" };
  const short = active.findIndex(({ messages, forced }) => messages < forced);
  if (short < 0) return { verdict: "holds", message: `in each of ${counted(active.length, "active round")}` };
  const { messages, forced } = active[short];
  return {
    verdict: "violated",
    message: `active round ${grouped(short + 1)} has ${counted(messages, "message")}, not ${grouped(forced)}`,
  };
}
