import { counted } from "../../model/base/words.ts";
import type { Reply } from "./discovery.ts";

const FORGET_AFTER = 4000;
const FIRST_COMPLAINT = 3000;
const NEXT_COMPLAINT = 60_000;

/** The workers that have answered a sweep's notice lately, and what the user should hear about them. */
export class WorkerRoster {
  threads = 0;
  private readonly members = new Map<string, { threads: number; heardAt: number }>();
  private readonly refusals = new Set<string>();
  private complainAt = performance.now() + FIRST_COMPLAINT;

  constructor(
    private readonly say: (line: string) => void,
    private readonly howToStart: string,
  ) {}

  hear(replies: readonly [string, Reply][]): void {
    const now = performance.now();
    for (const [worker, { threads, refusal }] of replies) {
      if (refusal === undefined) this.members.set(worker, { threads, heardAt: now });
      else if (!this.refusals.has(refusal)) {
        this.refusals.add(refusal);
        this.say(`a worker cannot take this sweep: ${refusal}`);
      }
    }
    for (const [worker, { heardAt }] of this.members)
      if (now - heardAt > FORGET_AFTER) this.members.delete(worker);
    const before = this.threads;
    this.threads = [...this.members.values()].reduce((sum, { threads }) => sum + threads, 0);
    if (this.threads > 0) {
      this.complainAt = now;
      if (this.threads !== before)
        this.say(
          `running on ${counted(this.members.size, "worker")}, with ${counted(this.threads, "thread")}`,
        );
    } else if (now >= this.complainAt) {
      this.complainAt = now + NEXT_COMPLAINT;
      this.say(`no workers are taking this sweep, so it waits. Start one with: ${this.howToStart}`);
    }
  }
}
