import { range } from "../../model/base/arrays.ts";
import { counted } from "../../model/base/words.ts";
import type { Finding, Lookalikes } from "./result.ts";
import type { RingRun } from "./ring-run.ts";

/**
 * News from the far side of a ring takes ⌊n/2⌋ rounds. So put a new largest uid, or else a new smallest, opposite
 * the leader: if that unseats it, it could not have decided sooner.
 */
export function timeBound(
  run: RingRun,
  runOn: (uids: readonly number[]) => RingRun,
): Finding & { lookalikes?: Lookalikes } {
  const { n, uids, minUid, maxUid } = run.network;
  const far = Math.floor(n / 2);
  // Raising the others makes room for a smallest uid, without going below the spec's range.
  const attempts = [
    { first: () => run, rival: maxUid + 1 },
    { first: () => runOn(uids.map((uid) => uid + 1)), rival: minUid },
  ];
  for (const attempt of attempts) {
    const first = attempt.first();
    const [leader] = first.leaders();
    if (leader === undefined) return { verdict: "inconclusive", message: 'no node has the status "leader"' };
    const { node: index, round: elected } = leader;
    const second = runOn(first.network.uids.with((index + far) % n, attempt.rival));
    const leaders = second.leaders().map(({ node }) => node);
    if (leaders.every((node) => node === index)) continue;
    const toldApart = range(Math.max(first.rounds, second.rounds) + 1).find(
      (round) => first.at(round, index).text !== second.at(round, index).text,
    );
    const lookalikes = {
      rings: [first.network.uids, second.network.uids],
      index,
      toldApart,
      elected,
    } as const;
    const name = `node ${first.network.uids[index]}`;
    if (elected < far) {
      const message = `${name} leads after ${counted(elected, "round")} on both rings, and on the second so does another`;
      return { verdict: "violated", message, lookalikes };
    }
    if (leaders.includes(index)) continue;
    const message = `${name} leads on the first ring only, and cannot tell them apart before round ${toldApart}`;
    return { verdict: "holds", message, lookalikes };
  }
  return {
    verdict: "inconclusive",
    message: "no uid tried opposite the leader makes another node lead instead",
  };
}
