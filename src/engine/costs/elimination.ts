import { InternalError } from "../../model/base/errors.ts";
import type { Host } from "../../usercode/host.ts";

/** Of one unknown: it equals `constant` plus the sum of each term's unknown times its probability. */
export interface Equation {
  constant: number;
  /** The probability of going to none of the unknowns. */
  leaves: number;
  readonly terms: Map<number, number>;
}

/**
 * Gaussian elimination for a Markov chain that is surely left. A pivot is the sum of the other probabilities, not one
 * minus a loop's, so nothing is ever subtracted and rare events lose no digits. The equations are used up.
 */
export function solveChain(equations: readonly Equation[], host: Host): number[] {
  const usedBy = equations.map(() => new Set<number>());
  for (const [unknown, { terms }] of equations.entries())
    for (const other of terms.keys()) usedBy[other].add(unknown);
  const eliminated: number[] = [];
  let work = 0;

  function eliminate(unknown: number): void {
    const own = equations[unknown];
    own.terms.delete(unknown);
    usedBy[unknown].delete(unknown);
    let pivot = own.leaves;
    for (const probability of own.terms.values()) pivot += probability;
    if (pivot === 0) throw new InternalError("a scheduler that was to end every run does not");
    own.constant /= pivot;
    own.leaves /= pivot;
    for (const [other, probability] of own.terms) {
      own.terms.set(other, probability / pivot);
      usedBy[other].delete(unknown);
    }
    for (const user of usedBy[unknown]) {
      const equation = equations[user];
      const share = equation.terms.get(unknown) as number;
      equation.terms.delete(unknown);
      equation.constant += share * own.constant;
      equation.leaves += share * own.leaves;
      for (const [other, probability] of own.terms) {
        equation.terms.set(other, (equation.terms.get(other) ?? 0) + share * probability);
        usedBy[other].add(user);
        if (++work % 65_536 === 0) host.checkMemory(0);
      }
    }
    eliminated.push(unknown);
  }

  // Those that add the fewest terms go first, which keeps the equations sparse.
  for (let left = [...equations.keys()], most = 1; left.length > 0; most *= 2) {
    left = left.filter((unknown) => {
      if (usedBy[unknown].size * equations[unknown].terms.size > most) return true;
      eliminate(unknown);
      return false;
    });
  }
  const values = equations.map(({ constant }) => constant);
  for (const unknown of eliminated.reverse())
    for (const [other, probability] of equations[unknown].terms)
      values[unknown] += probability * values[other];
  return values;
}
