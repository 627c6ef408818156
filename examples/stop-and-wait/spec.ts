import { cluster, eventually, everyNode, spec } from "ringleader";
import { ITEMS, stopAndWait } from "./automaton.ts";

export const stopAndWaitSpec = (name: string, automaton: ReturnType<typeof stopAndWait>) =>
  spec({
    name,
    automaton,
    scope: cluster({ sender: 1, receiver: 1 }),
    environment: { unreliable: true },
    properties: [
      everyNode(
        "delivered once and in order",
        ({ role, output }) => role !== "receiver" || output.delivered.every((item, i) => item === ITEMS[i]),
      ),
      eventually("all is delivered and acknowledged", ({ nodes }) =>
        nodes.every(
          ({ role, output }) => (role === "sender" ? output.acked : output.delivered.length) === ITEMS.length,
        ),
      ),
    ],
    draw: ({ role, output }) => ({
      label: role === "sender" ? `${output.acked} acknowledged` : `delivered [${output.delivered.join(" ")}]`,
    }),
    drawMessage: (message) =>
      message.kind === "data" ? `data(${message.label}, ${message.item})` : `ack(${message.label})`,
  });

export default stopAndWaitSpec(
  "stop-and-wait",
  stopAndWait((place) => place),
);
