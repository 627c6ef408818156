import { linearizable, type Machine, spec, terminates } from "ringleader";
import counter, { type State } from "./machine.ts";

export const counterSpec = (name: string, automaton: Machine<State>) =>
  spec({
    name,
    automaton,
    properties: [
      linearizable("it is a counter", {
        start: 0,
        apply: (count: number) => [count + 1, count],
        operations: ({ state }) => state.operations,
      }),
      // A swap fails only because another has succeeded.
      terminates(),
    ],
  });

export default counterSpec("cas-counter", counter);
