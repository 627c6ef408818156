import type { PredicateCheck } from "../../../model/check.ts";
import type { NodeAnswers } from "../../properties/node-answers.ts";
import { type Obligation, PropertyError } from "../../properties/obligation.ts";
import { Read } from "../../properties/tracked-view.ts";
import type { LocalState } from "../../systems/local-state.ts";
import { spansNodes } from "./persistent-sets.ts";
import type { Visible } from "./persistent-system.ts";

type PredicateObligation = Obligation<PredicateCheck>;

/** A predicate on the network that reads none of `beyond` can see a step only if it `changes` a node. */
export interface Visibility {
  readonly beyond: number;
  changes(before: LocalState, after: LocalState): boolean;
}

export const OF_OUTPUTS: Visibility = {
  beyond: Read.states | Read.channels,
  changes: (before, after) => before.output !== after.output,
};

export const OF_STATES: Visibility = {
  beyond: Read.channels,
  changes: (before, after) => before.text !== after.text,
};

/** By what it read in the last search. A predicate may read conditionally, so ask again after each. */
export function isWithin({ beyond }: Visibility, obligation: Obligation): obligation is PredicateObligation {
  return (
    spansNodes(obligation) &&
    (obligation as PredicateObligation).check.when !== "step" &&
    !(obligation.reads & beyond)
  );
}

export function visibleTo(
  obligations: readonly PredicateObligation[],
  visibility: Visibility,
  answers: NodeAnswers,
): Visible {
  const sees = (obligation: PredicateObligation, node: number, before: LocalState, after: LocalState) => {
    if (obligation.check.over === "network") return visibility.changes(before, after);
    try {
      return answers.ofState(obligation, node, before) !== answers.ofState(obligation, node, after);
    } catch (error) {
      if (error instanceof PropertyError) return true;
      throw error;
    }
  };
  return (node, { before, after }) =>
    obligations.some((obligation) => sees(obligation, node, before as LocalState, after as LocalState));
}
