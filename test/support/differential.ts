import fc from "fast-check";
import { expect } from "vitest";

// For a longer hunt: DIFFERENTIAL_SEED=7 DIFFERENTIAL_SCALE=50 npx vitest run --project unit differential independence
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);

/** It multiplies the number of random cases. */
export const SCALE = Number(process.env.DIFFERENTIAL_SCALE ?? 1);

/** The scale of test/system/differential.test.ts. */
const THOROUGH = 6;

/** A hunt beyond the system tests also takes larger cases. */
export const roomFor = (states) => states * Math.min(4, Math.ceil(SCALE / THOROUGH));

/** Suites with different `offset`s draw unrelated cases. */
export function forRandom(recipes, runs, agrees, offset = 0) {
  const settings = {
    seed: SEED + 1000 * offset,
    numRuns: Math.ceil(runs * SCALE),
    unbiased: true,
    endOnFailure: true,
  };
  return fc.assert(fc.asyncProperty(recipes, agrees), settings);
}

/** The cases were not vacuous. The few of a quick run can be asked for only some of the features. */
export function expectExercised(features, seen) {
  const missing = features.filter((feature) => !seen.has(feature));
  if (SCALE >= THOROUGH) expect(missing).toEqual([]);
  else expect(missing.length, missing.join()).toBeLessThan(features.length);
}
