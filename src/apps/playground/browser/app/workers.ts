// The page's own workers, which read users' code and never run it, and the sandboxes in which it does run.
import type { Payload } from "../../project.ts";
import { Channel } from "../channel.ts";
import type { Compiler } from "../compiler/main.ts";
import type { Answer, Engine } from "../engine/main.ts";
import type { Page } from "../engine/page-link.ts";
import type { Report } from "../engine/reports.ts";
import type { Language } from "../language.ts";
import { unpack } from "../unpack.ts";
import { frames, payload } from "./state.ts";

function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

async function portToWorker(name: Payload): Promise<MessagePort> {
  const script = new Blob([await unpack(await payload(name))], { type: "text/javascript;charset=utf-8" });
  const { port1, port2 } = new MessageChannel();
  new Worker(URL.createObjectURL(script)).postMessage(null, [port2]);
  return port1;
}

export const compiler = once(async () => {
  const channel = new Channel<Compiler>(await portToWorker("compiler"));
  await channel.call("start", await payload("esbuild"));
  return channel;
});

export const language = once(async () => new Channel<Language>(await portToWorker("language")));

const engineScript = once(async () => unpack(await payload("engine")));

export class Stopped extends Error {}

/** The engine could give no result, and its report says why. */
export class Refused extends Error {
  constructor(readonly report: Report) {
    super();
  }
}

/** A worker in a frame that has no origin, so it cannot reach the drafts, and a policy that allows no request. */
export class Sandbox {
  private readonly engine: Channel<Record<string, (...args: unknown[]) => Answer>>;
  listener: Omit<Page, "transform"> | undefined;
  private readonly frame = document.createElement("iframe");

  constructor() {
    const { port1, port2 } = new MessageChannel();
    const page: Page = {
      progress: (progress) => this.listener?.progress(progress),
      log: (line) => this.listener?.log(line),
      transform: async (text, options) => (await compiler()).call("transform", text, options),
    };
    // A message can hold an object that Preact would take for markup. JSON cannot.
    this.engine = new Channel(port1, { ...page }, (message) => JSON.parse(JSON.stringify(message)));
    const { frame } = this;
    frame.sandbox.add("allow-scripts");
    frame.hidden = true;
    frame.srcdoc = frames.sandbox;
    frame.onload = async () => {
      const script = await engineScript();
      frame.contentWindow?.postMessage(script, "*", [port2]);
    };
    document.body.append(frame);
  }

  async ask<Name extends keyof Engine>(method: Name, ...args: Parameters<Engine[Name]>) {
    const answer = await this.engine.call(method as string, ...args);
    if ("refusal" in answer) throw new Refused(answer.refusal);
    return answer.value as Awaited<ReturnType<Engine[Name]>>;
  }

  /** Stopping needs nothing of the worker, so it works whatever that is doing. */
  stop(): void {
    this.frame.remove();
    this.engine.close(new Stopped());
  }
}

let spare: Sandbox | undefined;

/** A spare sandbox is kept ready, so that the next job need not wait for the engine to load. */
export function prepareSandbox(): Sandbox {
  spare ??= new Sandbox();
  return spare;
}

export function takeSandbox(): Sandbox {
  const sandbox = prepareSandbox();
  spare = undefined;
  return sandbox;
}
