import { graphs, rings } from "ringleader";
import { expect, test } from "vitest";
import { Pace } from "../../src/check/chunk-queue.ts";

test("the namings of an anonymous ring that a sweep skips are not work to come", () => {
  const part = { networks: rings({ minNodes: 7, maxNodes: 7 }), givens: { inputs: [0, 1] }, properties: [] };
  expect(new Pace({ ...part, ignoresNames: true }).progress.total).toBe(2 ** 7);
});

test("candidates that were not connected hardly count towards the speed", () => {
  const pace = new Pace({ networks: graphs({ minNodes: 6, maxNodes: 6 }), givens: {}, properties: [] });
  // A second for a hundred instances, among five hundred candidates.
  pace.note([{ nodes: 6, links: 5, first: 0, count: 500, endsSize: false }], 100, 1);
  const { done, total, left } = pace.progress;
  expect(done).toBe(500);
  expect(left / ((total - done) / 100)).toBeGreaterThan(0.9);
  expect(left / ((total - done) / 100)).toBeLessThanOrEqual(1);
});
