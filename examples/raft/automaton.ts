// Raft's election, without the log. A server that times out stands in a new term, each server votes once a term,
// and a majority makes a leader.
import { asynchronous } from "ringleader";
import { match } from "ts-pattern";

type Role = "follower" | "candidate" | "leader";
type State = { role: Role; term: number; votedFor: number | null; votes: number[] };
type Message = { kind: "request"; term: number } | { kind: "vote"; term: number };

export default asynchronous<State, Message, { role: Role; term: number }, "timeout">({
  start: () => ({ role: "follower", term: 0, votedFor: null, votes: [] }),
  actions: {
    timeout: {
      when: ({ role }) => role !== "leader",
      run({ term }, { uid, broadcast }) {
        broadcast({ kind: "request", term: term + 1 });
        return { role: "candidate", term: term + 1, votedFor: uid, votes: [uid] };
      },
    },
  },
  receive(state, message, _, { n, sender, sendTo }) {
    if (message.term < state.term) return;
    if (message.term > state.term)
      [state.role, state.term, state.votedFor, state.votes] = ["follower", message.term, null, []];
    match(message)
      .with({ kind: "request" }, ({ term }) => {
        state.votedFor ??= sender;
        if (state.votedFor === sender) sendTo(sender, { kind: "vote", term });
      })
      .with({ kind: "vote" }, () => {
        if (state.role !== "candidate" || state.votes.includes(sender)) return;
        state.votes = [...state.votes, sender].sort((a, b) => a - b);
        if (state.votes.length > n / 2) [state.role, state.votes] = ["leader", []];
      })
      .exhaustive();
  },
  // The term and the vote are on disk.
  recover: ({ term, votedFor }) => ({ role: "follower", term, votedFor, votes: [] }),
  output: ({ role, term }) => ({ role, term }),
});
