// Lamport's mutual exclusion, in which no message ever dies.
import { asynchronous, atMostOne, cluster, invariant, spec } from "ringleader";

/** `asked` holds the time of each node's request, or 0. A message that is a number is a request at that time. */
type State = { clock: number; asked: number[]; acks: boolean[]; inside: boolean };
type Message = number | "ack" | "release";

const node = asynchronous<State, Message, boolean, "ask" | "enter" | "leave">({
  start: () => ({ clock: 1, asked: [0, 0, 0], acks: [false, false, false], inside: false }),
  actions: {
    ask: {
      when: ({ asked }, { uid }) => !asked[uid - 1],
      run(state, { uid, broadcast }) {
        state.asked[uid - 1] = state.clock;
        state.acks[uid - 1] = true;
        broadcast(state.clock);
      },
    },
    enter: {
      when: ({ acks, asked }, { uid }) =>
        acks.every(Boolean) &&
        asked.every((time, i) => !time || time > asked[uid - 1] || (time === asked[uid - 1] && i >= uid - 1)),
      run(state) {
        state.inside = true;
      },
    },
    leave: {
      when: ({ inside }) => inside,
      run(state, { uid, broadcast }) {
        state.inside = false;
        state.asked[uid - 1] = 0;
        state.acks = [false, false, false];
        broadcast("release");
      },
    },
  },
  receive(state, message, _port, { sender, sendTo }) {
    if (message === "ack") state.acks[sender - 1] = true;
    else if (message === "release") state.asked[sender - 1] = 0;
    else {
      state.asked[sender - 1] = message;
      state.clock = Math.max(message, state.clock) + 1;
      sendTo(sender, "ack");
    }
  },
  output: ({ inside }) => inside,
});

export default spec({
  name: "lamport-mutex",
  automaton: node,
  scope: cluster(3),
  within: ({ states }) => states.every(({ clock }) => clock <= 6),
  properties: [
    atMostOne("exclusion", ({ output }) => output),
    invariant("short channels", ({ channels }) => channels.every(({ messages }) => messages.length <= 3)),
  ],
});
