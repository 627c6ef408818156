// Only node 1 asks, and it tells nobody.
import { asynchronous } from "ringleader";
import mutex from "../../../specs/ricart-agrawala/automaton.ts";

export default asynchronous({
  ...mutex.handlers,
  actions: {
    ask: {
      optional: true,
      when: (_, { uid }) => uid === 1,
      run: (state) => ({ ...state, phase: "waiting" as const }),
    },
  },
});
