import { type InFlight, Snapshot } from "./snapshot.ts";
import { nodeStepsOf } from "./steps.ts";
import type { Story } from "./story.ts";

/**
 * An order of a story's steps in which each comes as soon after its causes as it can: a message is followed from
 * hop to hop, and a node wakes only when it is needed. Each node's own steps keep their order, and the last stays last.
 */
export function orderByCause(story: Story): number[] {
  const causes = causesOf(story);
  const order = [0];
  const placed = new Set(order);
  const isCause = new Set(causes.flat());
  for (let goal = 1; goal < causes.length; goal++) {
    const stack = isCause.has(goal) ? [] : [goal];
    while (stack.length > 0) {
      const step = stack[stack.length - 1];
      const missing = causes[step].find((cause) => !placed.has(cause));
      if (missing !== undefined) stack.push(missing);
      else placed.add(order[order.push(stack.pop() as number) - 1]);
    }
  }
  return order;
}

/** For each step: the node's step before it, then the step that sent its message. A wake-up can wait for that. */
function causesOf(story: Story): number[][] {
  const snapshot = new Snapshot(story);
  const lastOf = new Map<number, number>();
  const sentAt = new Map<InFlight, number>();
  return story.steps.map((step, number) => {
    const fates = snapshot.play(step);
    for (const { kind, of } of fates) if (kind === "sent") sentAt.set(of, number);
    if (number === 0) return [];
    const [{ node }] = nodeStepsOf(step);
    const sendings = fates.flatMap(({ kind, of }) => (kind === "received" ? (sentAt.get(of) ?? []) : []));
    const previous = lastOf.get(node) ?? 0;
    lastOf.set(node, number);
    return story.steps[previous].event === "wake" ? [...sendings, previous] : [previous, ...sendings];
  });
}
