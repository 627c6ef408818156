import { product } from "../base/combinatorics.ts";
import { Odometer } from "../base/odometer.ts";
import type { PredicateCheck } from "../model/check.ts";
import { Read } from "../properties/lens.ts";
import { NetworkAnswers } from "../properties/network-answers.ts";
import type { NodeAnswers } from "../properties/node-answers.ts";
import { PropertyMistake, type Question } from "../properties/question.ts";
import type { ChannelSystem } from "../semantics/channel-system.ts";
import { countStoppedCalls } from "../semantics/guard.ts";
import type { LocalState, LocalStep } from "../semantics/local-state.ts";
import type { LocalSet, LocalSets } from "./local-sets.ts";

const MAX_COMBINATIONS = 50_000;

type Asked = Question<PredicateCheck>;

/**
 * Proves questions from what each node can do alone. The sets may hold more than any run reaches, and their
 * combinations far more, so a failure or an exception here proves nothing.
 */
export class LocalProofs {
  private readonly networkAnswers = new NetworkAnswers();
  /** Those whose predicate once did not return. Each further try could lose seconds. */
  private readonly givenUp = new Set<PredicateCheck>();

  /** For a `reachable`, it is proved that no run reaches it. `nodeAnswers` must be open on the system. */
  proves(question: Asked, system: ChannelSystem, sets: LocalSets, nodeAnswers: NodeAnswers): boolean {
    if (this.givenUp.has(question.check)) return false;
    const stopped = countStoppedCalls();
    const { over } = question.check;
    question.judged = true;
    try {
      if (over === "network") return this.inEveryCombination(question, system, sets);
      const isTrue = (set: LocalSet, node: number) => isTrueAt(node, set, question, nodeAnswers);
      return over === "atMostOne" ? sets.filter(isTrue).length <= 1 : sets.every(isTrue);
    } catch (error) {
      if (countStoppedCalls() > stopped) this.givenUp.add(question.check);
      if (error instanceof PropertyMistake) return false;
      throw error;
    }
  }

  /** Of outputs, unless the predicate turns out to read states. One that reads channels is beyond this. */
  private inEveryCombination(question: Asked, system: ChannelSystem, sets: LocalSets): boolean {
    this.networkAnswers.open(system, false);
    question.reads = 0;
    for (const [keyOf, beyond] of LEVELS) {
      const options = sets.map(({ states }) => distinct(states, keyOf));
      const passes = (fixed?: { node: number; step: LocalStep }) => {
        const own = fixed ? options.with(fixed.node, [fixed.step.before as LocalState]) : options;
        return this.passesOn(question, system, own, beyond, fixed);
      };
      const moves =
        question.check.when !== "step"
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
      if (question.reads & Read.channels || !(question.reads & beyond)) return false;
    }
    return false;
  }

  private passesOn(
    question: Asked,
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
      const settles = this.networkAnswers.gives(question.check.when === "sometime", question, 0, state, next);
      if (settles || question.reads & beyond) return false;
    } while (odometer.advance());
    return true;
  }
}

/** Of each of a node's states or steps; for `atMostOne`, of some state. */
function isTrueAt(node: number, set: LocalSet, question: Asked, nodeAnswers: NodeAnswers): boolean {
  let answer = set.answers.get(question);
  if (answer !== undefined) return answer;
  const { over, when } = question.check;
  const ofState = (state: LocalState) => nodeAnswers.ofState(question, node, state);
  if (when === "step") answer = set.steps.every((step) => nodeAnswers.ofStep(question, node, step));
  else if (over === "everyNode") answer = set.states.every(ofState);
  // Every state is asked, so that one on which the predicate throws is not missed.
  else answer = set.states.filter(ofState).length > 0;
  if (!(question.reads & (Read.network | Read.round))) set.answers.set(question, answer);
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
