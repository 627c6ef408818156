// Only server 1 stands, and it asks nobody.
import { asynchronous } from "ringleader";
import server from "../../../specs/raft/automaton.ts";

export default asynchronous({
  ...server.handlers,
  actions: {
    timeout: {
      when: (_, { uid }) => uid === 1,
      run: (state) => ({ ...state, role: "candidate" as const, term: state.term + 1, votedFor: 1 }),
    },
  },
});
