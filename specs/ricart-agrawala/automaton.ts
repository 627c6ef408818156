// Ricart and Agrawala's mutual exclusion. A node takes a ticket above all that it has seen, and enters once every
// other has replied. A node holds its reply back while its own request goes first.
import { asynchronous } from "ringleader";
import { match } from "ts-pattern";
import type { Output } from "./rules.ts";

type State = { phase: Output["phase"]; ticket: number; highest: number; replies: number; deferred: number[] };
type Message = { kind: "request"; ticket: number } | { kind: "reply" };

export default asynchronous<State, Message, Output, "ask" | "leave">({
  start: () => ({ phase: "outside", ticket: 0, highest: 0, replies: 0, deferred: [] }),
  actions: {
    ask: {
      optional: true,
      when: ({ phase }) => phase === "outside",
      run(state, { broadcast }) {
        [state.phase, state.ticket] = ["waiting", ++state.highest];
        broadcast({ kind: "request", ticket: state.ticket });
      },
    },
    leave: {
      when: ({ phase }) => phase === "inside",
      run({ highest, deferred }, { sendTo }) {
        for (const uid of deferred) sendTo(uid, { kind: "reply" });
        return { phase: "outside", ticket: 0, highest, replies: 0, deferred: [] };
      },
    },
  },
  receive(state, message, _, { n, uid, sender, sendTo }) {
    match(message)
      .with({ kind: "request" }, ({ ticket }) => {
        state.highest = Math.max(state.highest, ticket);
        const isAhead = state.ticket < ticket || (state.ticket === ticket && uid < sender);
        if (state.phase !== "outside" && isAhead)
          state.deferred = [...state.deferred, sender].sort((a, b) => a - b);
        else sendTo(sender, { kind: "reply" });
      })
      .with({ kind: "reply" }, () => {
        if (++state.replies === n - 1) state.phase = "inside";
      })
      .exhaustive();
  },
  output: ({ phase, ticket }) => ({ phase, ticket }),
});
