import { invariant, leadsTo, type Machine, spec } from "ringleader";
import { bakery, type State } from "./machine.ts";

export const bakerySpec = (name: string, automaton: Machine<State>) =>
  spec({
    name,
    automaton,
    properties: [
      invariant("mutual exclusion", ({ state }) => state.pc.filter((at) => at === "inside").length <= 1),
      // Ties go against the last process, so it has the most to fear.
      leadsTo(
        "the last process gets in",
        ({ state }) => state.pc.at(-1) === "scan",
        ({ state }) => state.pc.at(-1) === "inside",
      ),
    ],
  });

export default bakerySpec("bakery", bakery({ processes: 3, entries: 1 }));
