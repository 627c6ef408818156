// The properties that every election shares. They judge only outputs and messages.
import {
  atMostOne,
  eventuallyAlways,
  everyNode,
  everyNodeAtEnd,
  everyNodeStep,
  type Network,
  type NodeView,
  type Property,
  type Status,
  type View,
} from "ringleader";

export type Elected = { readonly status: Status };

/** A property of any automaton with this output. */
export type Rule<Output = Elected> = Property<View<unknown, unknown, Output>>;

const STATUSES: readonly unknown[] = ["unknown", "leader", "not-leader"];

// A handed-in automaton may output anything at all, hence each `?.`.
export const election: readonly Rule[] = [
  everyNode("the output has a status", ({ output }) => STATUSES.includes(output?.status), {
    expected: 'an object whose status is "unknown", "leader" or "not-leader"',
  }),
  atMostOne("at most one leader", ({ output }) => output?.status === "leader"),
  everyNodeStep(
    "a decision is final",
    (before, after) => before.output?.status === "unknown" || after.output?.status === before.output?.status,
    { expected: 'status to stay as it is once it has left "unknown"' },
  ),
];

/** What tells a real attempt from one that is safe only because it does nothing. */
export const electsSomeone = {
  name: "elects one leader among several nodes",
  predicate: ({ outputs }: View<unknown, unknown, Elected>) =>
    outputs.length > 1 && outputs.filter((output) => output?.status === "leader").length === 1,
};

export function leadsIfLargest({ uid, output, network }: NodeView<unknown, unknown, Elected>): boolean {
  return (output?.status === "leader") === (uid === network.maxUid);
}

export function leadsIfSmallest({ uid, output, network }: NodeView<unknown, unknown, Elected>): boolean {
  return (output?.status === "leader") === (uid === network.minUid);
}

export const LARGEST_LEADS = { expected: 'status "leader" at the largest uid, and only there' };
export const DECIDED = { expected: 'status "leader" or "not-leader"' };

/** The job of an election in rounds. It need not be on time. */
export const electsLargest: Rule = everyNodeAtEnd("it elects the largest uid", leadsIfLargest);

/** The job of an election under schedules, where a run that never ends may still have done it. */
export function settlesOn(winner: "largest" | "smallest"): Rule {
  const isRight = winner === "largest" ? leadsIfLargest : leadsIfSmallest;
  return eventuallyAlways(`it elects the ${winner} uid`, ({ nodes }) => nodes.every(isRight));
}

export function hasDecided({ output }: NodeView<unknown, unknown, Elected>): boolean {
  return output?.status === "leader" || output?.status === "not-leader";
}

/** Room for an announcement after the deadline, and two rounds in which to see that all is quiet. */
export function horizonAfter(deadline: (network: Network) => number): (network: Network) => number {
  return (network) => 2 * deadline(network) + 2;
}

export function fallsSilent(horizon: (network: Network) => number): Rule {
  return everyNodeStep(
    "nothing is sent in the horizon's last two rounds",
    (_, after, { sent }) => sent.length === 0 || after.round <= horizon(after.network) - 2,
  );
}
