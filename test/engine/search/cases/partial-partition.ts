import { alwaysReachable, asynchronous, eventually, given, spec } from "ringleader";

const someoneLeads = ({ outputs }) => outputs.includes("leader");

/**
 * Node 1 is an old leader that reaches only node 2, whose lease it renews so that node 3 never gets its vote. The fix
 * is that such a leader resigns. The lease then lapses by a timer, which other timers must not starve.
 */
export const partialPartition = ({ resigns, fair }) =>
  spec({
    name: "partial-partition",
    knows: ["neighbours"],
    scope: given({ name: "the cut", networks: ["1-2 2-3 2-4 3-4"] }),
    automaton: asynchronous({
      start: ({ uid }) => ({ role: uid === 1 ? "old leader" : "follower", loyal: uid === 2, votes: [] }),
      actions: {
        beat: {
          whenIdle: true,
          when: ({ role }) => role === "old leader",
          run: (_, { broadcast }) => broadcast("beat"),
        },
        resign: {
          when: ({ role }) => resigns && role === "old leader",
          run(state) {
            state.role = "follower";
          },
        },
        lapse: {
          whenIdle: true,
          fair,
          when: ({ loyal }) => loyal,
          run(state) {
            state.loyal = false;
          },
        },
        stand: {
          whenIdle: true,
          when: ({ role }, { uid }) => uid === 3 && role === "follower",
          run(state, { broadcast }) {
            state.votes = [];
            broadcast("ask");
          },
        },
      },
      receive(state, message, _, { sender, sendTo }) {
        if (message === "beat") state.loyal = true;
        if (message === "ask" && !state.loyal) sendTo(sender, "vote");
        if (message !== "vote") return;
        state.votes = [...state.votes, sender].sort();
        if (state.votes.length === 2) state.role = "leader";
      },
      output: ({ role }) => role,
    }),
    properties: [alwaysReachable("can elect", someoneLeads), eventually("a new leader", someoneLeads)],
  });
