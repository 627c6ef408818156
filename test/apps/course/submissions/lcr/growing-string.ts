import { type Status, synchronous } from "ringleader";

export default synchronous<{ send: number | null; status: Status; h?: string }, number>({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: (state) => state.send,
  trans(state, [seen], { uid }) {
    state.h = (state.h ?? "x").repeat(30);
    state.send = seen !== null && seen > uid ? seen : null;
    if (seen !== null && seen === uid) state.status = "leader";
  },
  output: ({ status }) => ({ status }),
});
