import { Queue } from "bullmq";
import * as z from "zod/mini";
import { identitySchema } from "./identity.ts";
import type { Server } from "./server.ts";
import { count } from "./wire.ts";

/** A coordinator that is silent for this long is taken for dead. If it was not, it sends its jobs again. */
const LEASE_MILLISECONDS = 15_000;
const SWEEPS = "ringleader:sweeps";
const noticeKey = (id: string) => `ringleader:${id}:notice`;
const repliesKey = (id: string) => `ringleader:${id}:replies`;

export const announcementSchema = z.strictObject({
  name: z.string(),
  identity: identitySchema,
  /** What the coordinator's reports call the spec's file and the automaton's. They are never opened. */
  labels: z.strictObject({ spec: z.string(), automaton: z.optional(z.string()) }),
  /** Jobs are numbered, and those below this are no longer wanted. */
  firstWanted: count,
});

/** A coordinator's call for workers. */
export type Announcement = z.infer<typeof announcementSchema>;

const replySchema = z.object({ threads: count, refusal: z.optional(z.string()) });

/** A worker's answer to it. */
export type Reply = z.infer<typeof replySchema>;

/** Where coordinators and workers find each other. Each run of a sweep has an id, which also names its queue. */
export class Discovery {
  constructor(private readonly server: Server) {}

  async post(id: string, notice: Announcement): Promise<void> {
    const { redis } = this.server;
    await redis.set(noticeKey(id), JSON.stringify(notice), "PX", LEASE_MILLISECONDS);
    await redis.sadd(SWEEPS, id);
  }

  /** The notices, unchecked. It clears away what dead coordinators have left. */
  async read(): Promise<Map<string, unknown>> {
    const { redis } = this.server;
    const notices = new Map<string, unknown>();
    for (const id of await redis.smembers(SWEEPS)) {
      if (!/^[\w-]+$/.test(id)) continue;
      const text = await redis.get(noticeKey(id));
      if (text === null) await this.clear(id);
      else notices.set(id, jsonIn(text));
    }
    return notices;
  }

  async reply(id: string, worker: string, reply: Reply): Promise<void> {
    const key = repliesKey(id);
    await this.server.redis
      .multi()
      .hset(key, worker, JSON.stringify(reply))
      .pexpire(key, LEASE_MILLISECONDS)
      .exec();
  }

  /** By worker, since the last call. */
  async takeReplies(id: string): Promise<[string, Reply][]> {
    const answers = await this.server.redis.multi().hgetall(repliesKey(id)).del(repliesKey(id)).exec();
    return Object.entries<string>(Object(answers?.[0][1])).flatMap(([worker, text]) => {
      const { data } = replySchema.safeParse(jsonIn(text));
      return data ? [[worker, data]] : [];
    });
  }

  /** The id goes last, so that someone else finishes the job if this process dies. */
  async clear(id: string): Promise<void> {
    const { redis, queueOptions } = this.server;
    await redis.del(noticeKey(id), repliesKey(id));
    const queue = new Queue(id, { ...queueOptions, skipMetasUpdate: true }).on("error", () => {});
    // It fails if another process is doing the same.
    await queue.obliterate({ force: true }).catch(() => {});
    await queue.close();
    await redis.srem(SWEEPS, id);
  }
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
