import type { Predicate } from "../../model/check.ts";
import { guarded } from "../../usercode/guard.ts";
import type { BaseSystem, SharedMemory } from "../systems/automaton-system.ts";
import { Learned, mayLearnReads } from "../systems/learned-reads.ts";
import { type PreparedPredicate, preparedOf } from "./predicate-calls.ts";

/** A predicate's answers on a machine that has actions, kept by the parts of the state that they read. */
export class LearnedAnswers {
  readonly answers: Learned<boolean>;

  static of(predicate: Predicate, { memory, network }: BaseSystem): LearnedAnswers | undefined {
    const prepared = memory && preparedOf(predicate);
    // What a predicate with a cache reads depends on the calls before.
    if (!prepared || !mayLearnReads(prepared.code) || prepared.code.maps.size > 0) return undefined;
    if (prepared.learned?.memory !== memory)
      prepared.learned = new LearnedAnswers(memory, prepared, (state) =>
        guarded(predicate, { state, network }),
      );
    return prepared.learned;
  }

  private constructor(
    private readonly memory: SharedMemory,
    private readonly prepared: PreparedPredicate,
    private readonly call: (state: unknown) => unknown,
  ) {
    this.answers = new Learned(memory.root);
  }

  /** Takes the answer of a plain call. */
  note(state: Int32Array, answer: boolean): void {
    if (this.answers.wantsLesson()) this.learn(state, answer);
  }

  private learn(state: Int32Array, answer: boolean): void {
    const { identity, code } = this.prepared;
    this.answers.learn(
      state,
      answer,
      (accesses) => accesses.during(this.memory.root, this.call) === answer && identity.mayGeneralise(code),
    );
  }
}
