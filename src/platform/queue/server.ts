import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis } from "ioredis";
import { UserError } from "../../model/base/errors.ts";
import { type Address, parseAddress } from "./address.ts";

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

  /** What BullMQ's classes are made with. Each would repeat the warning about eviction in its check of the server. */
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

  /** For tidying up, which must neither fail nor hang when the server is gone. */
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

  /** Never the error itself, which holds the command that failed, and that may be the login. */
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
