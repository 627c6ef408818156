// Only server 1 stands, once, and it asks nobody.
import { asynchronous } from "ringleader";
import server from "../../../specs/raft/automaton.ts";

export default asynchronous({
  ...server.handlers,
  actions: {
    timeout: {
      when: ({ term }, { uid }) => uid === 1 && term === 0,
      run: (state) => ({ ...state, role: "candidate" as const, term: state.term + 1, votedFor: 1 }),
    },
  },
});
