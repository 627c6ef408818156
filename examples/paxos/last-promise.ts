// A proposer goes by the last promise to arrive, and not by the one with the highest ballot.
import { paxos } from "./automaton.ts";
import { paxosSpec } from "./spec.ts";

export default paxosSpec(
  "paxos-last-promise",
  paxos((_, reported) => reported),
);
