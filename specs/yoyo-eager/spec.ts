import { falseClaim, graphs, spec } from "ringleader";
import * as claims from "../yoyo/claims.ts";
import { drawIteration } from "../yoyo/draw.ts";
import { yoyoMachine } from "../yoyo/iterations.ts";

export default spec({
  name: "yoyo-eager",
  description: "Yo-Yo by iterations, where a node retires as soon as it has one link",
  automaton: yoyoMachine("eager"),
  draw: drawIteration,
  scope: graphs({ maxNodes: 5 }),
  properties: claims.pruningRules,
  proof: [
    falseClaim(claims.noInternalSource),
    falseClaim(claims.sourcesFall, { witness: "1-6 2-4 2-5 2-6 3-4 3-5 4-5 5-6" }),
    falseClaim(claims.sourcesNeverRise, { witness: "1-7 2-4 2-5 2-6 2-7 3-4 3-5 3-6 4-5 5-6 6-7" }),
    falseClaim(claims.sourcesHalve),
  ],
});
