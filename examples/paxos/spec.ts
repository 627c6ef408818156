import { atEnd, cluster, invariant, type NodeOf, reachable, spec, type ViewOf } from "ringleader";
import { highest, paxos } from "./automaton.ts";
import { acceptorLabel, drawMessage, proposerLabel } from "./draw.ts";

type Paxos = ReturnType<typeof paxos>;

const decisionOf = (node: NodeOf<ViewOf<Paxos>>) => (node.role === "proposer" ? node.output.decision : null);
const decisions = ({ nodes }: ViewOf<Paxos>) => nodes.flatMap((node) => decisionOf(node) ?? []);

export const paxosSpec = (name: string, automaton: Paxos) =>
  spec({
    name,
    automaton,
    scope: cluster({ acceptor: 3, proposer: 2 }),
    properties: [
      invariant("agreement", (view) => new Set(decisions(view)).size <= 1),
      invariant("validity", (view) =>
        decisions(view).every((value) =>
          view.nodes.some(({ role, uid }) => role === "proposer" && uid === value),
        ),
      ),
      atEnd("someone decides", (view) => decisions(view).length > 0),
      reachable("both decide", (view) => decisions(view).length === 2),
      reachable("a proposer decides on the other's value", ({ nodes }) =>
        nodes.some((node) => ![null, node.uid].includes(decisionOf(node))),
      ),
    ],
    draw: ({ role, state }) => ({ label: role === "acceptor" ? acceptorLabel(state) : proposerLabel(state) }),
    drawMessage,
  });

export default paxosSpec("paxos", paxos(highest));
