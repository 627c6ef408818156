import { atEnd, cluster, type Environment, everyNodeAtEnd, reachable, spec } from "ringleader";
import bank from "./automaton.ts";

export const snapshotSpec = (name: string, environment: Environment) =>
  spec({
    name,
    automaton: bank,
    scope: cluster(3),
    environment,
    // For each bank: the coins sent to it before their senders saved, less those that it got before it saved.
    history: {
      start: [0, 0, 0],
      record(crossing, { state, index, network }, _, { sent, received }) {
        if (state.saved !== null) return;
        for (const { port, message } of sent)
          if (message === "coin") crossing[network.neighbour(index, port)]++;
        for (const { message } of received) if (message === "coin") crossing[index]--;
      },
    },
    properties: [
      atEnd("the snapshot has the coins that cross the cut", ({ outputs, history }) =>
        outputs.every((saved, bank) => saved?.inTransit === history[bank]),
      ),
      atEnd(
        "the snapshot has all the money",
        ({ outputs, network }) =>
          outputs.reduce((sum, saved) => sum + (saved ? saved.balance + saved.inTransit : 0), 0) ===
          network.n,
      ),
      everyNodeAtEnd("every bank finishes", ({ output }) => output !== null),
      reachable("coins are caught in transit", ({ outputs }) =>
        outputs.some((saved) => saved?.inTransit === 2),
      ),
    ],
    draw: ({ state: { balance, saved } }) => ({
      label: `balance ${balance}${saved ? `\nsaved ${saved.balance}\n${saved.inTransit} in transit` : ""}`,
    }),
    drawMessage: (message) => (message === "marker" ? "MARKER" : message),
  });

export default snapshotSpec("chandy-lamport", {});
