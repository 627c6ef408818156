// Raft's election, without the log. A server that times out stands in a new term, each server votes once a term,
// and a majority makes a leader.
import { asynchronous } from "ringleader";
import { match } from "ts-pattern";
import type { Output } from "./rules.ts";

type State = { role: Output["role"]; term: number; votedFor: number | null; votes: number };
type Message = { kind: "request"; term: number } | { kind: "vote"; term: number };

export default asynchronous<State, Message, Output, "timeout">({
  start: () => ({ role: "follower", term: 0, votedFor: null, votes: 0 }),
  actions: {
    timeout: {
      when: ({ role }) => role !== "leader",
      run({ term }, { uid, broadcast }) {
        broadcast({ kind: "request", term: term + 1 });
        return { role: "candidate", term: term + 1, votedFor: uid, votes: 1 };
      },
    },
  },
  receive(state, message, _, { n, sender, sendTo }) {
    if (message.term < state.term) return;
    if (message.term > state.term)
      Object.assign(state, { role: "follower", term: message.term, votedFor: null, votes: 0 });
    match(message)
      .with({ kind: "request" }, ({ term }) => {
        state.votedFor ??= sender;
        if (state.votedFor === sender) sendTo(sender, { kind: "vote", term });
      })
      .with({ kind: "vote" }, () => {
        if (state.role === "candidate" && ++state.votes > n / 2) state.role = "leader";
      })
      .exhaustive();
  },
  // The term and the vote are on disk.
  recover: ({ term, votedFor }) => ({ role: "follower", term, votedFor, votes: 0 }),
  output: ({ role, term, votedFor }) => ({ role, term, votedFor }),
});
