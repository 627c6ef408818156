// Outputs no ticket.
import { asynchronous } from "ringleader";
import mutex from "../../../specs/ricart-agrawala/automaton.ts";

export default asynchronous({
  ...mutex.handlers,
  output: ({ phase }) => ({ phase }),
});
