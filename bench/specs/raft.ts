// The model of spin/raft.pml. From the command line, set its size with SERVERS and TERMS.
import { asynchronous, cluster, invariant, spec } from "ringleader";

type Role = "follower" | "candidate" | "leader";
type State = { role: Role; term: number; votedFor: number | null; votes: number[] };
type Message = { kind: "ask" | "vote"; term: number };

export function raft(servers: number, terms: number) {
  const server = asynchronous<State, Message, { role: Role; term: number }>({
    start: () => ({ role: "follower", term: 0, votedFor: null, votes: [] }),
    actions: {
      timeout: {
        when: ({ role, term }) => role !== "leader" && term < terms,
        run(state, { uid, broadcast }) {
          state.role = "candidate";
          state.term++;
          state.votedFor = uid;
          state.votes = [uid];
          broadcast({ kind: "ask", term: state.term });
        },
      },
    },
    receive(state, { kind, term }, _port, { n, sender, sendTo }) {
      if (term > state.term) Object.assign(state, { role: "follower", term, votedFor: null, votes: [] });
      if (term < state.term) return;
      if (kind === "ask" && (state.votedFor === null || state.votedFor === sender)) {
        state.votedFor = sender;
        sendTo(sender, { kind: "vote", term });
      }
      if (kind === "vote" && state.role === "candidate") {
        state.votes = [...state.votes, sender].sort((a, b) => a - b);
        if (2 * state.votes.length > n) state.role = "leader";
      }
    },
    output: ({ role, term }) => ({ role, term }),
  });

  return spec({
    name: "raft",
    automaton: server,
    scope: cluster(servers),
    properties: [
      invariant("one leader a term", ({ outputs }) => {
        const led = outputs.filter(({ role }) => role === "leader").map(({ term }) => term);
        return new Set(led).size === led.length;
      }),
    ],
  });
}

export default raft(Number(process.env.SERVERS ?? 3), Number(process.env.TERMS ?? 2));
