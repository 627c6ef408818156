import { lengthOf, type Story } from "../../trace/story.ts";

/** The nodes that receive something in a step, and neither change nor answer. */
export function ignoringIn(story: Story, number: number): number[] {
  const step = story.steps[number];
  const threw = story.failure?.at === "exception" && number === lengthOf(story);
  if (step.event === "machine" || threw) return [];
  // What a node sends in a round was settled before it received.
  const isRound = step.event === "round";
  return step.actions
    .filter(({ node }) => !step.faults?.crashed?.includes(node))
    .filter(({ received, state, sent }) => received && state === undefined && (isRound || !sent))
    .map(({ node }) => node);
}
