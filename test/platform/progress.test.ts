import { Writable } from "node:stream";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ProgressDisplay } from "../../src/platform/progress.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function displayOn({ isTTY, threads = 1 }) {
  const written = [];
  const write = (chunk, _, done) => {
    written.push(String(chunk));
    done();
  };
  const stream = Object.assign(new Writable({ write }), { isTTY, columns: 100 });
  const display = new ProgressDisplay(stream, "mine", "asynchronous");
  /** The sweep has a thousand candidates, and each takes a tenth of a second. */
  const reach = (done) => {
    vi.advanceTimersByTime(100 * done - performance.now());
    display.onProgress({ nodes: 5, done, total: 1000, spent: done / 10, left: (1000 - done) / 10 }, threads);
  };
  return { display, reach, text: () => written.join("") };
}

test.each([true, false])("a short check shows nothing (terminal: %s)", (isTTY) => {
  const { display, reach, text } = displayOn({ isTTY });
  for (const done of [0, 5, 10]) reach(done);
  display.close();
  expect(text()).toBe("");
});

test("off a terminal, a plain line comes now and then, with the time left shared among the threads", () => {
  const { display, reach, text } = displayOn({ isTTY: false, threads: 2 });
  for (const done of [0, 100, 110, 120, 500]) reach(done);
  display.close();
  expect(text()).toBe(
    "mine: 10%, at 5 nodes, about 45 seconds left\nmine: 50%, at 5 nodes, about 25 seconds left\n",
  );
});

test("on a terminal, a bar is redrawn in place and cleared at the end", () => {
  const { display, reach, text } = displayOn({ isTTY: true });
  for (const done of [0, 250, 500]) reach(done);
  vi.advanceTimersByTime(1000);
  expect(text()).toMatch(/mine \[={6}-{18}\] 25%, at 5 nodes, about 75 seconds left/);
  expect(text()).toMatch(/mine \[={12}-{12}\] 50%, at 5 nodes, about 50 seconds left/);
  display.close();
  expect(text()).not.toContain("\n");
  expect(text().split("seconds left").at(-1)).toContain("\x1b[2K");
  expect(vi.getTimerCount()).toBe(0);
});

test("the pace of the first seconds gives no estimate", () => {
  const { display, text } = displayOn({ isTTY: false });
  vi.advanceTimersByTime(3000);
  display.onProgress({ nodes: 7, done: 1000, total: 2e6, spent: 3, left: 6000 });
  expect(text()).toBe("mine: 0%, at 7 nodes\n");
});

test("one long search shows its states", () => {
  const { display, text } = displayOn({ isTTY: false });
  vi.advanceTimersByTime(5000);
  display.onStates(1_234_567);
  expect(text()).toBe("mine: 1,234,567 states in this instance\n");
});

test("random runs are counted", () => {
  const { display, text } = displayOn({ isTTY: false });
  display.onRun(0, 0, 1000);
  vi.advanceTimersByTime(5000);
  display.onRun(50, 0.25, 1000);
  expect(text()).toBe("mine: 25%, run 51, on 1,000 nodes\n");
});

test.each([
  [
    1e11,
    /^mine: this scope has up to 100,000,000,000 instances, and would take at least \d+ days on 2 threads\./,
  ],
  [Infinity, /^mine: this scope has too many instances to count/],
])("a scope of %d candidates gets one warning, before anything has run", (total, warning) => {
  const { display, text } = displayOn({ isTTY: false });
  for (const done of [0, 1]) display.onProgress({ nodes: 1, done, total, spent: 0, left: 0 }, 2);
  expect(text()).toMatch(warning);
  expect(text().split("\n")).toHaveLength(2);
});

test("a count that starts again from zero says why", () => {
  const { display, reach, text } = displayOn({ isTTY: false });
  reach(500);
  const second = { nodes: 1, done: 0, total: 1, spent: 0, left: 0, purpose: "again, for exceptions" };
  for (const progress of [second, second]) display.onProgress(progress);
  vi.advanceTimersByTime(10_000);
  display.onSearch("up to symmetry");
  display.onStates(1000);
  expect(text().split("\n").slice(1)).toEqual([
    "mine: starting again, for exceptions",
    "mine: 1,000 states in this instance, searched up to symmetry",
    "",
  ]);
});
