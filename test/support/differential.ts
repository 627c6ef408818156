import fc from "fast-check";
import { expect } from "vitest";
import { sized } from "./size.ts";

// For a longer hunt: DIFFERENTIAL_SEED=7 DIFFERENTIAL_SCALE=50 npm run test:differential
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);

/** The scale at which the cases meet every feature that a test lists. */
const THOROUGH = 6;

/** It multiplies the number of random cases. */
export const SCALE = Number(process.env.DIFFERENTIAL_SCALE ?? sized(0.15, THOROUGH));

/** A hunt beyond that scale also takes larger cases. */
export const roomFor = (states) => states * Math.min(4, Math.ceil(SCALE / THOROUGH));

/**
 * Asks `agrees` of random cases, which add what they exercise to `seen`. At the thorough scale that must be all of
 * `features`. A quick run needs one of them, and those in `always`. Further cases are drawn until it has those.
 * Suites with different `offset`s draw unrelated cases.
 */
export async function forRandom(recipes, runs, agrees, { seen, features, always = [], offset = 0 }) {
  const missing = (due) => due.filter((feature) => !seen.has(feature));
  const lacking = () => {
    if (SCALE >= THOROUGH) return missing(features);
    return missing(features).length === features.length ? features : missing(always);
  };
  const least = Math.max(1, Math.floor(runs * SCALE));
  let tried = 0;
  const property = fc.asyncProperty(recipes, async (recipe) => {
    if (tried >= least && lacking().length === 0) return;
    await agrees(recipe);
    tried++;
  });
  const numRuns = Math.max(least, 4 * runs * THOROUGH);
  await fc.assert(property, { seed: SEED + 1000 * offset, numRuns, unbiased: true, endOnFailure: true });
  expect(lacking()).toEqual([]);
}
