import { expect, test } from "vitest";
import * as r from "../../src/api/index.ts";
import { Fuzz } from "../../src/check/fuzz.ts";
import { JobRunner } from "../../src/check/jobs.ts";
import { Sweep } from "../../src/check/sweep.ts";
import { INTERRUPTED, LimitReached } from "../../src/model/base/errors.ts";
import { nodeHost } from "../../src/platform/node-host.ts";

const counter = (last) =>
  r.machine({ start: () => [0], next: (count) => (count < last ? [["add", count + 1]] : []) });

function hostStoppedBy({ signal }) {
  const check = () => {
    if (signal.aborted) throw new LimitReached(INTERRUPTED);
  };
  return { ...nodeHost(), checkInterrupt: check, checkMemory: check };
}

test("an interrupt in a second search of the one instance leaves it unfinished", async () => {
  const automaton = counter(20_000);
  const properties = [r.simulates("itself", automaton, { network: (a, b) => a.state === b.state })];
  const spec = r.spec({ name: "twice", automaton, properties });
  const stop = new AbortController();
  const onSearch = (purpose) => purpose === 'again for "itself"' && stop.abort();
  const jobs = new JobRunner(spec, {}, { ...hostStoppedBy(stop), onSearch });
  const sweep = new Sweep(spec, {}, nodeHost());
  await sweep.run({ width: () => 1, run: async (job) => jobs.run(job) }, stop.signal);
  expect(sweep.result()).toMatchObject({ qualifiers: ["not finished"], sizes: [{ complete: false }] });
});

test("an interrupted fuzz counts only the runs that it finished", () => {
  const automaton = r.synchronous({
    start: () => 0,
    msgs: () => null,
    trans: (bit) => 1 - bit,
    output: () => null,
  });
  const spec = r.spec({ name: "long", automaton, horizon: 20_000, properties: [] });
  const stop = new AbortController();
  const host = hostStoppedBy(stop);
  const onRun = (done) => {
    // The third run gets as far as its first look at the memory.
    if (done === 2) host.checkMemory = () => stop.abort() ?? host.checkInterrupt();
  };
  const fuzz = new Fuzz(spec, { ring: "1", runs: 5, seed: 1, onRun }, host);
  fuzz.run();
  expect(fuzz.result().sizes[0].instances).toBe(2);
});
