// Shows the smallest value so far as its decision.
import { synchronous } from "ringleader";
import floodSet from "../../../specs/floodset/automaton.ts";

export default synchronous({
  ...floodSet.handlers,
  output: ({ known }) => ({ known, decision: known[0] }),
});
