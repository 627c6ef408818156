// The networks to try, and what must be true on them.
import { atEnd, everyNode, graphs, spec, terminates } from "ringleader";
import automaton from "./automaton.ts";

export default spec({
  name: "my-project",
  automaton,
  scope: graphs({ minNodes: 2, maxNodes: 4 }),
  properties: [
    everyNode("no node hears itself", ({ uid, output }) => !output.heard.includes(uid)),
    atEnd("every node is greeted", ({ outputs }) => outputs.every(({ heard }) => heard.length > 0)),
    terminates(),
  ],
});
