import { alwaysReachable, atMostOne, cluster, reachable, spec } from "ringleader";
import bully from "./automaton.ts";

export const bullySpec = (name: string, automaton: typeof bully) =>
  spec({
    name,
    automaton,
    scope: cluster(3),
    environment: { crashes: 2 },
    properties: [
      atMostOne("at most one live leader", ({ output, uid, crashed }) => !crashed && output.leader === uid),
      // Not `eventually`: timeouts have no lengths, so one node's may always come before another's.
      alwaysReachable("the living can still agree on the highest of them", ({ nodes }) => {
        const living = nodes.filter(({ crashed }) => !crashed);
        return living.every(({ output }) => output.leader === living.at(-1)?.uid);
      }),
      reachable(
        "node 2 succeeds node 3",
        ({ outputs }) => outputs[2].leader === 3 && outputs[0].leader === 2,
      ),
    ],
    draw: ({ uid, state: { phase, leader } }) => {
      if (phase !== "settled") return { label: phase };
      return { label: leader === uid ? "coordinator" : `follows ${leader ?? "nobody"}` };
    },
    drawMessage: (message) => message.toUpperCase(),
  });

export default bullySpec("bully", bully);
