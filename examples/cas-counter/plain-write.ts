// The bug: a plain write in place of the compare-and-swap. Two increments can return the same count.
import { machine } from "ringleader";
import { actions, finish, type State, start } from "./machine.ts";
import { counterSpec } from "./spec.ts";

const racy = machine<State>({
  start,
  actions: {
    call: actions.call,
    read: actions.read,
    write: {
      ...actions.swap,
      run(s, i) {
        s.count = s.seen[i] + 1;
        finish(s, i);
      },
    },
  },
});

export default counterSpec("cas-counter-plain-write", racy);
