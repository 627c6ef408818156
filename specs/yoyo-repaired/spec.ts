import { falseClaim, graphs, spec } from "ringleader";
import * as claims from "../yoyo/claims.ts";
import { drawIteration } from "../yoyo/draw.ts";
import { yoyoMachine } from "../yoyo/iterations.ts";

export default spec({
  name: "yoyo-repaired",
  description: "Eager Yo-Yo by iterations, where a NO on a pruned link is disregarded",
  automaton: yoyoMachine("repaired"),
  draw: drawIteration,
  scope: graphs({ maxNodes: 5 }),
  properties: claims.pruningRules,
  proof: [claims.noInternalSource, claims.sourcesFall, falseClaim(claims.sourcesHalve)],
});
