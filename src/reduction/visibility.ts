import type { PredicateCheck } from "../model/check.ts";
import { Read } from "../properties/lens.ts";
import type { NodeAnswers } from "../properties/node-answers.ts";
import { PropertyMistake, type Question } from "../properties/question.ts";
import type { LocalState } from "../semantics/local-state.ts";
import { spansNodes } from "./persistent-search.ts";
import type { Visible } from "./persistent-system.ts";

type Asked = Question<PredicateCheck>;

/** A predicate on the network that reads none of `beyond` can see a step only if it `changes` a node. */
export interface Sight {
  readonly beyond: number;
  changes(before: LocalState, after: LocalState): boolean;
}

export const OF_OUTPUTS: Sight = {
  beyond: Read.states | Read.channels,
  changes: (before, after) => before.output !== after.output,
};

export const OF_STATES: Sight = {
  beyond: Read.channels,
  changes: (before, after) => before.text !== after.text,
};

/** By what it read in the last search. A predicate may read conditionally, so ask again after each. */
export function isWithin({ beyond }: Sight, question: Question): question is Asked {
  return spansNodes(question) && (question as Asked).check.when !== "step" && !(question.reads & beyond);
}

export function visibleTo(questions: readonly Asked[], sight: Sight, answers: NodeAnswers): Visible {
  const sees = (question: Asked, node: number, before: LocalState, after: LocalState) => {
    if (question.check.over === "network") return sight.changes(before, after);
    try {
      return answers.ofState(question, node, before) !== answers.ofState(question, node, after);
    } catch (error) {
      if (error instanceof PropertyMistake) return true;
      throw error;
    }
  };
  return (node, { before, after }) =>
    questions.some((question) => sees(question, node, before as LocalState, after as LocalState));
}
