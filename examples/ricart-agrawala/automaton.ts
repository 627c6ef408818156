// Ricart and Agrawala's mutual exclusion. A node takes a ticket above all that it has seen, and enters once every
// other has replied. A node holds its reply back while it is inside, or its own request goes first.
import { asynchronous } from "ringleader";
import { match } from "ts-pattern";

type Request = { ticket: number; uid: number };
type Phase = "outside" | "waiting" | "inside";
type State = { phase: Phase; ticket: number; highest: number; replies: number; deferred: number[] };
type Message = { kind: "request"; ticket: number } | { kind: "reply" };

/** Tickets grow without end, so no node asks again once it has seen this one. */
const LAST_TICKET = 3;

export const precedes = (a: Request, b: Request) =>
  a.ticket < b.ticket || (a.ticket === b.ticket && a.uid < b.uid);

export const ricartAgrawala = (goesFirst: typeof precedes) =>
  asynchronous<State, Message, { phase: Phase }, "ask" | "leave">({
    start: () => ({ phase: "outside", ticket: 0, highest: 0, replies: 0, deferred: [] }),
    actions: {
      ask: {
        optional: true,
        when: ({ phase, highest }) => phase === "outside" && highest < LAST_TICKET,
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
          const isAhead = goesFirst({ ticket: state.ticket, uid }, { ticket, uid: sender });
          if (state.phase === "inside" || (state.phase === "waiting" && isAhead))
            state.deferred = [...state.deferred, sender].sort((a, b) => a - b);
          else sendTo(sender, { kind: "reply" });
        })
        .with({ kind: "reply" }, () => {
          if (++state.replies === n - 1) state.phase = "inside";
        })
        .exhaustive();
    },
    output: ({ phase }) => ({ phase }),
  });
