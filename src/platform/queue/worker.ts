import { randomUUID } from "node:crypto";
import { counted } from "../../model/base/words.ts";
import { announcementSchema, Discovery, type Reply } from "./discovery.ts";
import { Server } from "./server.ts";
import type { SpecRegistry } from "./spec-registry.ts";
import { type Resources, SweepWorker } from "./sweep-worker.ts";
import { checked } from "./wire.ts";

interface Engagement {
  readonly name: string;
  readonly reply: Reply;
  /** Absent if the sweep was refused. */
  readonly shift?: SweepWorker;
}

/** Works on every sweep on the server that the registry has the code for, until `stop`. */
export async function serve(
  url: string,
  registry: SpecRegistry,
  resources: Resources,
  stop: AbortSignal,
  say: (line: string) => void,
): Promise<void> {
  const server = await Server.connect(url, say);
  const discovery = new Discovery(server);
  const self = randomUUID();
  const sweeps = new Map<string, Engagement>();

  const engage = (id: string, data: unknown): Engagement => {
    const name = String(Object(data).name ?? "a sweep");
    try {
      const shift = new SweepWorker(
        server,
        id,
        registry.match(checked(announcementSchema, data, "its notice")),
        resources,
      );
      say(`${name}: working`);
      return { name, shift, reply: { threads: resources.threads } };
    } catch (error) {
      const refusal = (error as Error).message;
      say(`${name}: refused: ${refusal}`);
      return { name, reply: { threads: 0, refusal } };
    }
  };

  say(`waiting for sweeps at ${server.address.shown}, with ${counted(resources.threads, "thread")}`);
  await server.beat(stop, async () => {
    const notices = await discovery.read();
    for (const [id, { name, shift }] of sweeps) {
      if (notices.has(id)) continue;
      sweeps.delete(id);
      if (shift) await server.briefly(shift.close());
      // Listening to a queue brings back some of its keys.
      await discovery.clear(id);
      if (shift) say(`${name}: over, after ${counted(shift.done, "job")} here`);
    }
    for (const [id, data] of notices) {
      if (stop.aborted) return;
      const engagement = sweeps.get(id) ?? engage(id, data);
      sweeps.set(id, engagement);
      engagement.shift?.dropBelow(announcementSchema.safeParse(data).data?.firstWanted ?? 0);
      await discovery.reply(id, self, engagement.reply);
    }
  });
  await server.briefly(Promise.all([...sweeps.values()].map(({ shift }) => shift?.close())));
  server.redis.disconnect();
}
