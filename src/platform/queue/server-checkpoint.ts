import { Journal } from "../../check/journal.ts";
import { UserError } from "../../model/base/errors.ts";
import { hashOf } from "../outline.ts";
import { checkpointText, parseCheckpoint } from "./checkpoint.ts";
import type { Identity } from "./identity.ts";
import type { Server } from "./server.ts";

const SECONDS_KEPT = 7 * 24 * 3600;

/** Keeps a sweep's journal on the server, where the same command finds it again from any machine. */
export class ServerCheckpoint {
  journal = new Journal();
  private readonly key: string;
  private changed = false;

  constructor(
    private readonly server: Server,
    private readonly identity: Identity,
  ) {
    this.key = `ringleader:progress:${hashOf(identity)}`;
  }

  async load(say: (line: string) => void): Promise<void> {
    const text = await this.server.redis.get(this.key);
    try {
      if (text !== null) this.journal = parseCheckpoint(text, this.identity);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      say(`starting afresh, since the progress on the server cannot be used: ${error.message}`);
    }
    this.journal.onChange = () => {
      this.changed = true;
    };
  }

  async save(): Promise<void> {
    if (!this.changed) return;
    this.changed = false;
    try {
      await this.server.redis.set(this.key, checkpointText(this.identity, this.journal), "EX", SECONDS_KEPT);
    } catch (error) {
      this.changed = true;
      throw error;
    }
  }

  async close(finished: boolean): Promise<void> {
    await (finished ? this.server.redis.del(this.key) : this.save());
  }
}
