import { atEnd, atMostOne, rings, spec, terminates } from "ringleader";
import automaton from "./automaton.ts";

export default spec({
  name: "first-bug",
  description: "A ring election with one bug to find and mend",
  automaton,
  scope: rings({ maxNodes: 5 }),
  properties: [
    atMostOne("at most one leader", ({ output }) => output.status === "leader"),
    atEnd("someone is elected", ({ outputs }) => outputs.some(({ status }) => status === "leader")),
    terminates(),
  ],
});
