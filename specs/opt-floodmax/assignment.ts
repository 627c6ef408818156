import { assignment, digraphs } from "ringleader";
import { electsLargest } from "../election.ts";
import { floodsOrElects } from "../floodmax/rules.ts";
import { byTheJob } from "../marking.ts";
import spec from "./spec.ts";

export default assignment({
  spec,
  points: {
    "the output has a status": 5,
    "at most one leader": 5,
    "a decision is final": 5,
    "after round r, maxUid is the largest uid within distance r": 20,
    "all decide by round diam": 10,
    "the largest uid leads": 15,
    "at most diam·|E| messages": 5,
    "nothing is sent in the horizon's last two rounds": 5,
    "a node sends only in round 1 or after its maxUid grew": 30,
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
