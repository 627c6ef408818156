import { assignment, digraphs } from "ringleader";
import { electsLargest } from "../election.ts";
import { byTheJob } from "../marking.ts";
import { floodsOrElects } from "./rules.ts";
import spec from "./spec.ts";

export default assignment({
  spec,
  points: {
    "the output has a status": 5,
    "at most one leader": 10,
    "a decision is final": 5,
    "after round r, maxUid is the largest uid within distance r": 25,
    "all decide by round diam": 15,
    "the largest uid leads": 20,
    "at most diam·|E| messages": 15,
    "nothing is sent in the horizon's last two rounds": 5,
  },
  attempt: floodsOrElects,
  job: electsLargest,
  ...byTheJob(spec, [
    "the output has a status",
    "a decision is final",
    "after round r, maxUid is the largest uid within distance r",
  ]),
  scope: digraphs({ minNodes: 2, maxNodes: 4 }),
  randomNodes: 8,
  stressNodes: [20],
  budgets: { search: 50_000, sampling: 50_000 },
});
