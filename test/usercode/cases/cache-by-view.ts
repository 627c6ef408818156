import { asynchronous, invariant, rings, spec } from "ringleader";

const a = asynchronous({
  start: () => ({ leads: false }),
  wake(s) {
    s.leads = true;
  },
  receive() {},
  output: (s) => s,
});
const cache = new WeakMap();
const leaders = (view) => {
  if (!cache.has(view)) cache.set(view, view.outputs.filter((o) => o.leads).length);
  return cache.get(view);
};
export default spec({
  name: "memoview",
  automaton: a,
  scope: rings({ maxNodes: 3 }),
  properties: [invariant("at most one leader", (view) => leaders(view) <= 1)],
});
