// What the queue adds to each job and chunk. It reads Linux's /proc, and needs redis-server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { chunksOf } from "../dist/check/chunks.js";
import { plan } from "../dist/check/plan.js";
import { loadSpec } from "../dist/platform/load-spec.js";
import { startRedis } from "../test/support/redis.js";
import { here, ours, printTable } from "./measure.js";

const SPEC = "floodmax";
const CORES = 100;

/** CPU seconds so far. A process's first thread has the process's id. */
function cpuOf(pid, path = `/proc/${pid}/stat`) {
  const fields = readFileSync(path, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

async function countChunks(nodes) {
  const [part] = plan(await loadSpec({ spec: SPEC }), { family: "graphs", nodes });
  let count = 0;
  for (const _ of chunksOf(part, "sample")) count++;
  return count;
}

export async function cluster() {
  const server = await startRedis();
  const worker = spawn(process.execPath, [here("../dist/cli/main.js"), "worker", "--redis", server.url]);
  try {
    let log = "";
    worker.stderr.on("data", (text) => {
      log += text;
    });
    await once(worker.stderr, "data");
    const queueing = () => cpuOf(worker.pid, `/proc/${worker.pid}/task/${worker.pid}/stat`);
    const clocks = () => [cpuOf(server.pid), queueing(), cpuOf(worker.pid) - queueing()];
    const measure = async (nodes) => {
      log = "";
      const before = clocks();
      const run = ours("check", SPEC, "--family", "graphs", "--nodes", `${nodes}`, "--redis", server.url);
      while (!log.includes("over, after")) await sleep(100);
      const jobs = Number(/after ([\d,]+)/.exec(log)[1].replaceAll(",", ""));
      return {
        jobs,
        chunks: await countChunks(nodes),
        cpu: [run.cpu, ...clocks().map((now, i) => now - before[i])],
      };
    };
    // The small sweep has the same start-up costs, so the difference is what the further chunks cost.
    const [small, large] = [await measure(2), await measure(7)];
    const [chunks, jobs] = [large.chunks - small.chunks, large.jobs - small.jobs];
    const seconds = large.cpu.map((cpu, i) => cpu - small.cpu[i]);
    const atEight = await countChunks(8);
    printTable(
      `${SPEC} on graphs of 7 nodes: ${chunks} chunks in ${jobs} jobs. 8 nodes have ${atEight} chunks`,
      [
        ["CPU of", "ms a chunk", "ms a job", "seconds for 8 nodes"],
        ...["coordinator", "server", "worker's queue", "search"].map((name, i) => [
          name,
          ((1000 * seconds[i]) / chunks).toFixed(2),
          ((1000 * seconds[i]) / jobs).toFixed(2),
          Math.round((seconds[i] / chunks) * atEight),
        ]),
      ],
    );
    const shared = (((seconds[2] + seconds[3]) / chunks) * atEight) / CORES;
    console.log(
      `\nAt these rates the workers' share of 8 nodes takes ${Math.round(shared)} s on ${CORES} cores.`,
    );
  } finally {
    worker.kill();
    await server.stop();
  }
}
