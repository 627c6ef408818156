// Safe, since it never acts.
import { synchronous } from "ringleader";

export default synchronous({
  start: () => ({}),
  msgs: () => null,
  trans() {},
  output: () => ({ status: "unknown" }),
});
