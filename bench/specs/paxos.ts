// The model of spin/paxos.pml. From the command line, set its size with ACCEPTORS and PROPOSERS.
import { asynchronous, cluster, invariant, roles, spec } from "ringleader";

type Vote = { ballot: number; value: number };
type Message =
  | { kind: "prepare"; ballot: number }
  | { kind: "promise"; vote: Vote | null }
  | { kind: "accept"; ballot: number; value: number }
  | { kind: "accepted" };
type Acceptor = { promised: number; vote: Vote | null };
type Proposer = {
  phase: "preparing" | "proposing" | "decided";
  replies: number[];
  best: Vote | null;
  value: number | null;
};

const acceptor = asynchronous<Acceptor, Message, null>({
  start: () => ({ promised: 0, vote: null }),
  receive(state, message, _port, { sender, sendTo }) {
    if (!("ballot" in message) || message.ballot < state.promised) return;
    state.promised = message.ballot;
    if (message.kind === "prepare") return sendTo(sender, { kind: "promise", vote: state.vote });
    state.vote = { ballot: message.ballot, value: message.value };
    sendTo(sender, { kind: "accepted" });
  },
  output: () => null,
});

/** Its uid is both its one ballot and its own value. */
const proposer = asynchronous<Proposer, Message, number | null>({
  start: () => ({ phase: "preparing", replies: [], best: null, value: null }),
  wake(_state, { uid, members, sendTo }) {
    for (const each of members("acceptor")) sendTo(each, { kind: "prepare", ballot: uid });
  },
  receive(state, message, _port, { uid, members, sender, sendTo }) {
    if (state.phase === "preparing" && message.kind === "promise") {
      if (message.vote && message.vote.ballot > (state.best?.ballot ?? 0)) state.best = message.vote;
    } else if (state.phase !== "proposing" || message.kind !== "accepted") return;
    state.replies = [...state.replies, sender].sort((a, b) => a - b);
    if (2 * state.replies.length <= members("acceptor").length) return;
    if (state.phase === "proposing") {
      Object.assign(state, { phase: "decided", replies: [] });
      return;
    }
    const value = state.best?.value ?? uid;
    for (const each of members("acceptor")) sendTo(each, { kind: "accept", ballot: uid, value });
    Object.assign(state, { phase: "proposing", replies: [], best: null, value });
  },
  output: ({ phase, value }) => (phase === "decided" ? value : null),
});

export function paxos(acceptors: number, proposers: number) {
  return spec({
    name: "paxos",
    automaton: roles({ acceptor, proposer }),
    scope: cluster({ acceptor: acceptors, proposer: proposers }),
    properties: [
      invariant("agreement", ({ outputs }) => new Set(outputs.filter((value) => value !== null)).size <= 1),
    ],
  });
}

export default paxos(Number(process.env.ACCEPTORS ?? 3), Number(process.env.PROPOSERS ?? 2));
