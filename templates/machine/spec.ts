// What must be true of the machine.
import { invariant, reachable, spec } from "ringleader";
import automaton from "./machine.ts";

export default spec({
  name: "my-project",
  automaton,
  properties: [
    invariant("mutual exclusion", ({ state }) => state.pc.includes("outside")),
    reachable("process 1 gets in", ({ state }) => state.pc[1] === "inside"),
  ],
});
