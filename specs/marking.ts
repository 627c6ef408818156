// How the bundled assignments mark work that is not wholly right.
import type { Spec } from "ringleader";

/** The most that a broken property earns. */
const PARTIAL = 0.8;

/**
 * All but the `free` properties count only as far as the job is done, since doing little keeps most rules. A run that
 * never ends is no small slip, so `terminates` has no partial marks.
 */
export function byTheJob(
  { properties }: Spec,
  free: readonly string[],
  partial: Record<string, number> = {},
) {
  const names = properties.map(({ name }) => name);
  const usual = names.filter((name) => name !== "terminates").map((name) => [name, PARTIAL] as const);
  return {
    needsJob: names.filter((name) => !free.includes(name)),
    partial: { ...Object.fromEntries(usual), ...partial },
  };
}
