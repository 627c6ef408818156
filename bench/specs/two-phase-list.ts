// two-phase.ts, with a `next` that gives an array in place of a generator.
import { machine } from "ringleader";
import twoPhase, { type State } from "./two-phase.ts";

const automaton = machine<State>({
  start: twoPhase.automaton.handlers.start,
  next(state) {
    const { managers, said, heard, order } = state;
    const steps: [string, State][] = [];
    for (const [i, manager] of managers.entries()) {
      if (manager === "working") {
        steps.push([
          `${i} prepares`,
          { ...state, managers: managers.with(i, "prepared"), said: said.with(i, true) },
        ]);
        steps.push([`${i} aborts`, { ...state, managers: managers.with(i, "aborted") }]);
      }
      if (order !== null) steps.push([`${i} obeys`, { ...state, managers: managers.with(i, order) }]);
      else if (said[i]) steps.push([`${i} is heard`, { ...state, heard: heard.with(i, true) }]);
    }
    if (order !== null) return steps;
    if (heard.every(Boolean)) steps.push(["commit", { ...state, order: "committed" }]);
    steps.push(["abort", { ...state, order: "aborted" }]);
    return steps;
  },
});

export default { ...twoPhase, automaton };
