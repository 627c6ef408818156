import { atMostOne, rings, spec, synchronous } from "ringleader";

export default spec({
  name: "rounds",
  scope: rings({ maxNodes: 3 }),
  automaton: synchronous({
    start: ({ uid }) => ({ send: uid, leads: false }),
    msgs: (state) => state.send,
    trans(state, [seen], { uid }) {
      state.send = seen > uid ? seen : null;
      if (seen >= uid) state.leads = true;
    },
    output: ({ leads }) => leads,
  }),
  properties: [atMostOne("one leader", ({ output }) => output)],
});
