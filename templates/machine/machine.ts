// A machine is one shared state, and actions that may be taken in any order.
// Here two processes share a lock, which each tests and takes in one step.
import { machine } from "ringleader";

type State = { isLocked: boolean; pc: ("outside" | "inside")[] };

export default machine<State>({
  start: () => [{ isLocked: false, pc: ["outside", "outside"] }],
  actions: {
    enter: {
      each: [0, 1],
      when: (state, i) => state.pc[i] === "outside" && !state.isLocked,
      run(state, i) {
        state.isLocked = true;
        state.pc[i] = "inside";
      },
    },
    leave: {
      each: [0, 1],
      when: (state, i) => state.pc[i] === "inside",
      run(state, i) {
        state.isLocked = false;
        state.pc[i] = "outside";
      },
    },
  },
});
