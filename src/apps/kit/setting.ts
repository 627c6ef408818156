// An assignment's faults, horizon and networks, in a student's words.

import { chunksOf, instancesOf, sizesOf } from "../../check/chunks.ts";
import { plan } from "../../check/plan.ts";
import type { Assignment } from "../../model/assignment.ts";
import { UserError } from "../../model/base/errors.ts";
import { counted, listed } from "../../model/base/words.ts";
import { boundOn } from "../../model/bound.ts";
import type { Topology } from "../../model/network/network.ts";
import type { Spec } from "../../model/spec.ts";

const EXAMPLE_NODES = 3;

export function faultLines({ environment = {}, automaton }: Spec): string[] {
  const { unordered, anyInitiators, loss, duplication, crashes, restarts, byzantine } = environment;
  const inRounds = automaton.kind === "synchronous";
  const lines = [
    unordered && "A channel may deliver its messages in any order.",
    anyInitiators &&
      "Only some nodes wake, and at least one. A message rouses any other, whose `wake` then never runs.",
    loss && `Up to ${counted(loss, "message")} in a run may be lost.`,
    duplication && `Up to ${counted(duplication, "message")} in a run may arrive twice.`,
    crashes &&
      `Up to ${counted(crashes, "node")} in a run may crash, also with only some of a ${inRounds ? "round" : "step"}'s messages sent. A message that arrives while its node is down is dropped.`,
    crashes &&
      restarts &&
      `Up to ${counted(restarts, "time")} in a run, a node that has crashed may come back.${inRounds ? "" : " Messages that are still on their way then reach it."}`,
    byzantine &&
      `Up to ${counted(byzantine, "node")} may be Byzantine, and send lies in place of running your code.`,
  ].filter((line) => typeof line === "string");
  return lines.length > 0
    ? lines
    : [`No node fails, and every message arrives once${inRounds ? "" : ", in the order sent"}.`];
}

export function horizonLines(assignment: Assignment): string[] {
  const { horizon, within } = assignment.spec;
  const cut = within ? ["Runs that could go on for ever are followed up to a bound."] : [];
  if (horizon === undefined) return cut;
  if (typeof horizon === "number")
    return [...cut, `A run is followed to round ${horizon}, its horizon, and is judged there.`];
  const examples = [EXAMPLE_NODES, Infinity].map((nodes) => networkNear(assignment, nodes));
  const rounds = examples.map(
    (network) => `round ${boundOn(horizon, network, "the horizon")} on \`${flagsFor(network)}\``,
  );
  return [
    ...cut,
    `A run is followed to its horizon, and is judged there. That depends on the network: ${listed([...new Set(rounds)])}.`,
  ];
}

/** The options that name one small network of the scope, and one of its nodes. */
export function exampleNetwork(assignment: Assignment): { flags: string; node: number } {
  const network = networkNear(assignment, EXAMPLE_NODES);
  const isSized = assignment.scope.cluster || network.n === 1;
  return { flags: isSized ? `--nodes ${network.n}` : flagsFor(network), node: network.uids[0] };
}

function networkNear({ spec, scope }: Assignment, wanted: number): Topology {
  const [part] = plan({ ...spec, scope, properties: [], proof: [] }, {});
  const [min, max] = sizesOf(part);
  const from = { ...part, networks: { ...scope, minNodes: Math.max(min, Math.min(wanted, max)) } };
  for (const chunk of chunksOf(from, "none"))
    for (const { network } of instancesOf(from, chunk, "none")) return network;
  throw new UserError("the assignment's scope has no networks");
}

function flagsFor({ uids, channels, wiring }: Topology): string {
  if (wiring.shape === "ring") return `--ring ${uids.join(",")}`;
  const links = channels
    .filter(({ from, to }) => wiring.directed || from < to)
    .map(({ from, to }) => `${uids[from]}${wiring.directed ? ">" : "-"}${uids[to]}`);
  return `--graph "${links.join(" ")}"`;
}
