// The bug: a process gives the turn away before it raises its flag. The other can slip in between the two.
import { machine } from "ringleader";
import { actions, type State, start } from "./machine.ts";
import { lockSpec } from "./spec.ts";

const swapped = machine<State>({
  start,
  actions: {
    ...actions,
    ask: {
      ...actions.ask,
      run(s, i) {
        s.turn = 1 - i;
        s.pc[i] = "asking";
      },
    },
    defer: {
      ...actions.defer,
      run(s, i) {
        s.flag[i] = true;
        s.pc[i] = "flag?";
      },
    },
  },
});

export default lockSpec("peterson-lock-swapped-writes", swapped);
