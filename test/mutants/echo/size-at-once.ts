// Shows its count before it has heard from everyone.
import { asynchronous } from "ringleader";
import echo from "../../../specs/echo/automaton.ts";

export default asynchronous({
  ...echo.handlers,
  output: ({ parent, count }) => ({ parent, size: count }),
});
