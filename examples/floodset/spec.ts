import { completeGraphs, everyNode, everyNodeAtEnd, invariant, spec, terminates } from "ringleader";
import { floodSet } from "./automaton.ts";

const asSet = (values: readonly number[]) => `{${values.join(", ")}}`;

// Two rounds outlast one crash, but not two: try --crashes 2.
export default spec({
  name: "floodset",
  automaton: floodSet(2),
  scope: completeGraphs({ maxNodes: 4 }),
  environment: { crashes: 1 },
  knows: ["input"],
  inputs: [0, 1],
  properties: [
    invariant(
      "agreement",
      ({ outputs }) => new Set(outputs.flatMap(({ decision }) => decision ?? [])).size <= 1,
    ),
    everyNode(
      "validity",
      ({ output: { decision }, network }) => decision === null || network.inputs?.includes(decision) === true,
    ),
    everyNodeAtEnd("the living decide", ({ output, crashed }) => crashed || output.decision !== null),
    terminates(),
  ],
  draw: ({ state, output: { decision } }) => ({
    label: `W = ${asSet(state.known)}${decision === null ? "" : `\ndecides ${decision}`}`,
  }),
  drawMessage: asSet,
});
