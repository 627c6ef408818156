import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { specFile } from "../support/files.ts";
import { atGate, GATED, openGate, outcome, timesSeen, until } from "../support/gated.ts";
import { startRedis } from "../support/redis.js";
import { cluster, locally } from "./cluster.ts";

const CHECK = ["check", "spec.ts"];

/** A worker can reach the gate before the coordinator has heard of the jobs that it finished on the way. */
const savedUpToTheGate = (client) =>
  until(async () => {
    const [key] = await client.keys("ringleader:progress:*");
    expect(await client.get(key)).toContain('"nodes":5');
  });

test("a long job keeps its lock, and when its worker is killed it is done again and counted once", async () => {
  const { worker, sweep, client, isClean } = await cluster();
  const [doomed, spare] = [folderWith(GATED), folderWith(GATED)];
  openGate(spare);
  const victim = worker(doomed, "spec.ts", "--workers", "1");
  const run = sweep(spare, ...CHECK);
  await atGate(doomed);
  const [id] = await client.smembers("ringleader:sweeps");
  const [job] = await client.lrange(`ringleader:${id}:active`, 0, -1);
  const lock = `ringleader:${id}:${job}:lock`;
  const expiry = async () => Date.now() + (await client.pttl(lock));
  const [token, firstExpiry] = [await client.get(lock), await expiry()];
  worker(spare, "spec.ts", "--workers", "1");
  await run.says("running on 2 workers");
  // By then the lock as it first stood would have run out.
  await until(async () => expect(await expiry()).toBeGreaterThan(firstExpiry + 10_000));
  expect([await client.get(lock), timesSeen(spare, "1,3,5,2,4")]).toEqual([token, 0]);
  victim.child.kill("SIGKILL");
  expect(outcome(await run.done)).toEqual(await locally(GATED, ...CHECK));
  expect(timesSeen(spare, "1,3,5,2,4")).toBeGreaterThan(0);
  await isClean();
});

test("a coordinator that was killed resumes, and what it left is cleared away", async () => {
  const { worker, sweep, client, isClean } = await cluster();
  const folder = folderWith(GATED);
  worker(folder, "spec.ts", "--workers", "1");
  const killed = sweep(folderWith(GATED), ...CHECK);
  await atGate(folder);
  await savedUpToTheGate(client);
  killed.child.kill("SIGKILL");
  await killed.done;
  const before = timesSeen(folder, "1,3,2");
  openGate(folder);
  const resumed = await sweep(folderWith(GATED), ...CHECK).done;
  expect(resumed.stderr).toMatch(/resuming after \d+ chunks/);
  expect(outcome(resumed)).toEqual(await locally(GATED, ...CHECK));
  expect([before > 0, timesSeen(folder, "1,3,2")]).toEqual([true, before]);
  await isClean();
});

test("a sweep outlives a server that restarts with nothing", async () => {
  const { server, worker, sweep } = await cluster();
  const folder = folderWith(GATED);
  worker(folder, "spec.ts", "--workers", "1");
  const run = sweep(folder, ...CHECK);
  await atGate(folder);
  await server.stop();
  await run.says(`waiting for the Redis server at ${server.url}`);
  const again = await startRedis({ port: server.port });
  onTestFinished(again.stop);
  openGate(folder);
  expect(outcome(await run.done)).toEqual(await locally(GATED, ...CHECK));
});

test("a worker ends a search that no sweep wants any more", async () => {
  const { worker, sweep, client, isClean } = await cluster();
  const folder = folderWith(GATED);
  const one = worker(folder, "spec.ts", "--workers", "1");
  const run = sweep(folder, ...CHECK);
  await atGate(folder);
  await savedUpToTheGate(client);
  run.child.kill("SIGINT");
  expect((await run.done).code).toBe(3);
  await one.says("mine: over");
  openGate(folder);
  const resumed = await sweep(folder, ...CHECK).done;
  expect(resumed).toMatchObject({ code: 0, stderr: expect.stringContaining("resuming") });
  await isClean();
});

test("a job under way is ended when an earlier one settles a property", async () => {
  const { worker, sweep, client } = await cluster();
  // One node fails, but only once another thread is held up at two nodes.
  const spec = `${specFile(`automaton: lcr, scope: r.rings({ maxNodes: 3 }),
      properties: [r.atEnd("fails", ({ network }) => network.n > 1 || waitFor("reached") && false),
        r.atEnd("waits", ({ network }) => network.n !== 2 || (writeFileSync("reached", ""), waitFor("go")))]`)}
    import { existsSync, writeFileSync } from "node:fs";
    import lcr from "./lcr.ts";
    function waitFor(file) {
      while (!existsSync(file)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      return true;
    }`;
  const folder = folderWith({ ...GATED, "spec.ts": spec });
  worker(folder, "spec.ts", "--workers", "3");
  const run = sweep(folder, ...CHECK, "--keep-going");
  await until(async () => {
    const [id] = await client.smembers("ringleader:sweeps");
    expect(JSON.stringify(await client.xrange(`ringleader:${id}:events`, "-", "+"))).toContain("aborted");
  });
  writeFileSync(join(folder, "go"), "");
  const [{ properties, sizes }] = JSON.parse((await run.done).stdout).specs;
  expect(properties.map(({ verdict }) => verdict)).toEqual(["violated", "holds"]);
  expect(sizes.map(({ instances }) => instances)).toEqual([1, 1, 2]);
});
