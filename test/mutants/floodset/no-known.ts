// Outputs no known values.
import { synchronous } from "ringleader";
import floodSet from "../../../specs/floodset/automaton.ts";

export default synchronous({
  ...floodSet.handlers,
  output: () => ({ decision: null }),
});
