// The model of spin/two-phase.pml, as actions. From the command line, set its size with MANAGERS.
import { invariant, machine, spec } from "ringleader";
import type { State } from "./two-phase.ts";

const size = Number(process.env.MANAGERS ?? 5);
const each = Array.from({ length: size }, (_, i) => i);

const automaton = machine<State>({
  start: () => [
    {
      managers: each.map(() => "working"),
      said: each.map(() => false),
      heard: each.map(() => false),
      order: null,
    },
  ],
  actions: {
    prepare: {
      each,
      when: (s, i) => s.managers[i] === "working",
      run(s, i) {
        s.managers[i] = "prepared";
        s.said[i] = true;
      },
    },
    refuse: {
      each,
      when: (s, i) => s.managers[i] === "working",
      run(s, i) {
        s.managers[i] = "aborted";
      },
    },
    obey: {
      each,
      when: (s) => s.order !== null,
      run(s, i) {
        s.managers[i] = s.order ?? s.managers[i];
      },
    },
    hear: {
      each,
      when: (s, i) => s.order === null && s.said[i],
      run(s, i) {
        s.heard[i] = true;
      },
    },
    commit: {
      when: (s) => s.order === null && s.heard.every(Boolean),
      run(s) {
        s.order = "committed";
      },
    },
    abort: {
      when: (s) => s.order === null,
      run(s) {
        s.order = "aborted";
      },
    },
  },
});

export default spec({
  name: "two-phase-actions",
  automaton,
  properties: [
    invariant(
      "consistent",
      ({ state: { managers } }) => !(managers.includes("committed") && managers.includes("aborted")),
    ),
  ],
});
