import { cluster, invariant, reachable, spec } from "ringleader";
import server from "./automaton.ts";

export const raftSpec = (name: string, automaton: typeof server) =>
  spec({
    name,
    automaton,
    scope: cluster(3),
    environment: { crashes: 1, restarts: 1 },
    within: ({ outputs }) => outputs.every(({ term }) => term <= 2),
    properties: [
      invariant("one leader a term", ({ outputs }) => {
        const terms = outputs.filter(({ role }) => role === "leader").map(({ term }) => term);
        return new Set(terms).size === terms.length;
      }),
      reachable(
        "a new leader is elected beside an old one",
        ({ outputs }) => outputs.filter(({ role }) => role === "leader").length === 2,
      ),
    ],
    draw: ({ state: { role, term, votedFor } }) => ({
      label: `${role}\nterm ${term}${votedFor === null ? "" : `\nvoted for ${votedFor}`}`,
    }),
    drawMessage: ({ kind, term }) => `${kind === "request" ? "RequestVote" : "Vote"}(${term})`,
  });

export default raftSpec("raft", server);
