// The model of spin/two-phase.pml. From the command line, set its size with MANAGERS.
import { invariant, machine, spec } from "ringleader";

type Decision = "committed" | "aborted";
export type State = {
  managers: ("working" | "prepared" | Decision)[];
  /** Who has sent "prepared", and from whom the coordinator has received it. */
  said: boolean[];
  heard: boolean[];
  order: Decision | null;
};

export function twoPhase(size: number) {
  const automaton = machine<State>({
    start: () => [
      {
        managers: Array(size).fill("working"),
        said: Array(size).fill(false),
        heard: Array(size).fill(false),
        order: null,
      },
    ],
    *next(state) {
      const { managers, said, heard, order } = state;
      for (const [i, manager] of managers.entries()) {
        if (manager === "working") {
          yield [
            `${i} prepares`,
            { ...state, managers: managers.with(i, "prepared"), said: said.with(i, true) },
          ];
          yield [`${i} aborts`, { ...state, managers: managers.with(i, "aborted") }];
        }
        if (order !== null) yield [`${i} obeys`, { ...state, managers: managers.with(i, order) }];
        else if (said[i]) yield [`${i} is heard`, { ...state, heard: heard.with(i, true) }];
      }
      if (order !== null) return;
      if (heard.every(Boolean)) yield ["commit", { ...state, order: "committed" }];
      yield ["abort", { ...state, order: "aborted" }];
    },
  });

  return spec({
    name: "two-phase",
    automaton,
    properties: [
      invariant(
        "consistent",
        ({ state: { managers } }) => !(managers.includes("committed") && managers.includes("aborted")),
      ),
    ],
  });
}

export default twoPhase(Number(process.env.MANAGERS ?? 5));
