import { falseClaim, graphs, spec } from "ringleader";
import * as claims from "../yoyo/claims.ts";
import { drawIteration } from "../yoyo/draw.ts";
import { yoyoMachine } from "../yoyo/iterations.ts";

export default spec({
  name: "yoyo-unpruned",
  description: "Yo-Yo without pruning, one iteration a step",
  automaton: yoyoMachine("none"),
  draw: drawIteration,
  scope: graphs({ maxNodes: 5 }),
  properties: [...claims.rules, ...claims.fibonacciBounds],
  proof: [
    claims.noInternalSource,
    claims.sourcesFall,
    falseClaim(claims.sourcesHalve),
    falseClaim(claims.sourcesHalveRoundingUp, { witness: "1-5 2-6 3-7 4-5 4-6 4-7" }),
  ],
});
