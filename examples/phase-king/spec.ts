import { cluster, everyNodeByRound, invariant, reachable, spec, type ViewOf } from "ringleader";
import { phaseKing } from "./automaton.ts";

const automaton = phaseKing(1);

const honest = ({ nodes }: ViewOf<typeof automaton>) => nodes.filter(({ byzantine }) => !byzantine);
const decisions = (view: ViewOf<typeof automaton>) =>
  honest(view).flatMap(({ output }) => output.decision ?? []);

export const kingSpec = (name: string, nodes: number) =>
  spec({
    name,
    automaton,
    scope: cluster(nodes),
    environment: { byzantine: 1 },
    lies: () => [0, 1],
    knows: ["input"],
    inputs: [0, 1],
    properties: [
      invariant("agreement", (view) => new Set(decisions(view)).size <= 1),
      invariant("validity", (view) =>
        decisions(view).every((bit) =>
          honest(view).some(({ index }) => view.network.inputs?.[index] === bit),
        ),
      ),
      everyNodeByRound("all decide in two phases", 4, ({ output }) => output.decision !== null),
      reachable("they decide under a false king", (view) => view.byzantine[1] && decisions(view).length > 0),
    ],
    draw: ({ uid, state: { value, isSure, phase }, output: { decision } }) => {
      if (decision !== null) return { label: `decides ${decision}` };
      return { label: `${isSure ? "sure of" : "prefers"} ${value}${uid === phase ? "\nking" : ""}` };
    },
  });

export default kingSpec("phase-king", 5);
