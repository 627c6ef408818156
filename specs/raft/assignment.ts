import { assignment } from "ringleader";
import { byTheJob } from "../marking.ts";
import { electsALeader, electsByMajority } from "./rules.ts";
import spec from "./spec.ts";

export default assignment({
  spec,
  points: {
    "the output has a role, a term and a vote": 5,
    "a server keeps to its term and its vote": 15,
    "one leader a term": 25,
    "a leader has a majority": 25,
    "an unopposed candidate wins": 20,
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
  // A leader that is fixed in advance is safe, and is no election.
  requires: {
    "one leader a term": "two candidates can stand in one term",
    "a leader has a majority": "two candidates can stand in one term",
    "an unopposed candidate wins": "two candidates can stand in one term",
  },
  budgets: { search: 150_000, states: 1_000_000 },
});
