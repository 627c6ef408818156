import { atEnd, everyNode, falseClaim, reachable, rings, spec, terminates } from "ringleader";
import { expect, test } from "vitest";
import { JobRunner } from "../../src/check/jobs.ts";
import { Sweep } from "../../src/check/sweep.ts";
import { nodeHost } from "../../src/platform/node-host.ts";
import { hash } from "../support/hash.ts";
import { inEvents, saying, verdicts } from "../support/specs.ts";

/** Each node tells the next its uid. */
const teller = (hear = (_seen, _uid) => {}) =>
  inEvents({
    start: () => ({ seen: null }),
    wake: (_, { uid, send }) => send(0, uid),
    receive: (_, seen, __, { uid }) => hear(seen, uid) ?? { seen },
  });
const specOf = (properties, automaton = teller()) =>
  spec({ name: "test", automaton, properties, scope: rings({ maxNodes: 6 }) });
const ranks = ({ uids }) => uids.map((uid) => uids.filter((other) => other <= uid).length);
/** Fails only on rings with these ranks in a row. */
const avoids = (order) =>
  atEnd(`not ${order}`, ({ network }) => !ranks(network).join("").repeat(2).includes(order));

/**
 * Sweeps with `width` jobs under way, which three runners finish in a scrambled order. Each job claims to have taken
 * `seconds`, which decides how many chunks the next ones get.
 */
async function swept(checked, options, { width, seconds, interruptAt = Infinity }) {
  const runners = [0, 1, 2].map(() => new JobRunner(checked, options, nodeHost()));
  const interrupt = new AbortController();
  const waiting = [];
  const log = { finished: [], dropped: 0, mostWaiting: 0, mostChunks: 0 };
  let started = 0;
  function finishOne() {
    const [{ job, signal, resolve, number }] = waiting.splice(hash(log.finished.length) % waiting.length, 1);
    log.finished.push(number);
    if (signal.aborted) log.dropped++;
    if (job.chunks[0].nodes >= interruptAt) interrupt.abort();
    const chunks = signal.aborted || interrupt.signal.aborted ? [] : runners[number % 3].run(job).chunks;
    resolve({ chunks, seconds });
  }
  const run = (job, signal) =>
    new Promise((resolve) => {
      log.mostWaiting = Math.max(log.mostWaiting, waiting.push({ job, signal, resolve, number: started++ }));
      log.mostChunks = Math.max(log.mostChunks, job.chunks.length);
      setImmediate(finishOne);
    });
  const sweep = new Sweep(checked, options, nodeHost());
  await sweep.run({ width: () => width, run }, interrupt.signal);
  return { result: { ...sweep.result(), seconds: 0 }, log };
}

/** The result, which must not depend on how the jobs were cut or when they finished. */
async function sweptEveryWay(checked, options = {}) {
  const plain = await swept(checked, options, { width: 1, seconds: 10 });
  const scrambled = await swept(checked, options, { width: 7, seconds: 10 });
  const batched = await swept(checked, options, { width: 3, seconds: 1e-6 });
  expect(scrambled.log.finished).not.toEqual(scrambled.log.finished.toSorted((a, b) => a - b));
  expect([plain.log.mostChunks, batched.log.mostChunks > 1]).toEqual([1, true]);
  expect(scrambled.result).toEqual(plain.result);
  expect(batched.result).toEqual(plain.result);
  return scrambled;
}

const instances = ({ sizes }) => sizes.map((size) => size.instances);

test("every instance is counted once, with no more jobs under way than were asked for", async () => {
  const { result, log } = await sweptEveryWay(specOf([terminates()]));
  expect([result.verdict, instances(result), log.mostWaiting]).toEqual(["holds", [1, 1, 2, 6, 24, 120], 7]);
});

test("costs name the same worst instance", async () => {
  const { result } = await sweptEveryWay(specOf([]), { costs: true });
  expect(result.sizes[5].messages).toMatchObject({ min: 6, max: 6, total: 6 * 120 });
});

test("the first violation in the scope's order is the one reported, and later jobs are called off", async () => {
  const { result, log } = await sweptEveryWay(specOf([avoids("61"), avoids("53")]));
  expect(result.properties).toMatchObject([{ verdict: "inconclusive" }, { counterexample: { nodes: 5 } }]);
  await expect.poll(() => log.dropped).toBeGreaterThan(0);
});

test("jobs that were sent out before a property was settled are done again without it", async () => {
  const fifth = everyNode("fifth", ({ uid, output }) => uid !== 5 || output.seen !== 2);
  const properties = [falseClaim(avoids("413")), fifth, avoids("642"), terminates()];
  const { result } = await sweptEveryWay(specOf(properties), { keepGoing: true });
  expect(verdicts(result)).toEqual(["refuted", "violated", "violated", "holds"]);
  expect(instances(result)).toEqual([1, 1, 2, 6, 24, 120]);
});

test("an interrupt leaves the sizes that were merged, and nothing holding", async () => {
  const { result } = await swept(specOf([terminates()]), {}, { width: 4, seconds: 10, interruptAt: 6 });
  expect(result).toMatchObject({
    ...saying("inconclusive", /interrupted/),
    properties: [saying("inconclusive", /nothing found on 1 to [45] nodes/)],
  });
});

test("an exception that leaves nothing to search for ends the sweep at the same place", async () => {
  const automaton = teller((seen, uid) => void (seen === 3 && uid === 6 && JSON.parse("")));
  const { result } = await sweptEveryWay(specOf([reachable("start", () => true)], automaton), {
    keepGoing: true,
  });
  expect(verdicts(result)).toEqual(["holds", "violated"]);
});
