import { asynchronous, cluster, eventually, spec } from "ringleader";

/** A heartbeat and a timeout both wait for idleness. Under weak fairness the heartbeat could always come first. */
export default spec({
  name: "starved-timer",
  scope: cluster(1),
  automaton: asynchronous({
    start: () => false,
    actions: {
      beat: { whenIdle: true, run: (_, { uid, sendTo }) => sendTo(uid, "beat") },
      timeout: { whenIdle: true, when: (isOver) => !isOver, run: () => true },
    },
    receive() {},
    output: (isOver) => isOver,
  }),
  properties: [eventually("times out", ({ outputs }) => outputs[0])],
});
