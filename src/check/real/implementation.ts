// Drives one node of a user's implementation, which may be asynchronous, and notes what it shows and sends.
import type { BaseSystem } from "../../engine/systems/automaton-system.ts";
import type { ReceivingNode } from "../../model/automaton.ts";
import { describeThrown } from "../../model/base/errors.ts";
import { Odometer } from "../../model/base/odometer.ts";
import type { Network } from "../../model/network/network.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { CallInProgress, describeOption, nodeObject } from "../../usercode/node-object.ts";
import type { Call, Choice, Knowledge } from "../../usercode/program.ts";
import type { Happening } from "./happening.ts";
import type { Step } from "./local-steps.ts";

/** A spec's type does not carry that of its messages, so by default they go unchecked. */
// biome-ignore lint/suspicious/noExplicitAny: with unknown, every implementation would need a cast
export type AnyMessage = any;

/** It has only the fields of its kind. */
export interface ConformanceEvent<Message = AnyMessage> {
  readonly kind: "wake" | "receive" | "action" | "recover" | "round" | "step";
  /** For "receive". */
  readonly message: Message;
  readonly port: number;
  readonly sender: number;
  /** For "action". */
  readonly name: string;
  /** For "round". */
  readonly inbox: (Message | null)[];
  /** For "step". */
  readonly label: string;
}

export interface Implementation<Instance = unknown, Message = AnyMessage> {
  /** A machine's gets only the `network`, and one of the model's first states as `start`. */
  create(
    node: ReceivingNode<Message> & { readonly network: Network; readonly start: unknown },
  ): Instance | Promise<Instance>;
  apply(instance: Instance, event: ConformanceEvent<Message>): unknown;
  observe(instance: Instance): unknown;
  /** Is called after each sequence, to clear timers and the like. */
  dispose?(instance: Instance): unknown;
}

export class NeverSettled extends Error {}

/** Waiting for a real timer takes a millisecond, so only this many steps get the wait. */
const MOST_LINGERED = 2000;

/** It is taken now, since the mock timers of `node:test` replace it. */
const { timeout } = AbortSignal;
const pause = (ms: number) => new Promise((resolve) => timeout(ms).addEventListener("abort", resolve));

/** Waits without any of the timers that a test may have faked. Until it is closed, it also keeps the process alive. */
export class Waiter {
  private readonly channel = new MessageChannel();
  private wake = () => {};
  private readonly lingered = new Set<Step>();
  private hasSentLate = false;

  constructor(private readonly milliseconds: number) {
    this.channel.port1.on("message", () => this.wake());
  }

  /** Also waits for a turn of the event loop, so that promises which the work has left behind have run too. */
  async settle<T>(work: () => T): Promise<Awaited<T>> {
    let isSettled = false;
    const result = (async () => work())();
    const settled = Promise.allSettled([result]).then(() => (isSettled = true));
    await this.turn();
    if (!isSettled) await Promise.race([settled, pause(this.milliseconds)]).then(() => this.turn());
    if (isSettled) return await result;
    throw new NeverSettled(
      `does not settle within ${this.milliseconds} ms. If it waits for a fake timer, advance that in apply`,
    );
  }

  /** Lets timers with no delay send too: once for each step, and always after one has done so. */
  async linger(step: Step, { sends }: CallInProgress): Promise<void> {
    if (!this.hasSentLate && (this.lingered.has(step) || this.lingered.size >= MOST_LINGERED)) return;
    this.lingered.add(step);
    const before = sends.length;
    await pause(1);
    this.hasSentLate ||= sends.length > before;
  }

  async waitWhile(condition: () => boolean): Promise<void> {
    for (const patience = timeout(this.milliseconds); condition() && !patience.aborted; ) await pause(5);
  }

  close(): void {
    this.channel.port1.close();
  }

  private turn(): Promise<void> {
    this.channel.port2.postMessage(0);
    return new Promise((resolve) => (this.wake = resolve));
  }
}

class Steering extends Odometer {
  next = 0;

  override pick(count: number): number {
    return this.next % count;
  }
}

/** An implementation's `node` during one event. */
class WatchedCall extends CallInProgress {
  /** The first send that was refused. It is kept since the implementation may catch the error. */
  refusal: unknown;
  /** Whether each choice so far has had the model's outcome. */
  isSteered = true;
  onSend = () => {};

  constructor(
    knowledge: Knowledge,
    call: Call,
    private readonly planned: readonly Choice[],
    private readonly steering = new Steering(),
  ) {
    super(knowledge, call, steering, false, encode);
  }

  override send = (port: unknown, message: unknown) => this.watch(() => super.send(port, message));
  override sendTo = (to: unknown, message: unknown) => this.watch(() => super.sendTo(to, message));
  override broadcast = (message: unknown) => this.watch(() => super.broadcast(message));

  /** Gives the option that the model's run took, wherever the implementation lists it. */
  override choose(by: Choice["by"], options: unknown, label: unknown): unknown {
    const { picked = 0, text } = this.planned[this.choices.length] ?? {};
    const list = Array.isArray(options) ? options : [];
    // A label, which the implementation need not give, comes last in a text.
    const isPlanned = (at: number) => `${text} `.startsWith(`${describeOption(list[at], at)} `);
    this.steering.next = [picked, ...list.keys()].find(isPlanned) ?? picked;
    const chosen = super.choose(by, options, label);
    this.isSteered &&= `${text} `.startsWith(`${this.choices.at(-1)?.text} `);
    return chosen;
  }

  private watch(send: () => void): void {
    try {
      send();
    } catch (error) {
      this.refusal ??= error;
      throw error;
    } finally {
      this.onSend();
    }
  }
}

export function eventOf(happening: Happening): ConformanceEvent {
  const { event: kind, message, port, sender, name, inbox, label } = happening;
  const fields = { kind, port, sender, name, label, inbox: inbox && decode(inbox) };
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return { ...Object.fromEntries(given), ...(message && { message: decode(message) }) } as ConformanceEvent;
}

export class NodeUnderTest {
  /** Whether it has left every choice so far to its `node`, and so has followed the planned run. */
  isSteered = true;
  private made: { instance: unknown } | undefined;
  private current: WatchedCall | undefined;

  constructor(
    private readonly implementation: Implementation,
    private readonly waiter: Waiter,
    private readonly system: BaseSystem,
    private readonly node: number,
  ) {}

  /** Gives it the event, or creates it. Resolves to what it did, or to the words for how it failed. */
  async take(planned: Happening, step: Step): Promise<Happening | { failed: string; error: unknown }> {
    const { implementation, waiter, system, node } = this;
    const knowledge = system.nodes?.processes[node].knowledge;
    const { port } = planned;
    // Any call in which a handler may send will do.
    const call: Call =
      port === undefined
        ? { handler: "wake", state: "" }
        : { handler: "receive", state: "", port, message: "" };
    this.current = knowledge && new WatchedCall(knowledge, call, step.choices);
    let stage = this.made ? "apply" : "create";
    try {
      const { made } = this;
      if (made) await waiter.settle(() => implementation.apply(made.instance, eventOf(planned)));
      else {
        const given = knowledge
          ? nodeObject(knowledge, () => this.current as CallInProgress)
          : { network: system.network, start: decode(planned.output as string) };
        this.made = { instance: await waiter.settle(() => implementation.create(given as never)) };
      }
      const { isSteered = true, choices = [] } = this.current ?? {};
      this.isSteered &&= isSteered && choices.length === step.choices.length;
      stage = "observe";
      const shown = implementation.observe(this.made?.instance);
      const output = encode(shown instanceof Promise ? await waiter.settle(() => shown) : shown, "output");
      if (this.current) await waiter.linger(step, this.current);
      const error = this.current?.refusal;
      if (error) return { failed: `it makes a bad send, and catches ${describeThrown(error)}`, error };
      const wires = system.nodes?.wires ?? system.network;
      const sent = this.current?.sends.map(([port, message]) => {
        // In rounds, a node has no channel to itself.
        const to = wires.channels[wires.outgoing[node][port]]?.to ?? node;
        return { to: wires.uids[to], port, message };
      });
      return { ...planned, output, sent };
    } catch (error) {
      const how = error instanceof NeverSettled ? error.message : `throws ${describeThrown(error)}`;
      return { failed: `${stage} ${how}`, error };
    }
  }

  /** A timer that `apply` did not wait for may still send after this. `onSend` is then called. */
  async dispose(onSend: () => void): Promise<void> {
    const { made, implementation } = this;
    if (made && implementation.dispose)
      await this.waiter.settle(() => implementation.dispose?.(made.instance));
    if (this.current) this.current.onSend = onSend;
  }
}
