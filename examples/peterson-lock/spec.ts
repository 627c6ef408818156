import { invariant, leadsTo, type Machine, spec } from "ringleader";
import peterson, { each, type State } from "./machine.ts";

export const lockSpec = (name: string, automaton: Machine<State>) =>
  spec({
    name,
    automaton,
    properties: [
      invariant("mutual exclusion", ({ state }) => each.some((i) => state.pc[i] !== "inside")),
      leadsTo(
        "process 0 gets in",
        ({ state }) => state.pc[0] !== "rest",
        ({ state }) => state.pc[0] === "inside",
      ),
      leadsTo(
        "process 1 gets in",
        ({ state }) => state.pc[1] !== "rest",
        ({ state }) => state.pc[1] === "inside",
      ),
    ],
  });

export default lockSpec("peterson-lock", peterson);
