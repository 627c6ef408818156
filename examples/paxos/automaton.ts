// Single-decree Paxos. Each proposer tries one ballot, numbered by its uid, and would like its uid to be the value.
import { asynchronous, roles, type SendingNode } from "ringleader";
import { match, P } from "ts-pattern";

export type Proposal = { ballot: number; value: number };
export type Message =
  | { kind: "prepare"; ballot: number }
  | { kind: "promise"; accepted: Proposal | null }
  | { kind: "accept"; proposal: Proposal }
  | { kind: "accepted" };

export type Acceptor = { promised: number; accepted: Proposal | null };
export type Proposer = {
  promises: number;
  prior: Proposal | null;
  acceptances: number;
  decision: number | null;
};

const acceptor = asynchronous<Acceptor, Message, Acceptor>({
  start: () => ({ promised: 0, accepted: null }),
  receive(state, message, _, { sender, sendTo }) {
    match(message)
      .with({ kind: "prepare" }, ({ ballot }) => {
        if (ballot <= state.promised) return;
        state.promised = ballot;
        sendTo(sender, { kind: "promise", accepted: state.accepted });
      })
      .with({ kind: "accept" }, ({ proposal }) => {
        if (proposal.ballot < state.promised) return;
        [state.promised, state.accepted] = [proposal.ballot, proposal];
        sendTo(sender, { kind: "accepted" });
      })
      .with({ kind: P.union("promise", "accepted") }, () => {})
      .exhaustive();
  },
  output: (state) => state,
});

/** Which accepted proposal a proposer keeps: the one that it knows of, or the one in a new promise. */
type Keep = (known: Proposal | null, reported: Proposal | null) => Proposal | null;

export const highest: Keep = (known, reported) =>
  (reported?.ballot ?? 0) > (known?.ballot ?? 0) ? reported : known;

const proposer = (keep: Keep) =>
  asynchronous<Proposer, Message, { decision: number | null }>({
    start: () => ({ promises: 0, prior: null, acceptances: 0, decision: null }),
    wake: (_, node) => tellAcceptors(node, { kind: "prepare", ballot: node.uid }),
    receive(state, message, _, node) {
      const majority = Math.floor(node.members("acceptor").length / 2) + 1;
      const value = () => state.prior?.value ?? node.uid;
      match(message)
        .with({ kind: "promise" }, ({ accepted }) => {
          if (state.promises === majority) return;
          state.prior = keep(state.prior, accepted);
          if (++state.promises === majority)
            tellAcceptors(node, { kind: "accept", proposal: { ballot: node.uid, value: value() } });
        })
        .with({ kind: "accepted" }, () => {
          if (state.decision === null && ++state.acceptances === majority) state.decision = value();
        })
        .with({ kind: P.union("prepare", "accept") }, () => {})
        .exhaustive();
    },
    output: ({ decision }) => ({ decision }),
  });

function tellAcceptors({ members, sendTo }: SendingNode<Message>, message: Message): void {
  for (const uid of members("acceptor")) sendTo(uid, message);
}

export const paxos = (keep: Keep) => roles({ acceptor, proposer: proposer(keep) });
