// Every step reads the whole state, so nothing can be learned. Set its size with CELLS, and FORM to "next" for that form.
import { invariant, machine, spec } from "ringleader";

const each = Array.from({ length: Number(process.env.CELLS ?? 5) }, (_, i) => i);

type State = { cells: number[] };

const start = () => [{ cells: each.map(() => 0) }];
const sumOf = ({ cells }: State) => cells.reduce((sum, cell, i) => sum + cell * (i + 1), 0);
const isEnabled = (s: State, i: number) => (sumOf(s) + i) % 3 > 0;
const written = (s: State, i: number) => (sumOf(s) + s.cells[i] + 1) % 5;

const asNext = machine<State>({
  start,
  *next(s) {
    for (const i of each)
      if (isEnabled(s, i)) yield [`write ${i}`, { cells: s.cells.with(i, written(s, i)) }];
  },
});

const asActions = machine<State>({
  start,
  actions: {
    write: {
      each,
      when: isEnabled,
      run(s, i) {
        s.cells[i] = written(s, i);
      },
    },
  },
});

export default spec({
  name: "checksum",
  automaton: process.env.FORM === "next" ? asNext : asActions,
  properties: [invariant("the sum is small", ({ state }) => sumOf(state) < 1000)],
});
