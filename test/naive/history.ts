import { copy, keyOf } from "./data.ts";
import { THROWN } from "./process.ts";

export const trafficOf = ({ event, action, received, sent }) => ({ event, action, received, sent });

/** The same system, with the spec's history as one more part of each state. */
export function withHistory(system, { start, record }) {
  function recorded({ inner, history }, step) {
    if (step === THROWN || step.to === THROWN) return step;
    const [before, after] = [system.nodes(inner), system.nodes(step.to)];
    let next = history;
    for (const move of step.moves) {
      const draft = copy(next);
      const returned = record(draft, before[move.index], after[move.index], trafficOf(move));
      next = returned === undefined ? draft : returned;
    }
    const stutter = step.stutter && keyOf(next) === keyOf(history);
    return { ...step, to: { inner: step.to, history: next }, stutter };
  }
  return {
    ...system,
    starts: () => system.starts().map((inner) => (inner === THROWN ? THROWN : { inner, history: start })),
    next: (state) => system.next(state.inner).map((step) => recorded(state, step)),
    view: ({ inner, history }) => ({ ...system.view(inner), history }),
    nodes: ({ inner }) => system.nodes(inner),
  };
}
