import { assignment } from "ringleader";
import { byTheJob } from "../marking.ts";
import { letsSomeoneIn, takesTurns } from "./rules.ts";
import spec from "./spec.ts";

const CONTEST = [
  "three nodes can wait at once",
  "a request goes to all the others",
  "a lone request is served",
];

export default assignment({
  spec,
  points: {
    "a node asks, enters and leaves": 5,
    "a request goes to all the others": 5,
    "mutual exclusion": 30,
    "a lone request is served": 5,
    "every request is served": 15,
    "the lowest ticket goes first": 20,
    "at most 2(n-1) messages a request": 10,
    "three nodes can wait at once": 5,
    "nodes can enter again": 5,
  },
  attempt: letsSomeoneIn,
  job: takesTurns,
  ...byTheJob(spec, ["a node asks, enters and leaves", "three nodes can wait at once"], {
    "mutual exclusion": 0.5,
    "every request is served": 0.5,
    "the lowest ticket goes first": 0.5,
  }),
  // Where nodes never compete or get in, there is nothing to exclude or to order. A lock server is another algorithm.
  requires: {
    "mutual exclusion": CONTEST,
    "every request is served": CONTEST,
    "the lowest ticket goes first": CONTEST,
  },
  budgets: { search: 150_000, states: 1_000_000 },
});
