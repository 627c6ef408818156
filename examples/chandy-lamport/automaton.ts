// Chandy and Lamport's snapshot, of banks that pay each other. A bank saves its balance when it starts the snapshot
// or first sees a marker, and sends markers. It then counts the coins on each channel until that channel's marker.
import { asynchronous, type SendingNode } from "ringleader";
import { match } from "ts-pattern";

type Snapshot = { balance: number; inTransit: number };
type State = { balance: number; hasPaid: boolean; saved: Snapshot | null; recording: number[] };
type Message = "coin" | "marker";

export default asynchronous<State, Message, Snapshot | null, "pay" | "snapshot">({
  start: () => ({ balance: 1, hasPaid: false, saved: null, recording: [] }),
  actions: {
    pay: {
      optional: true,
      when: ({ hasPaid }) => !hasPaid,
      run(state, { choose, neighbours, sendTo }) {
        [state.balance, state.hasPaid] = [state.balance - 1, true];
        sendTo(choose(neighbours), "coin");
      },
    },
    snapshot: { when: ({ saved }, { uid }) => uid === 1 && saved === null, run: save },
  },
  receive(state, message, _, node) {
    match(message)
      .with("coin", () => {
        state.balance++;
        if (state.saved && state.recording.includes(node.sender)) state.saved.inTransit++;
      })
      .with("marker", () => {
        if (state.saved === null) save(state, node);
        state.recording = state.recording.filter((uid) => uid !== node.sender);
      })
      .exhaustive();
  },
  output: ({ saved, recording }) => (recording.length === 0 ? saved : null),
});

function save(state: State, { senders, broadcast }: SendingNode<Message>): void {
  state.saved = { balance: state.balance, inTransit: 0 };
  state.recording = [...senders];
  broadcast("marker");
}
