// Answers every message, also a reply.
import { asynchronous } from "ringleader";
import mutex from "../../../specs/ricart-agrawala/automaton.ts";

export default asynchronous({
  ...mutex.handlers,
  receive: (_state, _message, port, { send }) => void send(port, { kind: "reply" }),
});
