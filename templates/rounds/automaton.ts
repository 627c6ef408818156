// In each round every node sends, and then every node receives.
// Here each node greets its neighbours once, and notes who greeted it.
import { synchronous } from "ringleader";

type State = { hasGreeted: boolean; heard: number[] };
type Message = number;

export default synchronous<State, Message>({
  start: () => ({ hasGreeted: false, heard: [] }),

  // This is called for each port. Nothing is sent for null.
  msgs: (state, _port, node) => (state.hasGreeted ? null : node.uid),

  trans(state, inbox) {
    state.hasGreeted = true;
    for (const uid of inbox) if (uid !== null) state.heard.push(uid);
  },

  output: ({ heard }) => ({ heard }),
});
