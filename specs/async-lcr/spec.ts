import { everyNodeAtEnd, everyNodeStep, rings, spec, terminates } from "ringleader";
import { election, LARGEST_LEADS, leadsIfLargest } from "../election.ts";
import { messageBound, survivesTo } from "../lcr/rules.ts";
import asyncLcr from "./automaton.ts";

export default spec({
  name: "async-lcr",
  description: "LCR under every schedule",
  automaton: asyncLcr,
  scope: rings({ maxNodes: 6 }),
  properties: [
    ...election,
    everyNodeAtEnd("the largest uid leads", leadsIfLargest, LARGEST_LEADS),
    terminates(),
    messageBound,
  ],
  proof: [
    everyNodeStep("no uid gets past a larger one", (_, { index, network }, { sent }) =>
      sent.every(({ message }) => survivesTo(message, index, network)),
    ),
  ],
});
