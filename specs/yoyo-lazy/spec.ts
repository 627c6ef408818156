import { falseClaim, graphs, spec } from "ringleader";
import * as claims from "../yoyo/claims.ts";
import { drawIteration } from "../yoyo/draw.ts";
import { yoyoMachine } from "../yoyo/iterations.ts";

export default spec({
  name: "yoyo-lazy",
  description: "Yo-Yo by iterations, where only a sink with one link retires",
  automaton: yoyoMachine("lazy"),
  draw: drawIteration,
  scope: graphs({ maxNodes: 5 }),
  properties: claims.pruningRules,
  proof: [
    falseClaim(claims.noInternalSource),
    falseClaim(claims.sourcesFall),
    falseClaim(claims.sourcesNeverRise),
    falseClaim(claims.sourcesHalve),
    falseClaim(claims.sourcesHalveRoundingUp),
    falseClaim(claims.logBound),
  ],
});
