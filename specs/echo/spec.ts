import { graphs, spec } from "ringleader";
import echo from "./automaton.ts";
import { rules } from "./rules.ts";

export default spec({
  name: "echo",
  description: "A spanning tree with echo, under every schedule",
  automaton: echo,
  scope: graphs({ maxNodes: 3 }),
  knows: ["isRoot"],
  properties: rules,
});
