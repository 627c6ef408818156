import { asynchronous, everyNode, graphs, spec } from "ringleader";

const a = asynchronous<{ heard: Set<number> }, number, { count: number }>({
  start: () => ({ heard: new Set() }),
  wake(_, { uid, send, outDegree }) {
    for (let p = 0; p < outDegree; p++) send(p, uid);
  },
  receive(s, m) {
    const next = structuredClone({ ...s });
    next.heard.add(m);
    return next;
  },
  output: ({ heard }) => ({ count: heard.size }),
});
export default spec({
  name: "clone",
  automaton: a,
  scope: graphs({ maxNodes: 3 }),
  properties: [everyNode("hears at most one", ({ output }) => output.count <= 1)],
});
