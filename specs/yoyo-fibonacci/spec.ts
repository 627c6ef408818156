import { falseClaim, given, spec } from "ringleader";
import { fibonacciBounds, logBound } from "../yoyo/claims.ts";
import { drawIteration } from "../yoyo/draw.ts";
import { yoyoMachine } from "../yoyo/iterations.ts";
import { fibonacciTree } from "./trees.ts";

export default spec({
  name: "yoyo-fibonacci",
  description: "Yo-Yo without pruning, on the trees that take it longest",
  automaton: yoyoMachine("none"),
  draw: drawIteration,
  scope: given({ name: "Fibonacci trees", maxNodes: 21, networks: (n) => [fibonacciTree(n)] }),
  properties: fibonacciBounds,
  proof: [falseClaim(logBound)],
});
