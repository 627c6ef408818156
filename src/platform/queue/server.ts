// The connection to a Redis server, and how coordinators and workers find each other on it.

import { once } from "node:events";
import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import { Redis, type RedisOptions } from "ioredis";
import * as z from "zod/mini";
import { quietly, UserError } from "../../model/base/errors.ts";
import { identitySchema } from "./checkpoint.ts";
import { count } from "./wire.ts";

const MILLISECONDS_A_BEAT = 500;
/** How long the server may keep us waiting before that is worth saying, or before we leave without it. */
const PATIENCE = 5000;

/** A connection that must work at first, and from then on waits out any failure. */
export class Server {
  readonly redis: Redis;
  private evicts = false;
  private trouble: string | undefined;

  private constructor(
    readonly address: Address,
    private readonly say: (line: string) => void,
  ) {
    this.redis = new Redis({ ...address.options, maxRetriesPerRequest: null, retryStrategy: () => 500 });
    this.redis.on("error", () => {});
  }

  /** The options for BullMQ's classes. Their check of the server is skipped where it would repeat our warning. */
  get queueOptions() {
    return { connection: this.redis, prefix: "ringleader", skipVersionCheck: this.evicts };
  }

  static async connect(url: string, say: (line: string) => void): Promise<Server> {
    const server = new Server(parseAddress(url), say);
    try {
      await once(server.redis, "ready", { signal: AbortSignal.timeout(2 * PATIENCE) });
      await server.briefly(server.checkEviction());
      return server;
    } catch (error) {
      server.redis.disconnect();
      throw server.failure(error);
    }
  }

  failure(error: unknown): UserError {
    return new UserError(`cannot use the Redis server at ${this.address.shown}: ${this.causeOf(error)}`);
  }

  /** Does `work` again and again until `stop`, and says when the server fails it and when that is over. */
  async beat(stop: AbortSignal, work: () => Promise<void>): Promise<void> {
    const stopped = stop.aborted || once(stop, "abort");
    const beating = async () => {
      while (!stop.aborted) {
        const late = setTimeout(() => stop.aborted || this.report("it does not answer"), PATIENCE).unref();
        const trouble = await work().then(
          () => undefined,
          (error) => this.causeOf(error),
        );
        clearTimeout(late);
        if (!stop.aborted) this.report(trouble);
        await sleep(MILLISECONDS_A_BEAT, undefined, { signal: stop }).catch(() => {});
      }
    };
    const ended = beating();
    await stopped;
    await this.briefly(ended);
  }

  /** Waits for `work`, but not for long. It is for tidying up, which must neither fail nor hang when the server is gone. */
  async briefly(work: Promise<unknown>): Promise<void> {
    const settled = work.catch(() => {});
    if (this.redis.status === "ready")
      await Promise.race([settled, sleep(PATIENCE, undefined, { ref: false })]);
  }

  private async checkEviction(): Promise<void> {
    const policy = /^maxmemory_policy:(\S+)/m.exec(await this.redis.info())?.[1];
    this.evicts = policy !== undefined && policy !== "noeviction";
    if (!this.evicts) return;
    this.say(
      `the Redis server at ${this.address.shown} drops keys when it is full (${policy}), which can stall a ` +
        "sweep or lose its progress. Set its maxmemory-policy to noeviction",
    );
  }

  private report(trouble: string | undefined): void {
    if (trouble === this.trouble) return;
    this.trouble = trouble;
    const server = `the Redis server at ${this.address.shown}`;
    this.say(trouble === undefined ? `${server} is back` : `waiting for ${server}: ${trouble}`);
  }

  /** The error itself is never shown, since it holds the command that failed, which may be the login. */
  private causeOf(error: unknown): string {
    const { name, code, message } = Object(error);
    if (name === "AbortError") return "it does not answer";
    if (code === "ECONNREFUSED") return "nothing is listening there";
    const text = String(message || code);
    if (/^(WRONGPASS|NOAUTH)/.test(text)) return "the user or password is missing or wrong";
    const { password } = this.address.options;
    return password ? text.replaceAll(password, "…") : text;
  }
}

interface Address {
  /** The URL without its user and password: the only form that may be printed. */
  readonly shown: string;
  readonly options: Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls">;
}

/** A URL that is refused is not quoted, since there is no telling which part of it is the password. */
export function parseAddress(text: string): Address {
  try {
    const { protocol, username, password, host, hostname, port, pathname, search, hash } = new URL(text);
    if (/^rediss?:$/.test(protocol) && hostname && /^(\/\d*)?$/.test(pathname) && !search && !hash) {
      const name = hostname.replace(/^\[|\]$/g, "");
      // Hosts that route by name need it in the handshake, where ioredis puts none. An IP address may not go there.
      const tls = isIP(name) ? {} : { servername: name };
      const options = {
        host: name,
        port: Number(port || 6379),
        db: Number(pathname.slice(1)),
        username: decodeURIComponent(username) || undefined,
        password: decodeURIComponent(password) || undefined,
        tls: protocol === "rediss:" ? tls : undefined,
      };
      return { shown: `${protocol}//${host}${pathname}`, options };
    }
  } catch {
    // The error of `URL` would quote the text.
  }
  throw new UserError(
    "--redis takes redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS. " +
      "Percent-encode any punctuation in the password",
  );
}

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

  /** The latest reply of each worker that has replied since the last call. */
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

const jsonIn = (text: string): unknown => quietly(() => JSON.parse(text));
