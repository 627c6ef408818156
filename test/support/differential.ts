import fc from "fast-check";

// For a longer hunt: DIFFERENTIAL_SEED=7 DIFFERENTIAL_SCALE=20 npx vitest run --project unit differential independence
const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);

/** It multiplies the number of random cases. */
export const SCALE = Number(process.env.DIFFERENTIAL_SCALE ?? 1);

export function forRandom(recipes, runs, agrees) {
  const numRuns = Math.ceil(runs * SCALE);
  return fc.assert(fc.asyncProperty(recipes, agrees), {
    seed: SEED,
    numRuns,
    unbiased: true,
    endOnFailure: true,
  });
}
