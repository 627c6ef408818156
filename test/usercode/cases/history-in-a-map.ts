import { asynchronous, everyNodeStep, rings, spec } from "ringleader";

// Forwards the same token three times.
const a = asynchronous({
  start: () => ({}),
  wake(_, { send }) {
    for (let i = 0; i < 3; i++) send(0, "t");
  },
  receive() {},
  output: () => null,
});
const got = new Map();
export default spec({
  name: "maphistory",
  automaton: a,
  scope: rings({ minNodes: 2, maxNodes: 2 }),
  properties: [
    everyNodeStep("no node receives twice", (b, _, { received }) => {
      got.set(`${b.uid}/${b.network.uids}`, (got.get(`${b.uid}/${b.network.uids}`) ?? 0) + received.length);
      return got.get(`${b.uid}/${b.network.uids}`) <= 1;
    }),
  ],
});
