import { assignment } from "ringleader";
import { byTheJob } from "../marking.ts";
import { electsALeader, electsByMajority } from "./rules.ts";
import spec from "./spec.ts";

const ELECTION = ["two candidates can stand in one term", "the first candidate wins"];

export default assignment({
  spec,
  points: {
    "the output has a role, a term and a vote": 5,
    "a server keeps to its term and its vote": 15,
    "one leader a term": 25,
    "a leader has a majority": 25,
    "the first candidate wins": 5,
    "an unopposed candidate wins": 15,
    "two candidates can stand in one term": 5,
    "a crashed leader can be replaced": 5,
  },
  attempt: electsALeader,
  job: electsByMajority,
  // Few runs have the races that these are about, so being right on the rest says little.
  ...byTheJob(spec, ["the output has a role, a term and a vote", "two candidates can stand in one term"], {
    "one leader a term": 0.6,
    "a leader has a majority": 0.6,
  }),
  // A leader that is fixed in advance is safe, and so is one that hardly ever wins. Neither is an election.
  requires: {
    "one leader a term": ELECTION,
    "a leader has a majority": ELECTION,
    "an unopposed candidate wins": ELECTION,
  },
  budgets: { search: 150_000, states: 1_000_000 },
});
