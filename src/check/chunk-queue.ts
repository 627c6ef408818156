import { LimitReached } from "../model/base/errors.ts";
import { type Chunk, countCandidates, sizesOf } from "./chunks.ts";
import type { Part } from "./plan.ts";

/** The chunks still to do. They are made only when asked for, so a huge scope takes no more memory. */
export class ChunkQueue {
  /** The limit that ended the chunks before the end of the scope, if one did. */
  limit: string | undefined;
  private readonly ready: Chunk[] = [];

  constructor(private readonly source: Iterator<Chunk>) {}

  get empty(): boolean {
    if (this.ready.length > 0) return false;
    try {
      const next = this.source.next();
      if (!next.done) this.ready.push(next.value);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.limit = error.message;
    }
    return this.ready.length === 0;
  }

  /** Takes up to `count` chunks, all with the same number of nodes. */
  take(count: number): Chunk[] {
    const chunks: Chunk[] = [];
    while (chunks.length < count && !chunks.at(-1)?.endsSize && !this.empty)
      chunks.push(this.ready.shift() as Chunk);
    return chunks;
  }

  putBack(chunks: readonly Chunk[]): void {
    this.ready.unshift(...chunks);
  }
}

/** A job is long enough that sending and auditing it cost little, and short enough to share out evenly. */
const SECONDS_A_JOB = 0.15;
const MAX_CHUNKS_A_JOB = 256;
/** What it costs to build a candidate and see whether it is connected, as a share of checking one. */
const A_CANDIDATE = 0.02;

export interface Progress {
  /** The number of nodes that the sweep has come to. */
  readonly nodes: number;
  /** These count candidate networks, of which some are not connected. The total may be infinite. */
  readonly done: number;
  readonly total: number;
  /** These are seconds of one thread's work. Larger networks are still to come, so `left` tends to be low. */
  readonly spent: number;
  readonly left: number;
  /** Why the count has started from zero, in each pass after the first. */
  readonly purpose?: string;
}

/** How fast a sweep goes. It sizes jobs and feeds the progress bar, and never touches a result. */
export class Pace {
  chunksAJob = 1;
  progress: Progress;
  /** The work of the last few seconds, from which the time left is estimated. */
  private recent = { instances: 0, seconds: 0 };

  constructor(
    part: Part,
    private readonly secondsAJob = SECONDS_A_JOB,
  ) {
    const [min, max] = sizesOf(part);
    let total = 0;
    for (let nodes = min; nodes <= max && total < Infinity; nodes++) total += countCandidates(part, nodes);
    this.progress = { nodes: min, done: 0, total, spent: 0, left: 0 };
  }

  /** Counts a chunk as done, where a checkpoint already has its result. */
  passOver({ nodes, count, relabels }: Chunk): void {
    this.progress = { ...this.progress, nodes, done: this.progress.done + (relabels ? 0 : count) };
  }

  /** Notes a finished job. `instances` is how many of its candidates were connected. */
  note(chunks: readonly Chunk[], instances: number, seconds: number): void {
    const last = chunks.at(-1);
    if (last === undefined) return;
    const fitting = Math.floor((chunks.length * this.secondsAJob) / seconds);
    this.chunksAJob = last.endsSize ? 1 : Math.max(1, Math.min(fitting, 4 * chunks.length, MAX_CHUNKS_A_JOB));
    const candidates = chunks.reduce((sum, { count, relabels }) => sum + (relabels ? 0 : count), 0);
    const kept = Math.exp(-seconds / 5);
    this.recent = {
      instances: this.recent.instances * kept + instances + candidates * A_CANDIDATE,
      seconds: this.recent.seconds * kept + seconds,
    };
    const { total, spent } = this.progress;
    const done = this.progress.done + candidates;
    // The sparse candidates come first. Nearly all the later ones are connected.
    const left = ((total - done) * this.recent.seconds) / this.recent.instances;
    this.progress = { nodes: last.nodes, done, total, spent: spent + seconds, left };
  }
}
