import { AsyncLocalStorage, createHook } from "node:async_hooks";

/** The work can ask whether a timer that it has set is pending. One that would not keep the process alive does not count. */
export async function watchingTimers<T>(work: (isPending: () => boolean) => Promise<T>): Promise<T> {
  const inside = new AsyncLocalStorage<true>();
  const timers = new Map<number, NodeJS.Timeout>();
  const hook = createHook({
    init(id, type, _, resource) {
      if (type === "Timeout" && inside.getStore()) timers.set(id, resource as NodeJS.Timeout);
    },
    destroy: (id) => timers.delete(id),
  }).enable();
  try {
    return await inside.run(true, work, () => [...timers.values()].some((timer) => timer.hasRef()));
  } finally {
    hook.disable();
    inside.disable();
  }
}
