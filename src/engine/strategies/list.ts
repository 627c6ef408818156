import type { Spec } from "../../model/spec.ts";
import { budgets } from "./budgets.ts";
import { deadMessages, deadMessagesAndSymmetry } from "./dead-messages/dead-messages.ts";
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
    fullSearchUntil([budgets.small, symmetry], [budgets.medium, deadMessages]),
    deadMessagesAndSymmetry,
    deadMessages,
    symmetry,
    fullSearch,
  ];
}

/** A full search that gives way to a later strategy that applies. It asks only at so many states, as asking takes time. */
function fullSearchUntil(...checkpoints: [states: number, later: Strategy][]): Strategy {
  return (task) => {
    const plan = fullSearch(task);
    let next = 0;
    const afterLayer = (states: number) => {
      while (next < checkpoints.length && states > checkpoints[next][0])
        if (checkpoints[next++][1](task)) throw GIVES_WAY;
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
