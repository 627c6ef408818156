// The bug: there is only the turn. A process waits for ever if it is the turn of one that does not want the lock.
import { machine } from "ringleader";
import { each, type State, start } from "./machine.ts";
import { lockSpec } from "./spec.ts";

const alternating = machine<State>({
  start,
  actions: {
    ask: {
      each,
      optional: true,
      when: (s, i) => s.pc[i] === "rest",
      run(s, i) {
        s.pc[i] = "turn?";
      },
    },
    readTurn: {
      each,
      when: (s, i) => s.pc[i] === "turn?",
      run(s, i) {
        if (s.turn === i) s.pc[i] = "inside";
      },
    },
    leave: {
      each,
      when: (s, i) => s.pc[i] === "inside",
      run(s, i) {
        s.turn = 1 - i;
        s.pc[i] = "rest";
      },
    },
  },
});

export default lockSpec("peterson-lock-strict-alternation", alternating);
