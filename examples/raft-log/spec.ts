import { cluster, invariant, reachable, spec, type ViewOf } from "ringleader";
import { type Entry, raft } from "./automaton.ts";
import { draw, drawMessage } from "./draw.ts";

type Raft = ReturnType<typeof raft>;
type Server = ViewOf<Raft>["outputs"][number];

const everyPair = (name: string, holds: (a: Server, b: Server) => boolean) =>
  invariant<ViewOf<Raft>>(name, ({ outputs }) =>
    outputs.every((a, i) => outputs.every((b, j) => i === j || holds(a, b))),
  );

const same = (a: Entry, b?: Entry) => a.term === b?.term && a.value === b.value;

const agree = (a: Server, b: Server, upTo: number) =>
  a.log.length >= upTo && a.log.slice(0, upTo).every((entry, i) => same(entry, b.log[i]));

// The invariants are those of the paper's Figure 3.
export const raftLogSpec = (name: string, automaton: Raft) =>
  spec({
    name,
    automaton,
    scope: cluster(3),
    environment: { unreliable: true },
    properties: [
      everyPair("election safety", (a, b) => a.role !== "leader" || b.role !== "leader" || a.term !== b.term),
      everyPair("log matching", (a, b) =>
        a.log.every(({ term }, i) => term !== b.log[i]?.term || agree(a, b, i + 1)),
      ),
      everyPair(
        "leader completeness",
        (a, b) => b.role !== "leader" || b.term < a.commit.term || agree(a, b, a.commit.index),
      ),
      everyPair("state machine safety", (a, b) => agree(a, b, Math.min(a.commit.index, b.commit.index))),
      reachable("all commit", ({ outputs }) => outputs.every(({ commit }) => commit.index > 0)),
    ],
    draw,
    drawMessage,
  });

export default raftLogSpec("raft-log", raft({ terms: 4, entries: 1, commitsOldTerms: false }));
