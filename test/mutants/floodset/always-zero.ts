// Decides 0, whatever the inputs.
import { synchronous } from "ringleader";
import floodSet from "../../../specs/floodset/automaton.ts";

export default synchronous({
  ...floodSet.handlers,
  output: ({ known }) => ({ known, decision: 0 }),
});
