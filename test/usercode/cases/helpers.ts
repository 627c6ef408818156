// Helpers for tests that reach them by unusual ways.
export * as inner from "./inner-helpers.ts";

export const second = (network) => network.uids[1];
