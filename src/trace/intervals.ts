import type { LinearizabilityMonitor } from "../engine/properties/linearizability-monitor.ts";
import type { Interval } from "./story.ts";

/** Notes when each operation of a run is called and when it returns. */
export class Intervals {
  private readonly byPlace = new Map<string, Interval>();

  constructor(readonly monitor: LinearizabilityMonitor) {}

  /** In the order in which they were called. */
  get all(): Interval[] {
    return [...this.byPlace.values()];
  }

  note(state: Int32Array, step: number): void {
    const { operations } = this.monitor;
    if (this.monitor.violationIn(state)?.kind === "errored") return;
    for (const [node, list] of operations.listsIn(state).entries()) {
      for (const [at, { call, result }] of operations.lists[list].entries()) {
        const known: Interval = this.byPlace.get(`${node} ${at}`) ?? {
          node,
          call: JSON.parse(call),
          from: step,
        };
        const returns = result !== undefined && known.to === undefined;
        this.byPlace.set(
          `${node} ${at}`,
          returns ? { ...known, result: JSON.parse(result), to: step } : known,
        );
      }
    }
  }
}
