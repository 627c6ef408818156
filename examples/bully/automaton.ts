// Garcia-Molina's bully election. A node challenges all those above it, and takes over if none answers in time.
import { asynchronous, type SendingNode } from "ringleader";
import { match } from "ts-pattern";

type State = { phase: "settled" | "challenging" | "waiting"; leader: number | null };
type Message = "election" | "answer" | "coordinator";

export default asynchronous<State, Message, { leader: number | null }, "noAnswer" | "noCoordinator">({
  start: () => ({ phase: "settled", leader: null }),
  wake: challenge,
  // With `whenIdle`, a timeout is longer than any message takes.
  actions: {
    noAnswer: { whenIdle: true, when: ({ phase }) => phase === "challenging", run: takeOver },
    noCoordinator: {
      whenIdle: true,
      when: ({ phase, leader }, { uid }) => phase !== "challenging" && leader !== uid,
      run: challenge,
    },
  },
  receive(state, message, _, node) {
    match(message)
      .with("election", () => {
        node.sendTo(node.sender, "answer");
        if (state.phase === "settled") challenge(state, node);
      })
      .with("answer", () => {
        if (state.phase === "challenging") state.phase = "waiting";
      })
      .with("coordinator", () => {
        [state.phase, state.leader] = ["settled", node.sender];
      })
      .exhaustive();
  },
  output: ({ leader }) => ({ leader }),
});

function challenge(state: State, node: SendingNode<Message>): void {
  const higher = node.neighbours.filter((uid) => uid > node.uid);
  state.phase = "challenging";
  for (const uid of higher) node.sendTo(uid, "election");
  if (higher.length === 0) takeOver(state, node);
}

function takeOver(state: State, node: SendingNode<Message>): void {
  [state.phase, state.leader] = ["settled", node.uid];
  for (const uid of node.neighbours) if (uid < node.uid) node.sendTo(uid, "coordinator");
}
