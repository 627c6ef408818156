// Never shows its parent.
import { asynchronous } from "ringleader";
import echo from "../../../specs/echo/automaton.ts";

export default asynchronous({
  ...echo.handlers,
  output: () => ({ parent: null, size: null }),
});
