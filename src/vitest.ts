export { type SpecTestOptions, testCounterexamples, testSpec } from "./api/vitest.ts";
