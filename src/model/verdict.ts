export type Verdict = "holds" | "sampled" | "refuted" | "violated" | "error" | "inconclusive";

const WORST_FIRST: readonly Verdict[] = ["error", "violated", "inconclusive", "sampled"];

/** The worst of several verdicts, where `refuted` counts as `holds`. */
export function worst(verdicts: readonly Verdict[]): Verdict {
  return WORST_FIRST.find((verdict) => verdicts.includes(verdict)) ?? "holds";
}
