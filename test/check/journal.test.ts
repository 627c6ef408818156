import { atEnd, falseClaim, reachable, rings, spec, terminates } from "ringleader";
import { expect, test } from "vitest";
import { JobRunner } from "../../src/check/jobs.ts";
import { Journal } from "../../src/check/journal.ts";
import { Sweep } from "../../src/check/sweep.ts";
import { nodeHost } from "../../src/platform/node-host.ts";
import { checkpointText, parseCheckpoint } from "../../src/platform/queue/checkpoint.ts";
import { inEvents } from "../support/specs.ts";

const IDENTITY = { engine: "1", spec: "a", options: {}, outline: "" };

const specOf = (...properties) =>
  spec({
    name: "test",
    scope: rings({ maxNodes: 4 }),
    properties,
    automaton: inEvents({
      wake: (_, { uid, send }) => send(0, uid),
      receive: (_, seen, __, { uid, send }) => void (seen > uid && send(0, seen)),
    }),
  });
const avoids = (ring, options) => atEnd(`not ${ring}`, ({ network }) => `${network.uids}` !== ring, options);

/** `saves` has the checkpoint's text after each job. `alter` may change a job's result, or interrupt. */
async function swept(checked, options, journal = new Journal(), alter = (result) => result) {
  const runner = new JobRunner(checked, options, nodeHost());
  const interrupt = new AbortController();
  const saves = [];
  let chunks = 0;
  journal.onChange = () => saves.push(checkpointText(IDENTITY, journal));
  const run = async (job) => {
    const result = runner.run(job);
    chunks += result.chunks.length;
    return alter({ ...result, seconds: 0.1 }, job, interrupt);
  };
  const sweep = new Sweep(checked, options, nodeHost());
  await sweep.run({ width: () => 1, run }, interrupt.signal, undefined, journal);
  return { result: { ...sweep.result(), seconds: 0 }, saves, chunks, journal };
}

test.each([
  [
    "holds",
    specOf(
      terminates(),
      falseClaim(avoids("1,3,2")),
      reachable("four", ({ network }) => network.n === 4),
    ),
    {},
  ],
  ["violated", specOf(avoids("1,3,4,2"), terminates()), {}],
  ["violated", specOf(avoids("1,2,3"), avoids("9", { scope: rings({ maxNodes: 3 }) })), { keepGoing: true }],
  ["holds", specOf(), { costs: true }],
  ["inconclusive", specOf(terminates()), { maxStates: 20, reduction: false }],
])(
  "resuming after any job gives the same result, and repeats no chunk (%s, %#)",
  async (verdict, checked, options) => {
    const whole = await swept(checked, options);
    expect([whole.result.verdict, whole.saves.length > 2]).toEqual([verdict, true]);
    for (const text of whole.saves) {
      const journal = parseCheckpoint(text, IDENTITY);
      const done = journal.stretches.reduce((sum, { chunks }) => sum + chunks, 0);
      const resumed = await swept(checked, options, journal);
      expect(resumed.result).toEqual(whole.result);
      expect(done + resumed.chunks).toBe(whole.chunks);
    }
  },
);

test.each([
  ["was interrupted before its audit", (result, interrupt) => interrupt.abort() ?? result],
  [
    "ended in an error",
    (result) => ({ ...result, chunks: [{ ...result.chunks[0], stop: { kind: "error" } }] }),
  ],
  [
    "ran out of memory for one property",
    (result) => {
      const outcomes = new Map([["other", { kind: "abandoned", message: "the memory is spent", nodes: 3 }]]);
      return { ...result, chunks: [{ ...result.chunks[0], outcomes }] };
    },
  ],
])("a job that %s is not recorded", async (_, spoil) => {
  const { journal } = await swept(specOf(terminates()), {}, undefined, (result, job, interrupt) =>
    job.chunks[0].nodes === 3 ? spoil(result, interrupt) : result,
  );
  expect(journal.stretches.map(({ last }) => last.nodes)).toEqual([1, 2]);
});

test("progress over other networks is refused", async () => {
  const { journal } = await swept(specOf(terminates()), { maxNodes: 3 });
  await expect(swept(specOf(terminates()), { family: "graphs" }, journal)).rejects.toThrow(/does not fit/);
});
