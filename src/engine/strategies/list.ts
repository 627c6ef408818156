import type { Spec } from "../../model/spec.ts";
import { SMALL } from "./budgets.ts";
import { fixedHistories } from "./partial-order/fixed-histories.ts";
import { LocalProofs } from "./partial-order/local-proofs.ts";
import { OF_OUTPUTS, OF_STATES, persistentSets, withVisibility } from "./partial-order/persistent-sets.ts";
import { fullSearch, type Strategy } from "./strategy.ts";
import { symmetry } from "./symmetry/symmetry.ts";

/** The strategies in the order in which they are tried. Some remember what they learn, so a sweep keeps one list. */
export function strategiesFor({ automaton }: Spec): Strategy[] {
  if (automaton.kind !== "asynchronous") return [fullSearch];
  const proofs = new LocalProofs();
  return [
    fixedHistories(proofs),
    persistentSets(proofs),
    withVisibility(OF_OUTPUTS),
    withVisibility(OF_STATES),
    fullSearchUntil(SMALL, symmetry),
    symmetry,
    fullSearch,
  ];
}

/** A full search that gives way once it has so many states, if the next strategy applies. A small one never pays for asking. */
function fullSearchUntil(states: number, next: Strategy): Strategy {
  return (task) => {
    const plan = fullSearch(task);
    let hasAsked = false;
    const afterLayer = (size: number) => {
      if (hasAsked || size <= states) return;
      hasAsked = true;
      if (next(task)) throw GIVES_WAY;
    };
    const search: typeof plan.search = (options) => {
      try {
        return plan.search({ ...options, afterLayer });
      } catch (error) {
        if (error !== GIVES_WAY) throw error;
        return undefined;
      }
    };
    return { ...plan, search };
  };
}

const GIVES_WAY = Symbol("gives way");
