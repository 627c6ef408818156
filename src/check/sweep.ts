import { UserError } from "../model/base/errors.ts";
import { listed } from "../model/base/words.ts";
import type { Spec } from "../model/spec.ts";
import type { Host } from "../usercode/host.ts";
import { ChunkQueue, Pace, type Progress } from "./chunk-queue.ts";
import type { SweepOptions } from "./chunk-runner.ts";
import { chunksOf, givenOfSize, givenSizes, type Ports, sizesOf } from "./chunks.ts";
import { type Job, type JobResult, portsOf, selectionOf, sweptAs } from "./jobs.ts";
import type { Journal } from "./journal.ts";
import { EXCEPTIONS_BUDGET, PartCheck } from "./part-check.ts";
import { isScope, type Part, type Selection } from "./plan.ts";
import { finishedSizes } from "./results.ts";
import { SpecCheck } from "./spec-check.ts";
import { changesCourse } from "./tally.ts";

/** Where jobs run. */
export interface Executor {
  /** How long a job should take, where sending one costs more than it does to a thread. */
  readonly secondsAJob?: number;
  /** How many jobs to have under way at once, at this point of the sweep. */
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
    private readonly host: Host,
  ) {
    super(spec, selectionOf(options), "holds");
    if (options.costs && this.passes[0].part.givens.environment?.unreliable)
      throw new UserError(
        "costs cannot be measured on an unreliable network, where duplicates have no limit",
      );
  }

  async run(
    executor: Executor,
    interrupt: AbortSignal,
    onProgress?: (progress: Progress) => void,
    journal?: Journal,
  ): Promise<void> {
    // The loop also comes to the passes that it adds.
    for (const pass of this.passes) {
      await this.runPass(pass, executor, interrupt, onProgress, journal);
      if (interrupt.aborted) this.interrupt();
      if (interrupt.aborted || pass.endsTheSpec) return;
      const next =
        pass.deferredPass() ?? (pass === this.passes.at(-1) ? this.passForExceptions() : undefined);
      if (next) this.passes.push(next);
    }
  }

  protected override coverage(): string[] {
    const [main] = this.passes;
    const labels = labelQualifiers(main.part, portsOf(this.options));
    if (!this.options.costs && this.passes.every(({ part }) => part.properties.length === 0))
      labels.push("no properties, so only exceptions were looked for");
    if (this.finishedPass) return labels;
    const exceptions = this.passes.find(({ kind }) => kind === "exceptions");
    const whole = finishedSizes((exceptions ?? main).sizes);
    if (exceptions)
      return [`searched for exceptions ${whole ? `on ${whole} only` : "only in part"}`, ...labels];
    // An interrupt may come after the last size, but before its result is sure.
    return [whole && !main.isAtEnd ? `finished ${whole} only` : "not finished", ...labels];
  }

  /**
   * If every property was settled on small networks, the rest are searched for exceptions, since the headline speaks of
   * the whole scope.
   */
  private passForExceptions(): PartCheck | undefined {
    const isDone = this.finishedPass || this.passes.some(({ kind }) => kind === "exceptions");
    if (isDone || this.result().verdict !== "holds") return undefined;
    return new PartCheck({ ...this.passes[0].part, properties: [] }, 0, "holds", "exceptions");
  }

  private async runPass(
    pass: PartCheck,
    executor: Executor,
    interrupt: AbortSignal,
    onProgress?: (progress: Progress) => void,
    journal?: Journal,
  ): Promise<void> {
    const part = sweptAs(this.spec, pass.part, this.options, this.host);
    const queue = new ChunkQueue(chunksOf(part, portsOf(this.options)));
    const pace = new Pace(part, executor.secondsAJob);
    const record = journal?.resume(pass, queue, pace);
    const purpose = this.purposeOf(pass);
    let underWay: UnderWay[] = [];
    let wanted = new AbortController();
    try {
      while (!pass.over && !interrupt.aborted) {
        onProgress?.({ ...pace.progress, purpose });
        while (underWay.length < executor.width(pace.progress) && !queue.empty) {
          const job = {
            part: pass.place,
            chunks: queue.take(pace.chunksAJob),
            open: pass.open,
            // Putting off a long search lets the cheap properties go on to other instances, so it needs more than one.
            defers: pass.kind === "first" && pace.progress.total > 1,
            ...(pass.kind === "exceptions" && { maxStates: EXCEPTIONS_BUDGET }),
          };
          const result = executor.run(job, wanted.signal);
          result.catch(() => {});
          underWay.push({ job, result });
        }
        const head = underWay.shift();
        if (head === undefined) {
          pass.finish(queue.limit);
          return;
        }
        const { chunks } = head.job;
        pass.enter(chunks[0].nodes);
        const { chunks: results, seconds } = await head.result;
        // A budget must run out at the same chunk however the chunks were dealt into jobs.
        for (const [i, result] of results.entries())
          if (!pass.over || result.stop?.kind === "error") pass.merge(chunks[i], result);
        // A job that was cut short has not been audited. The pass for exceptions is short, and is simply done again.
        if (!interrupt.aborted && pass.kind !== "exceptions") record?.(chunks, results);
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

/** The uid values and orders of ports that an exhaustive search did not cover. */
function labelQualifiers(part: Part, ports: Ports): string[] {
  const { networks, givens } = part;
  if (!isScope(networks) || networks.given) {
    const written = isScope(networks)
      ? givenSizes(networks).flatMap((n) => givenOfSize(networks, n))
      : [networks];
    return written.some(({ n, wiring }) => n > 2 && wiring.shape !== "ring") ? ["one order of ports"] : [];
  }
  const hasOtherUids = !givens.uids && givens.environment?.uids !== "anonymous";
  const hasOtherPorts = !networks.family.endsWith("rings") && sizesOf(part)[1] > 2;
  if (ports === "none")
    return [...(hasOtherUids ? ["uids 1..n only"] : []), ...(hasOtherPorts ? ["one order of ports"] : [])];
  const sampled = [
    ...(hasOtherUids ? ["uid values"] : []),
    ...(hasOtherPorts && ports === "sample" ? ["port orders"] : []),
  ];
  return sampled.length > 0 ? [`${listed(sampled)} sampled`] : [];
}
