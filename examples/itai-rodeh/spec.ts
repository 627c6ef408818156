import { alwaysReachable, atMostOne, eventually, falseClaim, rings, type Status, spec } from "ringleader";
import itaiRodeh from "./automaton.ts";

const someoneLeads = ({ outputs }: { outputs: readonly { status: Status }[] }) =>
  outputs.some(({ status }) => status === "leader");

export default spec({
  name: "itai-rodeh",
  automaton: itaiRodeh,
  scope: rings({ maxNodes: 4 }),
  environment: { uids: "anonymous" },
  knows: ["n"],
  properties: [
    atMostOne("at most one leader", ({ output }) => output.status === "leader"),
    alwaysReachable("someone can still lead", someoneLeads),
    // The nodes may tie in every draw.
    falseClaim(eventually("someone leads in every fair run", someoneLeads)),
  ],
  draw: ({ state: { status, ticket } }) => ({
    label: { unknown: ticket ? `ticket ${ticket}` : "", "not-leader": "passive", leader: "leader" }[status],
  }),
  drawMessage: ({ ticket, hops, tied }) => `ticket ${ticket}, hop ${hops}${tied ? ", tied" : ""}`,
});
