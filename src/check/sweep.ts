import type { Spec } from "../model/spec.ts";
import { ChunkQueue, Pace, type Progress } from "./chunk-queue.ts";
import type { SweepOptions } from "./chunk-runner.ts";
import { chunksOf } from "./chunks.ts";
import { type Job, type JobResult, portsOf, selectionOf } from "./jobs.ts";
import type { Journal } from "./journal.ts";
import { EXCEPTIONS_BUDGET, PartCheck } from "./part-check.ts";
import type { Selection } from "./plan.ts";
import { finishedSizes } from "./results.ts";
import { labelQualifiers, SpecCheck } from "./spec-check.ts";
import { changesCourse } from "./tally.ts";

/** Where jobs run. */
export interface Executor {
  /** How long a job should take, where sending one costs more than it does to a thread. */
  readonly secondsAJob?: number;
  /** How many jobs to have under way, given how things stand. */
  width(progress: Progress): number;
  /** Aborting `signal` says that the result is no longer wanted. */
  run(job: Job, signal: AbortSignal): Promise<JobResult>;
}

interface UnderWay {
  readonly job: Job;
  readonly result: Promise<JobResult>;
}

/**
 * The exhaustive check of one spec over its scope. Chunks are merged in order, and one that was sent out before a
 * property was settled is done again. So the result is the same wherever and however many at once they run.
 */
export class Sweep extends SpecCheck {
  constructor(
    spec: Spec,
    private readonly options: Selection & SweepOptions,
  ) {
    super(spec, selectionOf(options), "holds");
  }

  async run(
    executor: Executor,
    interrupt: AbortSignal,
    onProgress?: (progress: Progress) => void,
    journal?: Journal,
  ): Promise<void> {
    const places = new Map(this.tallies.map((tally, place) => [tally, place]));
    // The loop also comes to the tallies that it adds.
    for (const tally of this.tallies) {
      const place = places.get(tally) ?? 0;
      await this.runPart(tally, place, executor, interrupt, onProgress, journal);
      if (interrupt.aborted) this.interrupt();
      if (interrupt.aborted || tally.endsTheSpec) return;
      const deferredPass = tally.deferredPass();
      if (deferredPass) places.set(deferredPass, place);
      const next = deferredPass ?? (tally === this.tallies.at(-1) ? this.passForExceptions() : undefined);
      if (next) this.tallies.push(next);
    }
  }

  protected override coverage(): string[] {
    const [main] = this.tallies;
    const labels = labelQualifiers(main.part, portsOf(this.options));
    if (!this.options.costs && this.tallies.every(({ part }) => part.properties.length === 0))
      labels.push("no properties, so only exceptions were looked for");
    if (this.isScopeFinished) return labels;
    const exceptions = this.tallies.find(({ pass }) => pass === "exceptions");
    const whole = finishedSizes((exceptions ?? main).sizes);
    if (exceptions)
      return [`searched for exceptions ${whole ? `on ${whole} only` : "only in part"}`, ...labels];
    // An interrupt may come after the last size, but before its result is sure.
    return [whole && !main.isAtEnd ? `finished ${whole} only` : "not finished", ...labels];
  }

  private get isScopeFinished(): boolean {
    const [main] = this.tallies;
    return this.tallies.some(({ part, finished }) => finished && part.networks === main.part.networks);
  }

  /** False claims may all be refuted on small networks, but the headline speaks of the whole scope. */
  private passForExceptions(): PartCheck | undefined {
    const isDone = this.isScopeFinished || this.tallies.some(({ pass }) => pass === "exceptions");
    if (isDone || this.result().verdict !== "holds") return undefined;
    return new PartCheck({ ...this.tallies[0].part, properties: [] }, "holds", "exceptions");
  }

  private async runPart(
    tally: PartCheck,
    part: number,
    executor: Executor,
    interrupt: AbortSignal,
    onProgress?: (progress: Progress) => void,
    journal?: Journal,
  ): Promise<void> {
    const queue = new ChunkQueue(chunksOf(tally.part, portsOf(this.options)));
    const pace = new Pace(tally.part, executor.secondsAJob);
    const record = journal?.resume(part, tally, queue, pace);
    const purpose = this.purposeOf(tally);
    let underWay: UnderWay[] = [];
    let wanted = new AbortController();
    try {
      while (!tally.over && !interrupt.aborted) {
        onProgress?.({ ...pace.progress, purpose });
        while (underWay.length < executor.width(pace.progress) && !queue.empty) {
          const job = {
            part,
            chunks: queue.take(pace.chunksAJob),
            open: tally.open,
            // With one instance there are no others for the cheap properties to get on with.
            defers: tally.pass === "first" && pace.progress.total > 1,
            ...(tally.pass === "exceptions" && { maxStates: EXCEPTIONS_BUDGET }),
          };
          const result = executor.run(job, wanted.signal);
          result.catch(() => {});
          underWay.push({ job, result });
        }
        const head = underWay.shift();
        if (head === undefined) {
          tally.finish(queue.limit);
          return;
        }
        const { chunks } = head.job;
        tally.enter(chunks[0].nodes);
        const { chunks: results, seconds } = await head.result;
        // A budget must run out at the same chunk however the chunks were dealt into jobs.
        for (const [i, result] of results.entries())
          if (!tally.over || result.stop?.kind === "error") tally.merge(chunks[i], result);
        // A job that was cut short has not been audited. The pass for exceptions is short, and is simply done again.
        if (!interrupt.aborted && tally.pass !== "exceptions") record?.(chunks, results);
        const instances = results.reduce((sum, { counts }) => sum + counts.instances, 0);
        pace.note(chunks.slice(0, results.length), instances, seconds);
        if (results.length === chunks.length && !results.some(changesCourse)) continue;
        queue.putBack([...chunks.slice(results.length), ...underWay.flatMap(({ job }) => job.chunks)]);
        wanted.abort();
        [underWay, wanted] = [[], new AbortController()];
      }
    } finally {
      wanted.abort();
    }
  }
}
