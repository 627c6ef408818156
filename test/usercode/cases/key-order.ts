import { asynchronous, atEnd, completeGraphs, spec } from "ringleader";

// "The first name that I heard of leads": each node starts with its own, so this is plainly wrong.
const a = asynchronous({
  start: ({ uid }) => ({ known: { [`n${uid}`]: true } }),
  wake(_, { uid, send, outDegree }) {
    for (let p = 0; p < outDegree; p++) send(p, `n${uid}`);
  },
  receive(s, m) {
    s.known[m] = true;
  },
  output: (s) => ({ leader: Object.keys(s.known)[0] }),
});
export default spec({
  name: "keyorder",
  automaton: a,
  scope: completeGraphs({ maxNodes: 3 }),
  properties: [atEnd("all agree", ({ outputs }) => outputs.every((o) => o.leader === outputs[0].leader))],
});
