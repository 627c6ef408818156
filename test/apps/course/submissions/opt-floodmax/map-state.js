// JavaScript, and the whole state is a Map.
import { synchronous } from "ringleader";

export default synchronous({
  start: ({ uid }) =>
    new Map([
      ["best", uid],
      ["round", 0],
      ["grew", 0],
    ]),
  msgs: (state, _, { diam }) =>
    state.get("grew") === state.get("round") && state.get("round") < diam ? [state.get("best")] : null,
  trans(state, inbox) {
    state.set("round", state.get("round") + 1);
    const best = Math.max(...inbox.flatMap((message) => message ?? []));
    if (best > state.get("best")) state.set("best", best).set("grew", state.get("round"));
  },
  output(state, { uid, diam }) {
    const decision = state.get("best") === uid ? "leader" : "not-leader";
    return { maxUid: state.get("best"), status: state.get("round") < diam ? "unknown" : decision };
  },
});
