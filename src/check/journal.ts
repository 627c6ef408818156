import { UserError } from "../model/base/errors.ts";
import type { ChunkQueue, Pace } from "./chunk-queue.ts";
import type { Chunk } from "./chunks.ts";
import type { PartCheck } from "./part-check.ts";
import { type ChunkResult, type PropertyOutcome, Tally } from "./tally.ts";

/** The first chunks of one size, with their results as one. */
interface Stretch {
  /** Which pass of the sweep they belong to. */
  readonly pass: string;
  readonly chunks: number;
  readonly last: Chunk;
  readonly result: ChunkResult;
}

/** What a sweep has merged, kept small, so that a later run can merge it again and go on from there. */
export class Journal {
  onChange: (() => void) | undefined;

  constructor(readonly stretches: Stretch[] = []) {}

  /** Brings a fresh pass and its queue up to date. Returns the function that records the pass's further jobs. */
  resume(
    check: PartCheck,
    queue: ChunkQueue,
    pace: Pace,
  ): (chunks: readonly Chunk[], results: readonly ChunkResult[]) => void {
    const pass = JSON.stringify([check.place, check.kind, check.open]);
    for (const { chunks, last, result } of this.stretches.filter((stretch) => stretch.pass === pass)) {
      let reached: Chunk | undefined;
      for (let done = 0; done < chunks; done++) {
        [reached] = queue.take(1);
        if (reached?.nodes !== last.nodes) throw misfit();
        pace.passOver(reached);
      }
      if (JSON.stringify(reached) !== JSON.stringify(last)) throw misfit();
      check.merge(last, result);
    }
    let isRecording = true;
    return (chunks, results) => {
      isRecording &&= !results.some(mayGoOtherwise);
      if (isRecording) this.record(pass, chunks, results);
    };
  }

  private record(pass: string, chunks: readonly Chunk[], results: readonly ChunkResult[]): void {
    for (const [i, result] of results.entries()) {
      const last = chunks[i];
      const place = this.stretches.findLastIndex(
        (each) => each.pass === pass && each.last.nodes === last.nodes,
      );
      const before = this.stretches[place];
      const sum = before ? new Tally().add(before.result).add(result).result() : result;
      const stretch = { pass, chunks: (before?.chunks ?? 0) + 1, last, result: sum };
      this.stretches[before ? place : this.stretches.length] = stretch;
    }
    this.onChange?.();
  }
}

/**
 * Such a result is not recorded, nor any after it. An error overrules its whole job, and a limit may be gone next time.
 */
function mayGoOtherwise({ stop, outcomes }: ChunkResult): boolean {
  const ranOutOfMemory = (outcome: PropertyOutcome) =>
    outcome.kind === "abandoned" && outcome.message.includes("memory");
  return stop !== undefined || [...outcomes.values()].some(ranOutOfMemory);
}

function misfit(): UserError {
  return new UserError("the saved progress does not fit this sweep's networks");
}
