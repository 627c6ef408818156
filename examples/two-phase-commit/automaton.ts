// Two-phase commit. The coordinator asks every participant to prepare, and commits only if all vote yes.
import { asynchronous, roles, type SendingNode } from "ringleader";
import { match, P } from "ts-pattern";

type Decision = "commit" | "abort";
type Vote = "yes" | "no";
type Message = "prepare" | Vote | Decision;

type Coordinator = { ayes: number; decision: Decision | null };
type Participant = { vote: Vote | null; decision: Decision | null };
type Output = { decision: Decision | null };

const coordinator = asynchronous<Coordinator, Message, Output, "timeout">({
  start: () => ({ ayes: 0, decision: null }),
  wake: (_, { broadcast }) => broadcast("prepare"),
  actions: {
    timeout: {
      when: ({ decision }) => decision === null,
      run: (state, node) => decide(state, "abort", node),
    },
  },
  receive(state, message, _, node) {
    if (state.decision !== null) return;
    match(message)
      .with("yes", () => {
        if (++state.ayes === node.members("participant").length) decide(state, "commit", node);
      })
      .with("no", () => decide(state, "abort", node))
      .with(P.union("prepare", "commit", "abort"), () => {})
      .exhaustive();
  },
  output: ({ decision }) => ({ decision }),
});

function decide(state: Coordinator, decision: Decision, { broadcast }: SendingNode<Message>): void {
  state.decision = decision;
  broadcast(decision);
}

/** Whether a participant that has heard nothing for a long time may abort by itself. */
type MayGiveUp = (state: Participant) => boolean;

export const hasNotVoted: MayGiveUp = ({ vote }) => vote === null;

const participant = (mayGiveUp: MayGiveUp) =>
  asynchronous<Participant, Message, Output, "timeout">({
    start: () => ({ vote: null, decision: null }),
    actions: {
      timeout: {
        whenIdle: true,
        when: (state) => state.decision === null && mayGiveUp(state),
        run: ({ vote }) => ({ vote, decision: "abort" }),
      },
    },
    receive(state, message, _, { choose, sender, sendTo }) {
      match(message)
        .with("prepare", () => {
          state.vote = state.decision === "abort" ? "no" : choose(["yes", "no"]);
          if (state.vote === "no") state.decision = "abort";
          sendTo(sender, state.vote);
        })
        .with(P.union("commit", "abort"), (decision) => {
          state.decision ??= decision;
        })
        .with(P.union("yes", "no"), () => {})
        .exhaustive();
    },
    output: ({ decision }) => ({ decision }),
  });

export const twoPhaseCommit = (mayGiveUp: MayGiveUp) =>
  roles({ coordinator, participant: participant(mayGiveUp) });
