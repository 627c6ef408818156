// The networks to try, and what must be true on them.
import { atEnd, everyNode, graphs, spec, terminates } from "ringleader";
import automaton from "./automaton.ts";

export default spec({
  name: "my-project",
  automaton,
  scope: graphs({ minNodes: 2, maxNodes: 3 }),
  properties: [
    everyNode("no answer is unasked for", ({ output }) => output.waiting >= 0),
    atEnd("every ping is answered", ({ outputs }) => outputs.every(({ waiting }) => waiting === 0)),
    terminates(),
  ],
});
