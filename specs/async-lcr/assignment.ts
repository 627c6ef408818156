import { assignment, rings } from "ringleader";
import { electsSomeone, settlesOn } from "../election.ts";
import { byTheJob } from "../marking.ts";
import spec from "./spec.ts";

export default assignment({
  spec,
  points: {
    "the output has a status": 5,
    "at most one leader": 15,
    "a decision is final": 10,
    "the largest uid leads": 35,
    terminates: 15,
    "at most n(n+1)/2 + n messages": 20,
  },
  attempt: electsSomeone,
  job: settlesOn("largest"),
  ...byTheJob(spec, ["the output has a status", "a decision is final"]),
  scope: rings({ maxNodes: 6 }),
  stressNodes: [16, 40],
});
