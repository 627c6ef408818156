import { cluster, spec } from "ringleader";
import automaton from "./automaton.ts";
import { history, rules, within } from "./rules.ts";

export default spec({
  name: "ricart-agrawala",
  description: "Mutual exclusion by tickets, under every schedule",
  automaton,
  scope: { ...cluster(3), minNodes: 2 },
  history,
  within,
  properties: rules,
  draw: ({ state: { phase, ticket } }) => ({
    label: phase === "outside" ? phase : `${phase}\nticket ${ticket}`,
  }),
  drawMessage: (message) => (message.kind === "request" ? `REQUEST(${message.ticket})` : "REPLY"),
});
