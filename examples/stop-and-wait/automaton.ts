// Stop-and-wait, in which the sender repeats each item until it is acknowledged. The receiver tells a new item from a
// repeat by its label.
import { asynchronous, roles } from "ringleader";

type Message = { kind: "data"; label: number; item: string } | { kind: "ack"; label: number };

export const ITEMS = ["a", "b", "c"];

/** `labelOf` gives the label for each place in the list of items. */
export const stopAndWait = (labelOf: (place: number) => number) =>
  roles({
    sender: asynchronous<{ acked: number }, Message, { acked: number }, "send">({
      start: () => ({ acked: 0 }),
      actions: {
        send: {
          when: ({ acked }) => acked < ITEMS.length,
          run: ({ acked }, { broadcast }) =>
            broadcast({ kind: "data", label: labelOf(acked), item: ITEMS[acked] }),
        },
      },
      receive(state, { label }) {
        if (state.acked < ITEMS.length && label === labelOf(state.acked)) state.acked++;
      },
      output: (state) => state,
    }),
    receiver: asynchronous<{ delivered: string[] }, Message, { delivered: string[] }>({
      start: () => ({ delivered: [] }),
      receive({ delivered }, message, _, { sender, sendTo }) {
        if (message.kind !== "data") return;
        if (message.label === labelOf(delivered.length)) delivered.push(message.item);
        // A repeat is acknowledged too, since the first acknowledgement may have been lost.
        sendTo(sender, { kind: "ack", label: message.label });
      },
      output: (state) => state,
    }),
  });
