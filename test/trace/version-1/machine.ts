import { invariant, machine, spec } from "ringleader";

export default spec({
  name: "machine",
  automaton: machine({
    start: () => [1],
    *next(number) {
      if (number > 6) return;
      yield ["add", number + 2];
      yield ["double", number * 2];
    },
  }),
  properties: [invariant("never 6", ({ state }) => state !== 6)],
});
