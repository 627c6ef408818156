// Bracha's reliable broadcast, for n > 3f. Each node goes through three steps: it echoes a value, declares itself
// ready for one, and delivers one. More than (n + f) / 2 echoes, or f + 1 readies, take it through the first two.
import { asynchronous, type SendingNode } from "ringleader";
import { match } from "ts-pattern";

type Value = "a" | "b";
type Message = { kind: "initial" | "echo" | "ready"; value: Value };

/** By uid: the first value that each node has vouched for. It is emptied once it can no longer matter. */
type Tally = Record<number, Value>;
type State = { sent: null | "echo" | "ready"; delivered: Value | null; echoes: Tally; readies: Tally };

export const SENDER = 1;
export const SENT: Value = "a";

export function bracha(f: number, readyQuorum = 2 * f + 1) {
  function handle(state: State, from: number, { kind, value }: Message, node: SendingNode<Message>): void {
    const vouch = (kind: "echo" | "ready") => {
      state.sent = kind;
      node.broadcast({ kind, value });
      handle(state, node.uid, { kind, value }, node);
    };
    const becomeReady = () => {
      if (state.sent === null) vouch("echo");
      if (state.sent === "echo") vouch("ready");
      state.echoes = {};
    };
    const count = (tally: Tally) => {
      tally[from] ??= value;
      return Object.values(tally).filter((each) => each === value).length;
    };
    match(kind)
      .with("initial", () => {
        if (from === SENDER && state.sent === null) vouch("echo");
      })
      .with("echo", () => {
        if (state.sent !== "ready" && count(state.echoes) > (node.n + f) / 2) becomeReady();
      })
      .with("ready", () => {
        if (state.delivered !== null) return;
        const readies = count(state.readies);
        if (readies > f) becomeReady();
        if (readies >= readyQuorum) [state.delivered, state.readies] = [value, {}];
      })
      .exhaustive();
  }

  return asynchronous<State, Message, { delivered: Value | null }, "send">({
    start: () => ({ sent: null, delivered: null, echoes: {}, readies: {} }),
    actions: {
      send: {
        when: ({ sent }, { uid }) => uid === SENDER && sent === null,
        run(state, node) {
          node.broadcast({ kind: "initial", value: SENT });
          handle(state, SENDER, { kind: "initial", value: SENT }, node);
        },
      },
    },
    receive: (state, message, _, node) => handle(state, node.sender, message, node),
    output: ({ delivered }) => ({ delivered }),
  });
}
