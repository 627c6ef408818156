// The vote is not on disk.
import { asynchronous } from "ringleader";
import server from "../../../specs/raft/automaton.ts";

export default asynchronous({
  ...server.handlers,
  recover: ({ term }) => ({ role: "follower" as const, term, votedFor: null, votes: 0 }),
});
