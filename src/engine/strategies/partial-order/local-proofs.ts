import { product } from "../../../model/base/combinatorics.ts";
import { wasStopped } from "../../../model/base/errors.ts";
import { Odometer } from "../../../model/base/odometer.ts";
import type { PredicateCheck } from "../../../model/check.ts";
import { NetworkAnswers } from "../../properties/network-answers.ts";
import type { NodeAnswers } from "../../properties/node-answers.ts";
import { type Obligation, PropertyError } from "../../properties/obligation.ts";
import { Read } from "../../properties/tracked-view.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";

const MAX_COMBINATIONS = 50_000;

/** One node's states and steps, which include all those of every run. They may repeat. */
export interface LocalSet {
  readonly states: readonly LocalState[];
  readonly steps: readonly LocalStep[];
  /** The answers of `LocalProofs` that do not depend on the network, and so can be used again. */
  readonly answers: Map<Obligation, boolean>;
}

/** By node. */
export type LocalSets = readonly LocalSet[];

type PredicateObligation = Obligation<PredicateCheck>;

/**
 * Proves obligations from what each node can do alone. The sets may hold more than any run reaches, and their
 * combinations far more, so a failure or an exception here proves nothing.
 */
export class LocalProofs {
  private readonly networkAnswers = new NetworkAnswers();
  /** The checks whose predicate once did not return. Each further try could lose seconds. */
  private readonly givenUp = new Set<PredicateCheck>();

  /** For a `reachable`, it is proved that no run reaches it. `nodeAnswers` must be open on the system. */
  proves(asked: Obligation, system: ChannelSystem, sets: LocalSets, nodeAnswers: NodeAnswers): boolean {
    const obligation = asked as PredicateObligation;
    if (this.givenUp.has(obligation.check)) return false;
    const { over } = obligation.check;
    try {
      if (over === "network") return this.inEveryCombination(obligation, system, sets);
      const isTrue = (set: LocalSet, node: number) => isTrueAt(node, set, obligation, nodeAnswers);
      return over === "atMostOne" ? sets.filter(isTrue).length <= 1 : sets.every(isTrue);
    } catch (error) {
      if (wasStopped(error)) this.givenUp.add(obligation.check);
      if (error instanceof PropertyError) return false;
      throw error;
    }
  }

  /** Tries every combination of outputs, or of states if the predicate reads those. One that reads channels is not proved. */
  private inEveryCombination(
    obligation: PredicateObligation,
    system: ChannelSystem,
    sets: LocalSets,
  ): boolean {
    this.networkAnswers.open(system, false);
    obligation.reads = 0;
    for (const [keyOf, beyond] of LEVELS) {
      const options = sets.map(({ states }) => distinct(states, keyOf));
      const passes = (fixed?: { node: number; step: LocalStep }) => {
        const own = fixed ? options.with(fixed.node, [fixed.step.before as LocalState]) : options;
        return this.passesOn(obligation, system, own, beyond, fixed);
      };
      const moves =
        obligation.check.when !== "step"
          ? [undefined]
          : sets.flatMap(({ steps }, node) =>
              distinct(
                steps,
                ({ before, after }) => `${keyOf(before as LocalState)} ${keyOf(after as LocalState)}`,
              ).map((step) => ({ node, step })),
            );
      const count = product(options.map(({ length }) => length));
      const total = moves.reduce((sum, move) => sum + count / (move ? options[move.node].length : 1), 0);
      if (total <= MAX_COMBINATIONS && moves.every(passes)) return true;
      if (obligation.reads & Read.channels || !(obligation.reads & beyond)) return false;
    }
    return false;
  }

  private passesOn(
    obligation: PredicateObligation,
    system: ChannelSystem,
    options: readonly LocalState[][],
    beyond: number,
    move?: { node: number; step: LocalStep },
  ): boolean {
    const state = new Int32Array(system.slots);
    const next = move && new Int32Array(system.slots);
    const odometer = new Odometer();
    do {
      options.forEach((states, node) => {
        state[node] = states[odometer.pick(states.length)].id;
      });
      if (move && next) {
        next.set(state);
        next[move.node] = (move.step.after as LocalState).id;
      }
      const settles = this.networkAnswers.newlyGives(
        obligation.check.when === "sometime",
        obligation,
        0,
        state,
        next,
      );
      if (settles || obligation.reads & beyond) return false;
    } while (odometer.advance());
    return true;
  }
}

/** Whether the predicate is true of each of a node's states or steps, or for `atMostOne` of some state. */
function isTrueAt(
  node: number,
  set: LocalSet,
  obligation: PredicateObligation,
  nodeAnswers: NodeAnswers,
): boolean {
  let answer = set.answers.get(obligation);
  if (answer !== undefined) return answer;
  const { over, when } = obligation.check;
  const ofState = (state: LocalState) => nodeAnswers.ofState(obligation, node, state);
  if (when === "step") answer = set.steps.every((step) => nodeAnswers.ofStep(obligation, node, step));
  else if (over === "everyNode") answer = set.states.every(ofState);
  // Every state is asked, so that one on which the predicate throws is not missed.
  else answer = set.states.filter(ofState).length > 0;
  if (!(obligation.reads & (Read.network | Read.round))) set.answers.set(obligation, answer);
  return answer;
}

/** What tells local states apart, and the reads for which that is not enough. */
const LEVELS: readonly [keyOf: (state: LocalState) => number, beyond: number][] = [
  [({ output }) => output, Read.states | Read.channels],
  [({ id }) => id, Read.channels],
];

function distinct<T>(items: readonly T[], keyOf: (item: T) => unknown): T[] {
  return [...new Map(items.map((item) => [keyOf(item), item])).values()];
}
