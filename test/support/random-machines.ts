import fc from "fast-check";
import { machine } from "../../src/api/index.ts";
import { hash } from "./hash.ts";
import { oddValue, sometimes } from "./random-automata.ts";
import { unwatched } from "./unwatched.ts";

// Machines with nested states, written as users write them: with spreads, so that a state shares most of its parts
// with the one before. The same state is reached with its keys in other orders, and with parts in other places.

export const randomMachine = fc.record({
  kind: fc.constant("machine"),
  seed: fc.nat(1e6),
  values: fc.constantFrom(2, 2, 3),
  moves: fc.constantFrom(3, 4, 5),
  throws: fc.constantFrom(0, 0, 0, 0, 0, 0, 40),
  // The number of fair groups. With none, the machine has no `fair`.
  groups: fc.constantFrom(0, 1, 2, 3, 5),
});

export function buildMachine({ seed, values, moves, throws, groups }) {
  const small = (roll) => (seed % 2 ? roll % values : oddValue((seed + (roll % values)) % 7));
  const edits = [
    (state, roll) => ({ ...state, value: roll % 3 }),
    ({ value, ...rest }) => ({ ...rest, value: (value + 1) % 3 }),
    (state, roll) => ({ ...state, cells: state.cells.with(roll % 2, { held: small(hash(roll)) }) }),
    (state) => ({ ...state, cells: state.cells.toReversed() }),
    (state, roll) => ({ ...state, log: [...state.log, small(roll)].slice(-2) }),
    (state) => ({ ...state, log: state.log.slice(1) }),
    (state) => ({ spare: state.cells[0], ...state }),
    ({ spare, ...rest }) => ({ ...rest, cells: [spare ?? rest.cells[1], rest.cells[1]] }),
    (state) => structuredClone({ ...state, value: 0 }),
    (state) => state,
  ];
  function* next(state) {
    if (sometimes(throws, seed, state, "throw")) throw new Error("planted");
    for (let move = 0; move < moves; move++) {
      // A guard reads little, so that a move stays enabled around a loop.
      const guard = hash(seed, move, [state.value, state.cells[0], state.log.length][move % 3]);
      if (guard % 3 > 0)
        yield [
          `move ${move}`,
          edits[hash(seed, move) % edits.length](state, hash(guard, state.value)),
          guard % 2,
        ];
    }
  }
  const start = () =>
    [0, seed % 2].map((value) => ({ value, cells: Array(2).fill({ held: small(0) }), log: [] }));
  const fair = (label) =>
    sometimes(4, seed, label, "unfair") ? null : `group ${hash(seed, label) % groups}`;
  return machine({
    start: unwatched(start),
    next: unwatched(next),
    ...(groups > 0 && { fair: unwatched(fair) }),
  });
}
