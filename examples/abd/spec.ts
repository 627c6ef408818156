import { cluster, everyNodeAtEnd, linearizable, reachable, spec } from "ringleader";
import { abd, FIRST } from "./automaton.ts";
import { copyLabel, drawMessage, operationsLabel } from "./draw.ts";

export const registerSpec = (name: string, automaton: ReturnType<typeof abd>) =>
  spec({
    name,
    automaton,
    scope: cluster({ replica: 3, writer: 1, reader: 1 }),
    properties: [
      linearizable("an atomic register", {
        start: FIRST.value,
        operations: ({ output }) => output,
        apply: (value, call) => (call.kind === "read" ? [value, value] : [call.value, "ok"]),
      }),
      everyNodeAtEnd("every call returns", ({ output }) =>
        output.every(({ result }) => result !== undefined),
      ),
      reachable("the write falls between the reads", ({ outputs }) =>
        outputs.some(([first, second]) => first?.result === "old" && second?.result === "new"),
      ),
    ],
    draw: ({ role, state, output }) => ({
      label: role === "replica" ? copyLabel(state.copy) : operationsLabel(output),
    }),
    drawMessage,
  });

export default registerSpec("abd", abd({ writesBack: true }));
