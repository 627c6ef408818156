// The vote is not written to disk, so a server that restarts can vote twice in one term.
import { asynchronous } from "ringleader";
import server from "./automaton.ts";
import { raftSpec } from "./spec.ts";

export default raftSpec(
  "raft-forgotten-vote",
  asynchronous({
    ...server.handlers,
    recover: ({ term }) => ({ role: "follower", term, votedFor: null, votes: [] }),
  }),
);
