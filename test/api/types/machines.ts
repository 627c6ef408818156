// Compiled, not run: each @ts-expect-error fails the compilation if the line below it type-checks.
import { linearizable, machine, type Operation, spec } from "ringleader";

type Job = { owner: number; done: boolean };
type State = { pc: ("rest" | "in")[]; jobs: Job[]; seen: Set<string>; calls: Operation<"get", number>[][] };

const start = (): State[] => [{ pc: ["rest"], jobs: [], seen: new Set(), calls: [[]] }];

const automaton = machine<State>({
  start,
  actions: {
    enter: {
      each: (_, network) => network.uids,
      // @ts-expect-error no such line
      when: (s, i) => s.pc[i] === "out",
      run(s, i, { choose }) {
        s.pc[i] = choose(["rest", "in"]);
        // @ts-expect-error the item is a number
        s.seen.add(i);
      },
    },
    finish: {
      each: (s) => s.jobs,
      when: (s, job: Job) => s.pc[job.owner] === "in",
      run(s, job: Job) {
        s.pc[job.owner] = "rest";
      },
    },
    see: {
      each: ["a", "b"],
      fair: "strong",
      run(s, name: string) {
        s.seen.add(name);
      },
    },
    reset: { optional: true, run: (s) => ({ ...s, jobs: [] }) },
  },
});

// @ts-expect-error an item that is no number must say so
machine<State>({ start, actions: { go: { each: ["a"], when: (_, i) => i > 0, run() {} } } });

spec({
  name: "types",
  automaton,
  properties: [
    linearizable("a constant", {
      start: 0,
      apply: (state) => [state, state],
      operations: ({ state }) => state.calls,
    }),
  ],
});
