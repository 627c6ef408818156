// The model of spin/bakery.pml. From the command line, set how often each process enters with ENTRIES.
import { invariant, spec } from "ringleader";
import { bakery } from "../../examples/bakery/machine.ts";

export default spec({
  name: "bakery",
  automaton: bakery({ processes: 3, entries: Number(process.env.ENTRIES ?? 1) }),
  properties: [
    invariant("mutual exclusion", ({ state }) => state.pc.filter((at) => at === "inside").length <= 1),
  ],
});
