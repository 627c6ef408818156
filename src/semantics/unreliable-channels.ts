import { range } from "../base/arrays.ts";
import type { Grant } from "../model/spec.ts";
import type { Environment } from "../network/environment.ts";
import type { Topology } from "../network/network.ts";
import { type Effect, effectsOf, MESSAGE_ACTIONS, NODE_ACTIONS } from "./action.ts";
import { ChannelSystem } from "./channel-system.ts";
import type { LocalStep } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import { fireEvery } from "./moves.ts";
import type { Thrown } from "./program.ts";
import { EMPTY, type Queues } from "./queues.ts";
import { actionOf, eventOf, type ScheduledAction } from "./schedule-events.ts";
import { type Pick, type Sink, START, UNFAIR } from "./system.ts";

type Kind = ScheduledAction["kind"];

/** The fields of the environment that limit a kind of fault. Each is counted in a slot after the channels'. */
const BUDGETS = ["loss", "duplication", "crashes"] as const;

/** An action with no budget is no fault. */
const BUDGET_OF: Record<Kind, (typeof BUDGETS)[number] | undefined> = {
  wake: undefined,
  receive: undefined,
  lose: "loss",
  duplicate: "duplication",
  crash: "crashes",
};

interface Decoded {
  readonly action: ScheduledAction;
  readonly effects: readonly Effect[];
}

/**
 * Asynchronous processes in an environment that alters their runs. An unordered channel is kept sorted, so that it is
 * a bag. This class applies each action's effects as they are declared, where `ChannelSystem` is written to be fast.
 */
export class UnreliableChannels extends ChannelSystem {
  override readonly wakingIsOptional: boolean;
  /** By event. */
  private readonly decoded = new Map<number, Decoded>();

  constructor(
    table: StepTable,
    network: Topology,
    knows: readonly Grant[],
    queues: Queues,
    private readonly environment: Environment,
  ) {
    super(table, network, knows, queues, BUDGETS.length);
    this.wakingIsOptional = environment.anyInitiators ?? false;
  }

  override bound(slot: number): number {
    return slot < this.count ? super.bound(slot) : (this.environment[BUDGETS[slot - this.count]] ?? 0) + 1;
  }

  override expand(state: Int32Array, sink: Sink): number {
    for (const event of this.events(state)) fireEvery(this, state, event, sink);
    return 0;
  }

  override events(state: Int32Array): number[] {
    return range(this.count).flatMap((source) => [...this.due(state, source), ...this.faults(state, source)]);
  }

  override due(state: Int32Array, source: number): number[] {
    const { awake, crashed } = this.local(state, this.actor(source));
    if (source < this.network.n) return awake || crashed ? [] : [source];
    return awake || this.wakingIsOptional ? this.eventsAt(state, source, "receive") : [];
  }

  faults(state: Int32Array, source: number): number[] {
    if (this.local(state, this.actor(source)).crashed) return [];
    const kinds: readonly Kind[] = source < this.network.n ? NODE_ACTIONS : MESSAGE_ACTIONS;
    return kinds.flatMap((kind) => {
      const budget = BUDGET_OF[kind];
      const isLeft = budget !== undefined && state[this.counterOf(budget)] < (this.environment[budget] ?? 0);
      return isLeft ? this.eventsAt(state, source, kind) : [];
    });
  }

  override isEnabled(state: Int32Array, event: number): boolean {
    const source = event % this.count;
    return (this.isFault(event) ? this.faults(state, source) : this.due(state, source)).includes(event);
  }

  override fairnessOf(event: number): number {
    return this.isFault(event) || (event < this.network.n && this.wakingIsOptional)
      ? UNFAIR
      : event % this.count;
  }

  /** No fault has to happen. Nor does a wake-up, under any initiators, once some node has woken. */
  isOptional(state: Int32Array, event: number): boolean {
    return this.isFault(event) || (event < this.network.n && this.mayStayAsleep(state));
  }

  mayEnd(state: Int32Array): boolean {
    const owed = range(this.count).slice(this.mayStayAsleep(state) ? this.network.n : 0);
    return owed.every((source) => this.due(state, source).length === 0);
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) {
      this.start(pick, sink);
      return;
    }
    const { action, effects } = this.decodedOf(event);
    const { node } = action;
    const { n, channels, outgoing } = this.network;
    const place = "place" in action ? action.place : 0;
    const contents = new Map<number, number[]>();
    const held = (channel: number) =>
      contents.set(channel, contents.get(channel) ?? this.inFlight(state, channel)).get(channel) as number[];
    let local = this.local(state, node);
    let received: { port: number; message: number } | undefined;
    let step: LocalStep | undefined;
    for (const effect of effects) {
      switch (effect.kind) {
        case "deliver":
          received = {
            port: channels[effect.channel].inPort,
            message: held(effect.channel).splice(place, 1)[0],
          };
          break;
        case "drop":
          held(effect.channel).splice(place, 1);
          break;
        case "copy":
          held(effect.channel).splice(place, 0, held(effect.channel)[place]);
          break;
        case "dropAll":
          contents.set(effect.channel, []);
          break;
        case "stop":
          local = this.table.crash(local);
          break;
        case "run": {
          const steps = received
            ? this.table.receive(local, received.port, received.message)
            : this.table.wake(local);
          step = steps[steps.length > 1 ? pick(node, steps.length) : 0];
          break;
        }
        default:
          // Only a round has this effect. Any other that is left out above is a compile error.
          effect.kind satisfies "deliverAll";
      }
    }
    if (step && step.after === undefined) {
      sink.threw(node, step.thrown as Thrown, step);
      return;
    }
    for (const { port, message } of step?.sent ?? []) {
      const channel = outgoing[node][port];
      if (!this.local(state, channels[channel].to).crashed) held(channel).push(message);
    }
    const budget = BUDGET_OF[action.kind];
    sink.begin();
    for (const [channel, messages] of contents) sink.set(n + channel, this.queueOf(messages));
    if (budget) sink.set(this.counterOf(budget), state[this.counterOf(budget)] + 1);
    sink.set(node, (step?.after ?? local).id);
    if (step) sink.took(node, step);
    sink.end(step?.sent.length ?? 0);
  }

  /** One event at a node. At a channel, one for each message that could come next, and equal messages are one. */
  private eventsAt(state: Int32Array, source: number, kind: Kind): number[] {
    const first = actionOf(this.network, source);
    const at = (place: number) => eventOf(this.network, { ...first, kind, place } as ScheduledAction);
    if (source >= this.network.n && state[source] === EMPTY) return [];
    if (source < this.network.n || !this.environment.unordered) return [at(0)];
    return this.queues
      .messages(state[source])
      .flatMap((message, place, all) => (message === all[place - 1] ? [] : [at(place)]));
  }

  private decodedOf(event: number): Decoded {
    let decoded = this.decoded.get(event);
    if (decoded === undefined) {
      const action = actionOf(this.network, event);
      decoded = { action, effects: effectsOf(action, this.network) };
      this.decoded.set(event, decoded);
    }
    return decoded;
  }

  private isFault(event: number): boolean {
    return BUDGET_OF[this.decodedOf(event).action.kind] !== undefined;
  }

  private mayStayAsleep(state: Int32Array): boolean {
    return this.wakingIsOptional && range(this.network.n).some((node) => this.local(state, node).awake);
  }

  private counterOf(budget: (typeof BUDGETS)[number]): number {
    return this.count + BUDGETS.indexOf(budget);
  }

  /** Sorted by text, not by id, so that a place means the same in any thread and on replay. */
  private queueOf(messages: number[]): number {
    const text = (id: number) => this.table.sortKey(id);
    if (this.environment.unordered) messages.sort((a, b) => (a === b ? 0 : text(a) < text(b) ? -1 : 1));
    return messages.reduce((queue, message) => this.queues.push(queue, message), EMPTY);
  }
}
