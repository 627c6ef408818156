// Outputs no vote.
import { asynchronous } from "ringleader";
import server from "../../../specs/raft/automaton.ts";

export default asynchronous({
  ...server.handlers,
  output: ({ role, term }) => ({ role, term }),
});
