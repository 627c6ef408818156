import { LimitReached } from "../model/base/errors.ts";
import type { Chunk } from "./chunks.ts";

/** The chunks still to do. They are made as they are asked for, so its memory is flat. */
export class ChunkQueue {
  /** Why it ended before the scope did. */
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

  /** Up to `count`, all of one size. */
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
