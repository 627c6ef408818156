import { graphs, spec } from "ringleader";
import { toParent } from "../drawing.ts";
import echo from "./automaton.ts";
import { rules } from "./rules.ts";

export default spec({
  name: "echo",
  description: "A spanning tree with echo, under every schedule",
  automaton: echo,
  scope: graphs({ maxNodes: 3 }),
  knows: ["isRoot"],
  properties: rules,
  draw: ({ state: { awaited, count, parent } }) => ({
    label: awaited === 0 ? `size ${count}` : `awaits ${awaited}`,
    links: toParent(parent),
  }),
  drawMessage: (size) => (size === 0 ? "wave" : `echo(${size})`),
});
