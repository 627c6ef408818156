import { UNFAIR } from "../systems/system.ts";
import { NONE, ROOT } from "./decision-process.ts";
import { greatestCosts, leastCosts } from "./extremes.ts";
import type { Runs } from "./unfold.ts";

/** An expected cost, over all fair schedulers. Either may be infinite. */
export interface Extremes {
  readonly least: number;
  readonly greatest: number;
}

/** Fairness cannot lower the greatest, since any beginning of a run can go on fairly. */
export function expectedMessages(runs: Runs): Extremes {
  const { process, messages } = runs;
  return {
    least: leastCosts(process, messages, (componentOf) => starving(runs, componentOf))[ROOT],
    greatest: greatestCosts(process, messages)?.[ROOT] ?? Infinity,
  };
}

/** The silent end components in which some duty is owed in every state, and is served only by leaving or sending. */
function starving({ process, states, messages, duties }: Runs, componentOf: Int32Array): Set<number> {
  const { first, end, targets } = process;
  const waiting = new Map<number, number[]>();
  for (const state of states) {
    const component = componentOf[state];
    if (component === NONE) continue;
    const owed = duties.slice(first[state], end[state]);
    const served = owed.filter((_, place) => {
      const edge = first[state] + place;
      return messages[edge] === 0 && componentOf[targets[edge]] === component;
    });
    const isWaiting = (duty: number) => duty !== UNFAIR && owed.includes(duty) && !served.includes(duty);
    waiting.set(component, (waiting.get(component) ?? owed).filter(isWaiting));
  }
  return new Set([...waiting].flatMap(([component, left]) => (left.length > 0 ? [component] : [])));
}
