// A candidate does not look at the term of a vote, and so counts one that was cast in an earlier election.
import { asynchronous } from "ringleader";
import server from "./automaton.ts";
import { raftSpec } from "./spec.ts";

export default raftSpec(
  "raft-stale-vote",
  asynchronous({
    ...server.handlers,
    receive(state, message, port, node) {
      const term = message.kind === "vote" ? state.term : message.term;
      server.handlers.receive(state, { ...message, term }, port, node);
    },
  }),
);
