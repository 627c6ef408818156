import { UserError } from "./base/errors.ts";
import { isRecord } from "./value/show.ts";

/** How one property's points depend on the others, and on the job. All name properties. */
export interface Marking {
  /** A property earns nothing unless these others hold. */
  readonly requires: Readonly<Record<string, readonly string[]>>;
  /** These earn their points only as far as the submission does the job. */
  readonly needsJob: readonly string[];
  /** The most that a broken property can earn, as a fraction of its points. */
  readonly partial: Readonly<Record<string, number>>;
}

export interface MarkingDefinition extends Partial<Omit<Marking, "requires">> {
  /** A property earns nothing unless these others hold. */
  readonly requires?: Readonly<Record<string, string | readonly string[]>>;
}

/** Up to the first share of the sample networks, doing the job counts for nothing. From the second, it counts in full. */
export const JOB_SHARES = { none: 0.2, full: 0.5 };

export function markingOf(
  { requires = {}, needsJob = [], partial = {} }: MarkingDefinition,
  hidden: readonly string[],
  hasJob: boolean,
): Marking {
  if (!isRecord(requires) || !isRecord(partial) || !Array.isArray(needsJob))
    throw new UserError("requires and partial are objects by property, and needsJob is a list of properties");
  if (!Object.values(partial).every((most) => Number.isFinite(most) && most >= 0 && most < 1))
    throw new UserError(
      "partial gives the fraction of its points that a broken property can earn: from 0, and below 1",
    );
  if (needsJob.length > 0 && !hasJob) throw new UserError("needsJob goes with a job");
  const lists = Object.entries(requires).map(([name, others]) => [name, [others].flat()] as const);
  for (const [name, others] of lists) {
    const secret = others.find((other) => hidden.includes(other));
    if (secret !== undefined && !hidden.includes(name))
      throw new UserError(`"${name}" cannot require the hidden "${secret}": its mark would give that away`);
  }
  return { requires: Object.fromEntries(lists), needsJob, partial };
}

export function namesIn({ requires, needsJob, partial }: Marking): string[] {
  return [...Object.entries(requires).flat(2), ...needsJob, ...Object.keys(partial)];
}
