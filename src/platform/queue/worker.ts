// The side of the queue that does the jobs: `ringleader worker`.
import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { Worker } from "bullmq";
import type { Piscina } from "piscina";
import { selectionOf } from "../../check/jobs.ts";
import { type Part, plan } from "../../check/plan.ts";
import { UserError } from "../../model/base/errors.ts";
import { counted } from "../../model/base/words.ts";
import { isAutomaton } from "../../model/define-automaton.ts";
import { isSpec, withAutomaton } from "../../model/spec.ts";
import { compile } from "../compile.ts";
import { type Compiled, defaultExportOf } from "../load-module.ts";
import { bundledNames, fileOfSpec } from "../load-spec.ts";
import { startThreads } from "../local-executor.ts";
import { outlineOf } from "../outline.ts";
import { engineVersion } from "../own-package.ts";
import { specIn } from "../spec-code.ts";
import type { ThreadData } from "../thread.ts";
import { hashOfCode, type Settings } from "./checkpoint.ts";
import { numberOf } from "./coordinator.ts";
import { type Announcement, announcementSchema, Discovery, type Reply, Server } from "./server.ts";
import { checked, packJobResult, readJob } from "./wire.ts";

/** What this worker does about one sweep on the server. */
interface KnownSweep {
  readonly name: string;
  readonly reply: Reply;
  /** Absent if the sweep was refused. */
  readonly worker?: SweepWorker;
}

/** Works on every sweep on the server that the registry has the code for, until `stop`. */
export async function serve(
  url: string,
  registry: Registry,
  resources: Resources,
  stop: AbortSignal,
  say: (line: string) => void,
): Promise<void> {
  const server = await Server.connect(url, say);
  const discovery = new Discovery(server);
  const self = randomUUID();
  const sweeps = new Map<string, KnownSweep>();

  const join = (id: string, data: unknown): KnownSweep => {
    const name = String(Object(data).name ?? "a sweep");
    try {
      const match = matchIn(registry, checked(announcementSchema, data, "its notice"));
      const worker = new SweepWorker(server, id, match, resources);
      say(`${name}: working`);
      return { name, worker, reply: { threads: resources.threads } };
    } catch (error) {
      const refusal = (error as Error).message;
      say(`${name}: refused: ${refusal}`);
      return { name, reply: { threads: 0, refusal } };
    }
  };

  say(`waiting for sweeps at ${server.address.shown}, with ${counted(resources.threads, "thread")}`);
  await server.beat(stop, async () => {
    const notices = await discovery.read();
    for (const [id, { name, worker }] of sweeps) {
      if (notices.has(id)) continue;
      sweeps.delete(id);
      if (worker) await server.briefly(worker.close());
      // Listening to a queue brings back some of its keys.
      await discovery.clear(id);
      if (worker) say(`${name}: over, after ${counted(worker.done, "job")} here`);
    }
    for (const [id, data] of notices) {
      if (stop.aborted) return;
      const sweep = sweeps.get(id) ?? join(id, data);
      sweeps.set(id, sweep);
      sweep.worker?.dropBelow(announcementSchema.safeParse(data).data?.firstWanted ?? 0);
      await discovery.reply(id, self, sweep.reply);
    }
  });
  await server.briefly(Promise.all([...sweeps.values()].map(({ worker }) => worker?.close())));
  server.redis.disconnect();
}

/** A dead worker's jobs come back after about this long. Searches run in threads, so a live one always renews. */
const LOCK_MILLISECONDS = 10_000;
/** A job that has outlived so many workers is probably what kills them. */
const MOST_DEATHS = 10;

interface Resources {
  readonly threads: number;
  readonly maxMemory?: number;
}

/** A worker's part in one sweep. Its threads keep their memos from job to job. */
class SweepWorker {
  done = 0;
  private readonly pool: Piscina;
  private readonly worker: Worker;
  private readonly running = new Map<AbortController, number>();
  private closed = false;

  constructor(
    server: Server,
    id: string,
    private readonly match: Match,
    { threads, maxMemory }: Resources,
  ) {
    const { code, outline, options } = match;
    this.pool = startThreads({ code, outline, options: { ...options, maxMemory } }, threads);
    this.worker = new Worker(id, (job) => this.run(job.data, numberOf(job.id ?? "")), {
      ...server.queueOptions,
      concurrency: threads,
      lockDuration: LOCK_MILLISECONDS,
      lockRenewTime: LOCK_MILLISECONDS / 4,
      stalledInterval: 1000,
      maxStalledCount: MOST_DEATHS,
      runRetryDelay: 1000,
    });
    // A failed job is reported to the coordinator, and a server in trouble by the heartbeat.
    this.worker.on("error", () => {});
    this.pool.on("error", () => {});
  }

  dropBelow(firstWanted: number): void {
    for (const [controller, number] of this.running) if (number < firstWanted) controller.abort();
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([this.worker.close(true), this.pool.destroy()]);
  }

  private async run(data: unknown, number: number): Promise<object> {
    const controller = new AbortController();
    this.running.set(controller, number);
    try {
      const result = await this.pool.run(readJob(data, this.match.parts), { signal: controller.signal });
      this.done++;
      return packJobResult(result);
    } catch (error) {
      // A job that we are leaving has not failed. Its lock runs out, and another worker takes it.
      if (this.closed) return await new Promise<never>(() => {});
      throw error;
    } finally {
      this.running.delete(controller);
    }
  }
}

/** A sweep, made from a worker's own code. */
type Match = ThreadData & { readonly parts: readonly Part[] };

/** The only code that a worker runs: the bundled specs and the files that it was started with, by hash. */
type Registry = ReadonlyMap<string, { code: Compiled; exported: unknown }>;

/** All is read at the start, so that a broken file is reported then, and a later save or build changes nothing. */
export async function loadRegistry(files: readonly string[]): Promise<Registry> {
  engineVersion();
  const registry = new Map();
  for (const file of [...files, ...bundledNames()]) {
    const code = await compile(fileOfSpec(file));
    const exported = specIn(await defaultExportOf(code));
    if (!isSpec(exported) && !isAutomaton(exported))
      throw new UserError(`${file}: the default export must be a spec or an automaton`);
    registry.set(hashOfCode(code), { code, exported });
  }
  return registry;
}

/** Makes the announced sweep from this worker's own code, or throws a `UserError` that says why it cannot. */
function matchIn(registry: Registry, { identity, labels }: Announcement): Match {
  function find<T>(hash: string, label: string, is: (value: unknown) => value is T) {
    const { code, exported } = registry.get(hash) ?? {};
    if (code === undefined || !is(exported))
      throw new UserError(`the worker was not started with ${label}, or its copy differs`);
    // The path only names places in reports, which must read as they would on the coordinator.
    return { code: { ...code, file: resolve(label) }, value: exported };
  }
  const { engine, automaton, outline } = identity;
  if (engine !== engineVersion())
    throw new UserError(`the worker is Ringleader ${engineVersion()}, and the sweep needs ${engine}`);
  const spec = find(identity.spec, labels.spec, isSpec);
  const other =
    automaton === undefined ? undefined : find(automaton, labels.automaton ?? "the automaton", isAutomaton);
  const whole = other ? withAutomaton(spec.value, other.value) : spec.value;
  if (outlineOf(whole) !== outline) throw new UserError(`${labels.spec} reads other data on the worker`);
  const options = identity.options as Settings;
  return {
    code: { spec: spec.code, automaton: other?.code },
    options,
    outline,
    parts: plan(whole, selectionOf(options)),
  };
}
