// Who decides what inside one event. `almostSurely` and expected costs both go by this, and by nothing else.
import { LimitReached } from "../../model/base/errors.ts";
import { Odometer } from "../../model/base/odometer.ts";
import { grouped } from "../../model/base/words.ts";
import type { Choice } from "../../usercode/program.ts";
import { type Played, play } from "./moves.ts";
import type { Pick, System } from "./system.ts";

/** A leaf is the place of an outcome in its list. At a fork the adversary takes a branch, or else each is as likely. */
export type Tree = number | { readonly isChance: boolean; readonly branches: readonly Tree[] };

interface Decision {
  readonly by: Choice["by"] | "fault";
  readonly picked: number;
  /** Names the question: its node or fault, and all that the same call has drawn before. */
  readonly point: string;
}

export interface Outcome extends Played {
  readonly decisions: readonly Decision[];
}

const MAX_LEAVES = 1_000_000;

/** Every outcome of an event, in the order of `fireEvery`, with the decisions that lead to it. */
export function outcomesOf(system: System, state: Int32Array, event: number): Outcome[] {
  const outcomes: Outcome[] = [];
  const odometer = new Odometer();
  do {
    const picks: [key: number, picked: number][] = [];
    const pick: Pick = (key, count) => picks[picks.push([key, odometer.pick(count)]) - 1][1];
    pick.isBlind = false;
    const { move, effect } = play(system, state.slice(), event, pick);
    const decisions: Decision[] = [];
    for (const [key, pickedHere] of picks) {
      // What is no call's choice is the adversary's: a fault, or a step of a machine's `next`.
      const choices = effect.choices ?? effect.steps.find(({ node }) => node === key)?.step.choices;
      let point = `${key}`;
      for (const { picked, by } of choices ?? [{ picked: pickedHere, by: "fault" } as const]) {
        decisions.push({ point, picked, by });
        point += ` ${picked}`;
      }
    }
    outcomes.push({ move, effect, decisions });
  } while (odometer.advance());
  return outcomes;
}

/**
 * The order in which the adversary and chance decide among an event's outcomes. Within one call it is the order of the
 * code. Where several nodes decide at once, none may see another's flips. So the adversary goes first, and settles what
 * each `choose` is to give after every outcome of its own call's earlier flips.
 */
export function treeOf(outcomes: readonly Outcome[], chooseIsChance = false): Tree {
  const isChance = ({ by }: Decision) => by === "flip" || (by === "choose" && chooseIsChance);
  const isAtOnce = outcomes.some(({ effect }) => effect.steps.length > 1);
  let leaves = 0;

  function grow(open: readonly { place: number; left: readonly Decision[] }[]): Tree {
    let next = open.length > 1 ? open[0].left.at(0) : undefined;
    if (next === undefined) {
      if (++leaves > MAX_LEAVES + outcomes.length)
        throw new LimitReached(
          `the adversary has over ${grouped(MAX_LEAVES)} ways to answer one round's flips`,
        );
      return open[0].place;
    }
    for (let i = 0; isAtOnce && isChance(next) && i < open.length; i++)
      next = open[i].left.find((each) => !isChance(each)) ?? next;
    const asked = next.point;
    const branches: (typeof open)[number][][] = [];
    // An outcome that never comes to this question is possible whatever the answer.
    const unasked = open.filter((each) => {
      const at = each.left.findIndex(({ point }) => point === asked);
      if (at < 0) return true;
      const { picked } = each.left[at];
      branches[picked] ??= [];
      branches[picked].push({ place: each.place, left: each.left.toSpliced(at, 1) });
      return false;
    });
    return {
      isChance: isChance(next),
      branches: branches.flatMap((branch) => [grow([...branch, ...unasked])]),
    };
  }

  return grow(outcomes.map(({ decisions }, place) => ({ place, left: decisions })));
}

/**
 * The outcomes that may come up while the adversary makes sure of a `safe` one. There are none if it cannot. With
 * `narrow`, it takes only some of the safe branches at each of its forks.
 */
export function sureOutcomes(
  tree: Tree,
  safe: (place: number) => boolean,
  narrow = (all: number[][]) => all,
): number[] {
  if (typeof tree === "number") return safe(tree) ? [tree] : [];
  const ways = tree.branches
    .map((each) => sureOutcomes(each, safe, narrow))
    .filter(({ length }) => length > 0);
  if (tree.isChance && ways.length < tree.branches.length) return [];
  return [...new Set((tree.isChance ? ways : narrow(ways)).flat())];
}
