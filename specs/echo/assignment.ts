import { assignment, graphs } from "ringleader";
import { byTheJob } from "../marking.ts";
import { countsAll, growsATree } from "./rules.ts";
import spec from "./spec.ts";

export default assignment({
  spec,
  // Three nodes have no cycle that avoids the root.
  scope: graphs({ maxNodes: 4 }),
  points: {
    "the output has a parent and a size": 5,
    "the parent is the first port heard from": 5,
    "the wave is passed on at once": 15,
    "the parents form a spanning tree": 15,
    "a size is that of a finished subtree": 20,
    "the root learns n": 20,
    terminates: 10,
    "at most 4m messages": 10,
  },
  attempt: growsATree,
  job: countsAll,
  ...byTheJob(spec, [
    "the output has a parent and a size",
    "the parent is the first port heard from",
    "the parents form a spanning tree",
  ]),
  // One token that walks the graph counts the nodes too, and is no echo.
  requires: {
    "a size is that of a finished subtree": "the wave is passed on at once",
    "the root learns n": "the wave is passed on at once",
  },
  randomNodes: 8,
  stressNodes: [16],
  budgets: { probing: 8000 },
});
