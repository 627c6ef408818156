// The root never starts the wave.
import { asynchronous } from "ringleader";
import echo from "../../../specs/echo/automaton.ts";

export default asynchronous({
  ...echo.handlers,
  wake() {},
});
