// A lock-free counter. An increment reads it, and then tries a compare-and-swap. If that fails, it reads again.
import { type MachineAction, machine, type Operation } from "ringleader";

export interface State {
  count: number;
  /** Private to each process: its next line, and what it has read. */
  pc: ("rest" | "read" | "swap")[];
  seen: number[];
  operations: Operation<"increment", number>[][];
}

const each = [0, 1, 2];
const CALLS = 2;

export const start = (): State[] => [
  { count: 0, pc: each.map(() => "rest"), seen: each.map(() => 0), operations: each.map(() => []) },
];

/** The process's pending call returns the count that it found. */
export function finish(s: State, i: number): void {
  s.operations[i] = s.operations[i].with(-1, { call: "increment", result: s.seen[i] });
  s.pc[i] = "rest";
}

export const actions: Record<string, MachineAction<State>> = {
  call: {
    each,
    optional: true,
    when: (s, i) => s.pc[i] === "rest" && s.operations[i].length < CALLS,
    run(s, i) {
      s.operations[i].push({ call: "increment" });
      s.pc[i] = "read";
    },
  },
  read: {
    each,
    when: (s, i) => s.pc[i] === "read",
    run(s, i) {
      s.seen[i] = s.count;
      s.pc[i] = "swap";
    },
  },
  swap: {
    each,
    when: (s, i) => s.pc[i] === "swap",
    run(s, i) {
      if (s.count === s.seen[i]) {
        s.count = s.seen[i] + 1;
        finish(s, i);
      } else s.pc[i] = "read";
    },
  },
};

export default machine<State>({ start, actions });
