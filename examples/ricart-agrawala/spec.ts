import { allOf, atMostOne, cluster, leadsTo, reachable, spec, step } from "ringleader";
import { precedes, ricartAgrawala } from "./automaton.ts";

export const mutexSpec = (name: string, automaton: ReturnType<typeof ricartAgrawala>) =>
  spec({
    name,
    automaton,
    scope: cluster(3),
    // The ticket of the last node to have left.
    history: {
      start: 0,
      record: (served, before, _, { action }) => (action === "leave" ? before.state.ticket : served),
    },
    properties: [
      atMostOne("mutual exclusion", ({ output }) => output.phase === "inside"),
      allOf(
        "no starvation",
        [0, 1, 2].map((node) =>
          leadsTo(
            `node ${node + 1} gets in`,
            ({ outputs }) => outputs[node].phase === "waiting",
            ({ outputs }) => outputs[node].phase === "inside",
          ),
        ),
      ),
      step("served in order of tickets", (before, after) => after.history >= before.history),
      reachable("all hold the same ticket", ({ states }) => states.every(({ ticket }) => ticket === 1)),
      reachable("a third ticket is served", ({ history }) => history === 3),
    ],
    draw: ({ state: { phase, ticket } }) => ({
      label: phase === "outside" ? phase : `${phase}\nticket ${ticket}`,
    }),
    drawMessage: (message) => (message.kind === "request" ? `REQUEST(${message.ticket})` : "REPLY"),
  });

export default mutexSpec("ricart-agrawala", ricartAgrawala(precedes));
