// Raft with its log, after Figure 2 of Ongaro and Ousterhout's paper. Indexes start at 1, as they do there.
// A request that is stale, or a vote that is refused, gets no answer here, as if the answer were lost.
import { asynchronous } from "ringleader";
import { match } from "ts-pattern";

export type Entry = { term: number; value: number };
export type Message = { term: number } & (
  | { kind: "requestVote"; lastIndex: number; lastTerm: number }
  | { kind: "vote" }
  | { kind: "append"; prevIndex: number; prevTerm: number; entries: Entry[]; commit: number }
  | { kind: "appended"; index: number }
  | { kind: "mismatch"; index: number }
);
type State = {
  role: "follower" | "candidate" | "leader";
  term: number;
  votedFor: number | null;
  votes: number[];
  log: Entry[];
  /** How much of the log is committed. Only the spec reads the term in which this server learned so. */
  commit: { index: number; term: number };
  /** A leader's nextIndex and matchIndex for each other server. */
  peers: Record<number, { next: number; matched: number }>;
};
export type Output = Pick<State, "role" | "term" | "log" | "commit">;

const termAt = (log: readonly Entry[], index: number) => log[index - 1]?.term ?? 0;

function follower(term: number, votedFor: number | null, log: Entry[]): State {
  return { role: "follower", term, votedFor, votes: [], log, commit: { index: 0, term: 0 }, peers: {} };
}

/** `terms` and `entries` keep the model finite. */
export const raft = (options: { terms: number; entries: number; commitsOldTerms: boolean }) =>
  asynchronous<State, Message, Output, "timeout" | "request" | "replicate">({
    start: () => follower(0, null, []),
    actions: {
      timeout: {
        when: ({ role, term }) => role !== "leader" && term < options.terms,
        run(state, { uid, broadcast }) {
          [state.role, state.term, state.votedFor, state.votes] = ["candidate", state.term + 1, uid, [uid]];
          const { term, log } = state;
          broadcast({ kind: "requestVote", term, lastIndex: log.length, lastTerm: termAt(log, log.length) });
        },
      },
      // A client asks the leader to add an entry.
      request: {
        optional: true,
        when: ({ role, log }) => role === "leader" && log.length < options.entries,
        run({ term, log }, { uid }) {
          log.push({ term, value: uid });
        },
      },
      // This is also the heartbeat, and the retry.
      replicate: {
        when: ({ role }) => role === "leader",
        run({ term, log, commit, peers }, { neighbours, sendTo }) {
          for (const peer of neighbours) {
            const prevIndex = peers[peer].next - 1;
            const [prevTerm, entries] = [termAt(log, prevIndex), log.slice(prevIndex)];
            sendTo(peer, { kind: "append", term, prevIndex, prevTerm, entries, commit: commit.index });
          }
        },
      },
    },
    receive(state, message, _, { n, neighbours, sender, sendTo }) {
      const { term } = message;
      if (term < state.term) return;
      if (term > state.term)
        [state.role, state.term, state.votedFor, state.votes, state.peers] = ["follower", term, null, [], {}];
      const { log, peers } = state;
      const commitUpTo = (index: number) => {
        if (index > state.commit.index) state.commit = { index, term };
      };
      match(message)
        .with({ kind: "requestVote" }, ({ lastIndex, lastTerm }) => {
          const ownTerm = termAt(log, log.length);
          const isUpToDate = lastTerm > ownTerm || (lastTerm === ownTerm && lastIndex >= log.length);
          if (!isUpToDate || (state.votedFor ?? sender) !== sender) return;
          state.votedFor = sender;
          sendTo(sender, { kind: "vote", term });
        })
        .with({ kind: "vote" }, () => {
          if (state.role !== "candidate" || state.votes.includes(sender)) return;
          state.votes = [...state.votes, sender].sort((a, b) => a - b);
          if (state.votes.length <= n / 2) return;
          [state.role, state.votes] = ["leader", []];
          for (const peer of neighbours) peers[peer] = { next: log.length + 1, matched: 0 };
        })
        .with({ kind: "append" }, ({ prevIndex, prevTerm, entries, commit }) => {
          [state.role, state.votes] = ["follower", []];
          if (termAt(log, prevIndex) !== prevTerm)
            return sendTo(sender, { kind: "mismatch", term, index: prevIndex });
          // Only a conflict cuts the log, since a late message may hold fewer entries than the log does.
          for (const [i, entry] of entries.entries())
            if (termAt(log, prevIndex + i + 1) !== entry.term) log.splice(prevIndex + i, Infinity, entry);
          const index = prevIndex + entries.length;
          commitUpTo(Math.min(commit, index));
          sendTo(sender, { kind: "appended", term, index });
        })
        .with({ kind: "mismatch" }, ({ index }) => {
          if (state.role !== "leader" || index <= peers[sender].matched) return;
          peers[sender].next = Math.min(peers[sender].next, index);
        })
        .with({ kind: "appended" }, ({ index }) => {
          if (state.role !== "leader" || index <= peers[sender].matched) return;
          peers[sender] = { next: index + 1, matched: index };
          // An entry of the leader's own term is committed once a majority has it, and so are all before it.
          for (let i = 1; i <= index; i++) {
            const copies = 1 + neighbours.filter((peer) => peers[peer].matched >= i).length;
            if (copies > n / 2 && (termAt(log, i) === term || options.commitsOldTerms)) commitUpTo(i);
          }
        })
        .exhaustive();
    },
    // The term, the vote and the log are on disk.
    recover: ({ term, votedFor, log }) => follower(term, votedFor, log),
    output: ({ role, term, log, commit }) => ({ role, term, log, commit }),
  });
