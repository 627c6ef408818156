// Replies to every request at once.
import { asynchronous } from "ringleader";
import mutex from "../../../specs/ricart-agrawala/automaton.ts";

export default asynchronous({
  ...mutex.handlers,
  receive(state, message, port, node) {
    if (message.kind === "request") node.send(port, { kind: "reply" });
    else mutex.handlers.receive(state, message, port, node);
  },
});
