import { eventuallyAlways, falseClaim, graphs, spec, terminates } from "ringleader";
import yoyo from "./automaton.ts";

export default spec({
  name: "endless-yoyo",
  automaton: yoyo,
  scope: graphs({ minNodes: 2, maxNodes: 4 }),
  properties: [
    eventuallyAlways("the smallest uid is the only source", ({ outputs, network: { uids } }) =>
      outputs.every(({ source }, node) => source === (uids[node] === Math.min(...uids))),
    ),
    falseClaim(terminates()),
  ],
  draw: ({ state: { links } }) => {
    if (links.length === 0) return { label: "" };
    return { links, label: !links.includes("in") ? "source" : links.includes("out") ? "internal" : "sink" };
  },
  drawMessage: (message) => (typeof message === "number" ? `${message}` : message ? "YES" : "NO"),
});
