import { cluster, spec } from "ringleader";
import server from "./automaton.ts";
import { history, rules, within } from "./rules.ts";

export default spec({
  name: "raft",
  description: "Raft's election, with a crash and a restart",
  automaton: server,
  scope: { ...cluster(4), minNodes: 3 },
  environment: { crashes: 1, restarts: 1 },
  history,
  within,
  properties: rules,
  draw: ({ state: { role, term, votedFor } }) => ({
    label: `${role}\nterm ${term}${votedFor === null ? "" : `\nvoted for ${votedFor}`}`,
  }),
  drawMessage: ({ kind, term }) => `${kind === "request" ? "RequestVote" : "Vote"}(${term})`,
});
