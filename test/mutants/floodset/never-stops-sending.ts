// Goes on sending after the last round.
import { synchronous } from "ringleader";
import floodSet from "../../../specs/floodset/automaton.ts";

export default synchronous({
  ...floodSet.handlers,
  msgs: ({ known }) => known,
});
