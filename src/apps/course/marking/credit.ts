// How much of its points a property earns, and why.

import { type Assignment, JOB_SHARES } from "../../../model/assignment.ts";
import { listed } from "../../../model/base/words.ts";
import type { Share } from "./evidence.ts";

export interface Credit {
  /** Of the property's points. */
  readonly fraction: number;
  /** There, unless a property simply earns all for holding or nothing for failing. */
  readonly reason?: string;
}

/** `met` names the properties that held. `shares` is what the survey found, if there was one. */
export function creditFor(
  assignment: Assignment,
  name: string,
  met: ReadonlySet<string>,
  shares: Readonly<Record<string, Share>>,
): Credit {
  const unmet = (ownField(assignment.requires, name) ?? []).filter((other) => !met.has(other));
  if (unmet.length > 0)
    return { fraction: 0, reason: `Its points need ${listed(unmet.map((other) => `"${other}"`))} to hold.` };
  const own = met.has(name) ? { fraction: 1 } : partialCredit(assignment, name, shares);
  const job = own.fraction > 0 ? jobCredit(assignment, name, met, shares) : undefined;
  if (job === undefined || job.fraction === 1) return own;
  const reasons = job.fraction === 0 ? [job.reason] : [own.reason, job.reason];
  return { fraction: own.fraction * job.fraction, reason: reasons.filter(Boolean).join(" ") };
}

function partialCredit(
  { partial }: Assignment,
  name: string,
  shares: Readonly<Record<string, Share>>,
): Credit {
  const [most, share] = [ownField(partial, name), ownField(shares, name)];
  if (!most || !share?.tried) return { fraction: 0 };
  if (share.right === share.tried)
    return {
      fraction: most,
      reason: `It is not right everywhere, but is on all ${share.tried} sample networks, and earns ${percent(most)} of its points.`,
    };
  return {
    fraction: (most * share.right) / share.tried,
    reason: `It is right on ${sample(share)}${share.right > 0 ? `, and earns that share of ${percent(most)} of its points` : ""}.`,
  };
}

function jobCredit(
  { job, needsJob, hidden, spec }: Assignment,
  name: string,
  met: ReadonlySet<string>,
  shares: Readonly<Record<string, Share>>,
): Credit | undefined {
  if (job === undefined || !needsJob.includes(name)) return undefined;
  const share = ownField(shares, job.name);
  // Only flawed work is marked down, and a flaw that is hidden must not show in a visible mark.
  const isFlawed = spec.properties.some(
    (other) => !met.has(other.name) && (hidden.includes(name) || !hidden.includes(other.name)),
  );
  if (!share?.tried || !isFlawed) return undefined;
  const { none, full } = JOB_SHARES;
  const fraction = Math.min(1, Math.max(0, (share.right / share.tried - none) / (full - none)));
  const worth = fraction === 0 ? "nothing" : percent(fraction);
  return { fraction, reason: `It counts for ${worth}, since "${job.name}" on ${sample(share)}.` };
}

function sample({ right, tried }: Share): string {
  return `${right} of ${tried} sample networks`;
}

function percent(fraction: number): string {
  return `${Math.round(fraction * 100)}%`;
}

function ownField<Value>(record: Readonly<Record<string, Value>>, name: string): Value | undefined {
  return Object.hasOwn(record, name) ? record[name] : undefined;
}
