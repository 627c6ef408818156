// Peterson's lock for two processes. Each action reads or writes one shared variable, so it is atomic.
import { type MachineAction, machine } from "ringleader";

export interface State {
  flag: boolean[];
  turn: number;
  pc: ("rest" | "asking" | "flag?" | "turn?" | "inside")[];
}

export const each = [0, 1];

export const start = (): State[] => [{ flag: [false, false], turn: 0, pc: ["rest", "rest"] }];

export const actions: Record<string, MachineAction<State>> = {
  ask: {
    each,
    optional: true,
    when: (s, i) => s.pc[i] === "rest",
    run(s, i) {
      s.flag[i] = true;
      s.pc[i] = "asking";
    },
  },
  defer: {
    each,
    when: (s, i) => s.pc[i] === "asking",
    run(s, i) {
      s.turn = 1 - i;
      s.pc[i] = "flag?";
    },
  },
  readFlag: {
    each,
    when: (s, i) => s.pc[i] === "flag?",
    run(s, i) {
      s.pc[i] = s.flag[1 - i] ? "turn?" : "inside";
    },
  },
  readTurn: {
    each,
    when: (s, i) => s.pc[i] === "turn?",
    run(s, i) {
      s.pc[i] = s.turn === i ? "inside" : "flag?";
    },
  },
  leave: {
    each,
    when: (s, i) => s.pc[i] === "inside",
    run(s, i) {
      s.flag[i] = false;
      s.pc[i] = "rest";
    },
  },
};

export default machine<State>({ start, actions });
