import { atEnd, everyNode, everyNodeStep, graphs, type Network, type NodeView, spec } from "ringleader";
import yoyo, { type Direction, type State } from "./automaton.ts";
import { drawLinks, drawMessage, drawRole } from "./draw.ts";
import { becomesSource, rules, sourcesByIteration } from "./rules.ts";

export default spec({
  name: "yoyo",
  description: "Yo-Yo election with pruning, one message an event",
  automaton: yoyo,
  scope: graphs({ maxNodes: 5 }),
  properties: rules,
  draw: [drawRole, drawLinks],
  drawMessage,
  // A node never rewrites its record of an iteration, so the end of a run shows them all.
  proof: [
    everyNode("no internal node becomes a source", ({ output }) => !becomesSource("internal", output)),
    atEnd("the number of sources falls in each iteration until it is one", ({ outputs }) =>
      sourcesByIteration(outputs).every(({ length }, i, all) =>
        length === 1 ? (all[i + 1]?.length ?? 1) === 1 : all[i + 1]?.length < length,
      ),
    ),
    atEnd("the orientation is acyclic in each iteration", ({ states, network }) => {
      const count = Math.max(...states.map(({ iterations }) => iterations.length));
      const linksIn = (i: number) => states.map(({ iterations }) => iterations[i] ?? []);
      return Array.from({ length: count }, (_, i) => linksIn(i)).every((links) => isAcyclic(links, network));
    }),
    everyNodeStep("2 messages a live link an iteration, one each way", (before, after, { sent }) =>
      after.state.queues.every(
        (_, port) =>
          sent.filter((each) => each.port === port).length === dueOn(port, after) - dueOn(port, before),
      ),
    ),
  ],
});

const OPPOSITE = { in: "out", out: "in", pruned: "pruned" } as const;

/** Whether both ends of each link agree on its direction, and peeling off sinks uses up every node. */
function isAcyclic(links: readonly Direction[][], network: Network): boolean {
  const facing = (node: number, other: number) =>
    links[node][network.neighbours(node).indexOf(other)] ?? "pruned";
  const agree = links.every((_, node) =>
    network.neighbours(node).every((other) => facing(other, node) === OPPOSITE[facing(node, other)]),
  );
  const left = new Set(links.keys());
  const isSink = (node: number) =>
    links[node].every((link, port) => link !== "out" || !left.has(network.neighbour(node, port)));
  for (let size = -1; size !== left.size; ) {
    size = left.size;
    for (const node of left) if (isSink(node)) left.delete(node);
  }
  return agree && left.size === 0;
}

/** What a node should have sent on a port so far: its hello, then one message an iteration while the link lives. */
function dueOn(port: number, { awake, state: { iterations, phase } }: NodeView<State>): number {
  const live = iterations.filter((links) => links[port] !== "pruned").length;
  const current = iterations.at(-1)?.[port] ?? "pruned";
  const stillOwed = (phase === "values" && current !== "pruned") || (phase === "votes" && current === "in");
  return Number(awake) + live - Number(stillOwed);
}
