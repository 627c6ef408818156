import { graphs } from "ringleader";
import { expect, test } from "vitest";
import { Pace } from "../../src/check/chunk-queue.ts";

test("candidates that were not connected hardly count towards the speed", () => {
  const pace = new Pace({ networks: graphs({ minNodes: 6, maxNodes: 6 }), givens: {}, properties: [] });
  // A second for a hundred instances, among five hundred candidates.
  pace.note([{ nodes: 6, links: 5, first: 0, count: 500, endsSize: false }], 100, 1);
  const { done, total, left } = pace.progress;
  expect(done).toBe(500);
  expect(left / ((total - done) / 100)).toBeGreaterThan(0.9);
  expect(left / ((total - done) / 100)).toBeLessThanOrEqual(1);
});
