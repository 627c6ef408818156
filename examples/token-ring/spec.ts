import { allOf, eventuallyAlways, invariant, leadsTo, reachable, spec, step } from "ringleader";
import { holders, tokenRing } from "./machine.ts";

export const ringSpec = (name: string, n: number, k: number) =>
  spec({
    name,
    automaton: tokenRing(n, k),
    properties: [
      eventuallyAlways("it settles on one token", ({ state }) => holders(state).length === 1),
      invariant("there is a token", ({ state }) => holders(state).length > 0),
      step(
        "tokens never multiply",
        (before, after) => holders(after.state).length <= holders(before.state).length,
      ),
      allOf(
        "every node keeps getting a token",
        Array.from({ length: n }, (_, node) =>
          leadsTo(
            `node ${node} gets one`,
            () => true,
            ({ state }) => holders(state).includes(node),
          ),
        ),
      ),
      reachable("every node has a token", ({ state }) => holders(state).length === n),
    ],
  });

// When nodes move one at a time, n - 1 values are enough.
export default ringSpec("token-ring", 5, 4);
