import type { LocalState } from "../../engine/systems/local-state.ts";
import { range } from "../../model/base/arrays.ts";
import { ranksOf } from "../../model/base/combinatorics.ts";
import { counted, grouped, listed } from "../../model/base/words.ts";
import { show } from "../../model/value/show.ts";
import type { Verdict } from "../../model/verdict.ts";
import type { Forms } from "./correspond.ts";
import { type RingRun, statusOf } from "./ring-run.ts";
import { type Symmetry, segmentsOf } from "./rings.ts";

export interface Finding {
  readonly verdict: Verdict;
  readonly message: string;
}

/** Two order-equivalent rings, on which the node at `index` differs in more than uids after `round` rounds. */
export interface Witness {
  readonly rings: readonly [readonly number[], readonly number[]];
  readonly index: number;
  readonly round: number;
}

/** Two rings that differ only opposite the node at `index`, which leads on the first. */
export interface Lookalikes {
  readonly rings: readonly [readonly number[], readonly number[]];
  readonly index: number;
  /** The first round after which its states differ, if they ever do. */
  readonly toldApart?: number;
  readonly elected: number;
}

export interface ActiveRound {
  readonly round: number;
  readonly messages: number;
  /** What a comparison-based algorithm must send in the active round with this number. */
  readonly forced: number;
}

export interface Analysis {
  readonly ring: Symmetry & {
    readonly uids: readonly number[];
    readonly twoWay: boolean;
    readonly construction: "bit reversal" | "Fibonacci blocks" | "given";
  };
  /** How uids were told from other numbers. */
  readonly uids: "declared" | "inferred";
  readonly claims: readonly (Finding & { readonly name: string })[];
  readonly activeRounds: readonly ActiveRound[];
  readonly messages: number;
  /**
   * The messages that any comparison-based election must send on this ring, over the active rounds that it must have.
   */
  readonly forced: number;
  /** The round at which the horizon cut the run. */
  readonly horizon?: number;
  readonly witness?: Witness;
  readonly lookalikes?: Lookalikes;
}

export type LowerBoundResult = { readonly name: string; readonly verdict: Verdict } & (
  | Analysis
  | { readonly message: string }
);

const NO_LEADER: Finding = { verdict: "inconclusive", message: 'no node has the status "leader"' };

/** Larger uids in the same order. The gaps are uneven, so that differences and parities change too. */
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
    return `node ${each.network.uids[index]} ${acted ? conduct(each, state) : each.describe(state)}`;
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
  return { verdict: "holds", message: `states and next messages correspond in ${counted(pairs, "pair")}` };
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
  if (leader === undefined) return NO_LEADER;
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
    if (leader === undefined) return NO_LEADER;
    const { node: index, round: elected } = leader;
    const second = runOn(first.network.uids.with((index + far) % n, attempt.rival));
    const leaders = second.leaders().map(({ node }) => node);
    if (leaders.every((node) => node === index)) continue;
    const toldApart = range(Math.max(first.rounds, second.rounds) + 1).find(
      (round) => first.at(round, index).text !== second.at(round, index).text,
    );
    const rings = [first.network.uids, second.network.uids] as const;
    const lookalikes = { rings, index, toldApart, elected };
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
