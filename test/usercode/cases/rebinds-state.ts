import { asynchronous, atMostOne, rings, spec, terminates } from "ringleader";

const a = asynchronous({
  start: () => ({ leads: false }),
  wake(_s, { uid, send }) {
    send(0, uid);
  },
  receive(s) {
    s = { ...s, leads: true };
  },
  output: (s) => s,
});
export default spec({
  name: "rebind",
  automaton: a,
  scope: rings({ maxNodes: 3 }),
  properties: [atMostOne("one leader", ({ output }) => output.leads), terminates()],
});
