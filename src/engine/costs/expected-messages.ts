import { Lap } from "../systems/fairness.ts";
import { endComponents, NONE, ROOT } from "./decision-process.ts";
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
    least: leastCosts(process, messages, fairAndSilent(runs))[ROOT],
    greatest: greatestCosts(process, messages)?.[ROOT] ?? Infinity,
  };
}

/** The end components in which a fair run can stay without sending. A state that starves a duty is taken out, until none does. */
function fairAndSilent({ process, states, messages, duties, system }: Runs): Int32Array {
  const { first, end, targets } = process;
  const isAllowed = messages.map((count) => count === 0);
  for (;;) {
    const componentOf = endComponents(process, (edge) => isAllowed[edge]);
    const members = new Map<number, number[]>();
    for (const state of states.filter((each) => componentOf[each] !== NONE))
      members.get(componentOf[state])?.push(state) ?? members.set(componentOf[state], [state]);
    const owedIn = (state: number) => duties.slice(first[state], end[state]);
    const starving = [...members].flatMap(([component, own]) => {
      const lap = new Lap(system);
      for (const [time, state] of own.entries()) {
        lap.visit(time, owedIn(state));
        for (let edge = first[state]; edge < end[state]; edge++)
          if (isAllowed[edge] && componentOf[targets[edge]] === component) lap.take(time, duties[edge]);
      }
      const offences = lap.offences();
      return own.filter((state) => owedIn(state).some((duty) => offences.has(duty)));
    });
    if (starving.length === 0) return componentOf;
    for (const state of starving) isAllowed.fill(false, first[state], end[state]);
  }
}
