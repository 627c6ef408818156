import { graphs, spec } from "ringleader";
import { draw } from "./draw.ts";
import { yoyo } from "./machine.ts";
import { elects } from "./rules.ts";

export default spec({
  name: "yoyo-phases",
  description: "Yo-Yo with pruning, one phase of a node a step",
  automaton: yoyo({ pruning: true }),
  scope: graphs({ maxNodes: 4 }),
  properties: elects,
  draw,
});
