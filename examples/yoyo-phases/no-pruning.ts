import { graphs, invariant, reachable, spec } from "ringleader";
import { draw } from "./draw.ts";
import { yoyo } from "./machine.ts";

export default spec({
  name: "yoyo-phases-no-pruning",
  description: "Yo-Yo without pruning, one phase of a node a step. It never stops",
  automaton: yoyo({ pruning: false }),
  scope: graphs({ minNodes: 2, maxNodes: 4 }),
  properties: [
    invariant("the smallest uid stays a source", ({ state, network }) =>
      state.every(({ ins }, node) => network.uids[node] !== network.minUid || ins.length === 0),
    ),
    reachable("one source is left", ({ state }) => state.filter(({ ins }) => ins.length === 0).length === 1),
  ],
  draw,
});
