import { assignment, rings } from "ringleader";
import { electsLargest, electsSomeone } from "../election.ts";
import { byTheJob } from "../marking.ts";
import spec from "./spec.ts";

export default assignment({
  spec,
  points: {
    "the output has a status": 5,
    "at most one leader": 10,
    "a decision is final": 10,
    "the largest uid leads by round 6n": 35,
    "at most 8n(1 + ⌈log₂ n⌉) + n messages": 35,
    "nothing is sent in the horizon's last two rounds": 5,
  },
  attempt: electsSomeone,
  job: electsLargest,
  ...byTheJob(spec, ["the output has a status", "a decision is final"], {
    // Plain LCR keeps to the bound on every sample network, and must not earn much by that.
    "at most 8n(1 + ⌈log₂ n⌉) + n messages": 0.25,
  }),
  scope: rings({ minNodes: 2, maxNodes: 6, twoWay: true }),
  // Just past a power of two, the deadline is tightest. Plain LCR keeps to the message bound up to 145 nodes.
  stressNodes: [33, 256],
  budgets: { sampling: 120_000 },
});
