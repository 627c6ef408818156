import { cluster, spec } from "ringleader";
import floodSet from "./automaton.ts";
import { CRASHES, rules } from "./rules.ts";

const asSet = (values: readonly number[]) => `{${values.join(", ")}}`;

export default spec({
  name: "floodset",
  description: "Consensus by flooding, in rounds, with two crashes",
  automaton: floodSet,
  // Stopping a round early is safe on fewer than f + 2 nodes.
  scope: { ...cluster(CRASHES + 2), minNodes: 2 },
  environment: { crashes: CRASHES },
  knows: ["input"],
  inputs: [0, 1],
  horizon: 5,
  properties: rules,
  draw: ({ state, output: { decision } }) => ({
    label: `W = ${asSet(state.known)}${decision === null ? "" : `\ndecides ${decision}`}`,
  }),
  drawMessage: asSet,
});
