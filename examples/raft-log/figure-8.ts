// A leader commits an entry of an earlier term once a majority has it. As in the paper's Figure 8, a server without
// that entry can still be elected, if its own last entry is newer.
import { raft } from "./automaton.ts";
import { raftLogSpec } from "./spec.ts";

export default raftLogSpec("raft-log-figure-8", raft({ terms: 4, entries: 1, commitsOldTerms: true }));
