import { assignment } from "ringleader";
import { byTheJob } from "../marking.ts";
import { agrees, agreesOrFloods } from "./rules.ts";
import spec from "./spec.ts";

export default assignment({
  spec,
  points: {
    "the output has known values and a decision": 5,
    "known values spread in each round": 15,
    "it works while nobody has crashed": 10,
    agreement: 30,
    validity: 10,
    "a decision is final": 5,
    "the living decide by round 3": 15,
    "at most 3n(n-1) messages": 10,
  },
  attempt: agreesOrFloods,
  job: agrees,
  // Few runs have the crashes that agreement is about, so being right on the rest says little.
  ...byTheJob(spec, ["the output has known values and a decision", "known values spread in each round"], {
    agreement: 0.5,
  }),
  // It is easy to decide on a constant, and there are other ways to agree than FloodSet's. Both show without
  // a crash, so a slip that only a crash brings out does not cost these points too.
  requires: {
    agreement: "it works while nobody has crashed",
    "the living decide by round 3": "it works while nobody has crashed",
  },
  budgets: { search: 120_000 },
});
