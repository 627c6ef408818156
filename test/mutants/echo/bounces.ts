// Sends every message back.
import { asynchronous } from "ringleader";
import echo from "../../../specs/echo/automaton.ts";

export default asynchronous({
  ...echo.handlers,
  receive: (_, message, port, { send }) => void send(port, message),
});
