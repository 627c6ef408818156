import { randomUUID } from "node:crypto";
import type { Spec } from "../../model/spec.ts";
import { SPECS } from "../load-spec.ts";
import { displayPath } from "../source-locations.ts";
import { codeOf, type SpecCode } from "../spec-code.ts";
import { type Announcement, Discovery } from "./discovery.ts";
import type { Identity } from "./identity.ts";
import { QueueExecutor } from "./queue-executor.ts";
import { Server } from "./server.ts";
import { ServerCheckpoint } from "./server-checkpoint.ts";
import { WorkerRoster } from "./worker-roster.ts";

type Say = (line: string) => void;

/** One run of a sweep on a server: its notice, its queue and its saved progress. */
export class Coordinator {
  readonly executor: QueueExecutor;
  readonly roster: WorkerRoster;
  readonly checkpoint: ServerCheckpoint;
  /** A restart gets a new one, so no job or result of an earlier run can be taken for this run's. */
  private readonly id = randomUUID();
  private readonly discovery: Discovery;
  private readonly notice: Omit<Announcement, "firstWanted">;
  private readonly stop = new AbortController();
  private beating: Promise<void> | undefined;

  private constructor(
    private readonly server: Server,
    spec: Spec,
    identity: Identity,
    interrupt: AbortSignal,
    say: Say,
  ) {
    const code = codeOf.get(spec) as SpecCode;
    const labels = {
      spec: displayPath(code.spec.file),
      automaton: code.automaton && displayPath(code.automaton.file),
    };
    const needed = [code.spec.file.startsWith(SPECS) ? undefined : labels.spec, labels.automaton];
    this.notice = { name: spec.name, identity, labels };
    this.discovery = new Discovery(server);
    this.roster = new WorkerRoster(
      say,
      ["ringleader worker --redis", server.address.shown, ...needed].filter(Boolean).join(" "),
    );
    this.checkpoint = new ServerCheckpoint(server, identity);
    this.executor = new QueueExecutor(server, this.id, this.roster, interrupt);
  }

  static async open(
    url: string,
    spec: Spec,
    identity: Identity,
    interrupt: AbortSignal,
    say: Say,
  ): Promise<Coordinator> {
    const server = await Server.connect(url, say);
    const coordinator = new Coordinator(server, spec, identity, interrupt, say);
    try {
      await coordinator.start(say);
      return coordinator;
    } catch (error) {
      await coordinator.close(false);
      throw server.failure(error);
    }
  }

  async close(finished: boolean): Promise<void> {
    this.stop.abort();
    await this.beating;
    await this.server.briefly(this.checkpoint.close(finished));
    await this.server.briefly(this.executor.close());
    await this.server.briefly(this.discovery.clear(this.id));
    this.server.redis.disconnect();
  }

  private async start(say: Say): Promise<void> {
    await this.beat();
    await this.executor.ready();
    await this.checkpoint.load(say);
    // For the clearing away that it does, in case no worker is left to.
    await this.discovery.read();
    this.beating = this.server.beat(this.stop.signal, () => this.beat());
  }

  private async beat(): Promise<void> {
    await this.discovery.post(this.id, { ...this.notice, firstWanted: this.executor.firstWanted });
    this.roster.hear(await this.discovery.takeReplies(this.id));
    await this.checkpoint.save();
    await this.executor.resend();
  }
}
