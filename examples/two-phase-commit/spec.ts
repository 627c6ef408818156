import { atEnd, cluster, everyNodeAtEnd, falseClaim, invariant, reachable, spec } from "ringleader";
import { hasNotVoted, twoPhaseCommit } from "./automaton.ts";

export const commitSpec = (name: string, automaton: ReturnType<typeof twoPhaseCommit>) =>
  spec({
    name,
    automaton,
    scope: cluster({ coordinator: 1, participant: 3 }),
    environment: { crashes: 1 },
    properties: [
      invariant(
        "agreement",
        ({ outputs }) => new Set(outputs.flatMap(({ decision }) => decision ?? [])).size <= 1,
      ),
      invariant(
        "no commit unless all vote yes",
        ({ outputs, nodes }) =>
          outputs.every(({ decision }) => decision !== "commit") ||
          nodes.every((node) => node.role === "coordinator" || node.state.vote === "yes"),
      ),
      atEnd(
        "the living decide if the coordinator lives",
        ({ nodes }) =>
          nodes[0].crashed || nodes.every(({ crashed, output }) => crashed || output.decision !== null),
      ),
      // It blocks: a participant that has voted yes can only wait for the coordinator.
      falseClaim(
        everyNodeAtEnd("the living decide", ({ crashed, output }) => crashed || output.decision !== null),
      ),
      reachable("all commit", ({ outputs }) => outputs.every(({ decision }) => decision === "commit")),
      reachable("all abort", ({ outputs }) => outputs.every(({ decision }) => decision === "abort")),
    ],
    draw: ({ role, state }) => ({
      label:
        state.decision ??
        (role === "coordinator" ? `${state.ayes} voted yes` : state.vote ? "prepared" : "working"),
    }),
    drawMessage: (message) => message.toUpperCase(),
  });

export default commitSpec("two-phase-commit", twoPhaseCommit(hasNotVoted));
