// Runs whose every step is forced by the property that they break.
import { asynchronous, cluster, invariant, linearizable, roles, synchronous } from "ringleader";
import { noInternalSource } from "../../../specs/yoyo/claims.ts";
import { yoyoMachine } from "../../../specs/yoyo/iterations.ts";
import { failureOf } from "../../support/stories.ts";

/**
 * Node 1 pings, and crashes before the ping to node 3 goes out. It restarts, crashes again and restarts again, and
 * then sends itself a note and receives it. The history counts the handlers that ran.
 */
export function twiceDown() {
  const automaton = asynchronous({
    start: () => ({ pinged: false, lives: 1, noted: false }),
    actions: {
      ping: {
        when: ({ pinged, lives }, { uid }) => uid === 1 && !pinged && lives === 1,
        run(state, node) {
          state.pinged = true;
          node.broadcast("ping");
        },
      },
    },
    receive(state, message) {
      if (message === "note") state.noted = true;
    },
    recover(state, node) {
      if (++state.lives === 3) node.sendTo(node.uid, "note");
    },
    output: ({ lives }) => ({ lives }),
  });
  const isHalfSent = ({ channels }) =>
    String(channels.filter(({ messages }) => messages.includes("ping")).map(({ to }) => to)) === "1";
  return failureOf({
    automaton,
    scope: cluster(3),
    environment: { crashes: 2, restarts: 2 },
    history: { start: 0, record: (count) => count + 1 },
    properties: [invariant("no note", (view) => !(view.states[0].noted && isHalfSent(view)))],
  });
}

const lied = {
  scope: cluster(2),
  environment: { byzantine: 1 },
  lies: () => ["boo"],
  properties: [invariant("calm", ({ outputs }) => outputs[0] !== "boo")],
};

/** Node 2 is Byzantine and says "boo", and node 1 answers. */
export function liar() {
  const automaton = asynchronous({
    start: () => "calm",
    receive(_, message, __, node) {
      node.broadcast("what?");
      return message;
    },
    output: (state) => state,
  });
  return failureOf({ automaton, ...lied });
}

export function lyingRound() {
  const automaton = synchronous({
    start: () => "calm",
    msgs: () => "hello",
    trans: (state, [message]) => message ?? state,
    output: (state) => state,
  });
  return failureOf({ automaton, ...lied });
}

/** A client writes in events 1 to 3 and reads in events 4 to 6. The server forgets the write. */
export function staleRead() {
  const client = asynchronous({
    start: () => [],
    actions: {
      request: {
        when: (calls) => calls.length < 2 && calls.every((each) => "result" in each),
        run(calls, node) {
          calls.push({ call: calls.length === 0 ? "write" : "read" });
          node.sendTo(2, calls.at(-1).call);
        },
      },
    },
    receive(calls, result) {
      calls.at(-1).result = result;
    },
    output: (calls) => calls.length,
  });
  const server = asynchronous({
    start: () => 0,
    receive: (_, call, __, node) => node.sendTo(node.sender, call === "write" ? "ok" : "old"),
    output: () => "up",
  });
  const register = linearizable("a register", {
    start: "old",
    apply: (value, call) => (call === "write" ? ["new", "ok"] : [value, value]),
    operations: ({ role, state }) => (role === "client" ? state : []),
  });
  return failureOf({
    automaton: roles({ client, server }),
    scope: cluster({ client: 1, server: 1 }),
    properties: [register],
  });
}

export function falseLemma() {
  return failureOf(
    { automaton: yoyoMachine("lazy"), properties: [noInternalSource] },
    { graph: "1-4 2-3 2-4 3-4" },
  );
}
