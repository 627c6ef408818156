// Spread over files, which it names in three ways.
import { synchronous } from "ringleader";
import { onward } from "./parts";
import words from "./parts/words.json";

export default synchronous({
  start: ({ uid }) => ({ send: uid, status: "unknown" }),
  msgs: ({ send }) => send,
  trans(state, [seen], { uid }) {
    state.send = onward(seen, uid);
    if (seen === uid) state.status = words.won;
  },
  output: ({ status }) => ({ status }),
});
