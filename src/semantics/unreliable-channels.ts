import { range } from "../base/arrays.ts";
import type { Grant } from "../model/spec.ts";
import type { Environment } from "../network/environment.ts";
import type { Topology } from "../network/network.ts";
import { ChannelSystem, UNFAIR } from "./channel-system.ts";
import type { LocalStep } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import { fireEvery } from "./moves.ts";
import type { Thrown } from "./program.ts";
import { EMPTY, type Queues } from "./queues.ts";
import { type Pick, type Sink, START } from "./system.ts";

export const ACTS = ["take", "lose", "duplicate", "crash"] as const;

export type Act = (typeof ACTS)[number];

/** What happens at a node's or a channel's slot. `place` tells which of a channel's messages it happens to. */
export interface Happening {
  readonly slot: number;
  readonly act: Act;
  readonly place: number;
}

/** Taking the first message, or waking, is numbered by its slot alone, as on reliable channels. */
export function eventOf({ n, channelCount }: Topology, { slot, act, place }: Happening): number {
  return slot + (n + channelCount) * (ACTS.indexOf(act) + ACTS.length * place);
}

export function happeningOf({ n, channelCount }: Topology, event: number): Happening {
  const variant = Math.floor(event / (n + channelCount));
  return {
    slot: event % (n + channelCount),
    act: ACTS[variant % ACTS.length],
    place: Math.floor(variant / ACTS.length),
  };
}

/**
 * Asynchronous processes in an environment that alters their runs. Three more slots count the faults so far. An
 * unordered channel is kept sorted, so that it is a bag. It is written to be plain; the reliable one, to be fast.
 */
export class UnreliableChannels extends ChannelSystem {
  private readonly budgets: Record<Act, number>;

  constructor(
    table: StepTable,
    network: Topology,
    knows: readonly Grant[],
    queues: Queues,
    readonly environment: Environment,
  ) {
    super(table, network, knows, queues, 3);
    const { loss = 0, duplication = 0, crashes = 0 } = environment;
    this.budgets = { take: Infinity, lose: loss, duplicate: duplication, crash: crashes };
  }

  override bound(slot: number): number {
    return slot < this.places ? super.bound(slot) : this.budgets[ACTS[slot - this.places + 1]] + 1;
  }

  override expand(state: Int32Array, sink: Sink): number {
    for (const event of this.events(state)) fireEvery(this, state, event, sink);
    return 0;
  }

  override events(state: Int32Array): number[] {
    return range(this.places).flatMap((slot) => ACTS.flatMap((act) => this.eventsAt(state, slot, act)));
  }

  eventsAt(state: Int32Array, slot: number, act: Act): number[] {
    if (act !== "take" && state[this.counterOf(act)] >= this.budgets[act]) return [];
    const { awake, crashed } = this.local(state, super.actor(slot));
    const at = (place: number) => eventOf(this.network, { slot, act, place });
    if (slot < this.network.n)
      return !crashed && (act === "crash" || (act === "take" && !awake)) ? [at(0)] : [];
    if (state[slot] === EMPTY || act === "crash") return [];
    if (act === "take" && !awake && !this.environment.anyInitiators) return [];
    if (!this.environment.unordered) return [at(0)];
    // Equal messages are one event.
    return this.queues
      .messages(state[slot])
      .flatMap((message, place, all) => (message === all[place - 1] ? [] : [at(place)]));
  }

  override isEnabled(state: Int32Array, event: number): boolean {
    const { slot, act } = happeningOf(this.network, event);
    return this.eventsAt(state, slot, act).includes(event);
  }

  override actor(event: number): number {
    return super.actor(event % this.places);
  }

  override fairnessOf(event: number): number {
    const { slot, act } = happeningOf(this.network, event);
    return act !== "take" || (slot < this.network.n && this.environment.anyInitiators) ? UNFAIR : slot;
  }

  /** No fault has to happen. Nor does a wake-up, under any initiators, once some node has woken. */
  isOptional(state: Int32Array, event: number): boolean {
    const { slot, act } = happeningOf(this.network, event);
    return act !== "take" || (slot < this.network.n && this.mayStayAsleep(state));
  }

  mayEnd(state: Int32Array): boolean {
    const due = range(this.places).slice(this.mayStayAsleep(state) ? this.network.n : 0);
    return due.every((slot) => this.eventsAt(state, slot, "take").length === 0);
  }

  private mayStayAsleep(state: Int32Array): boolean {
    if (!this.environment.anyInitiators) return false;
    return range(this.network.n).some((node) => this.local(state, node).awake);
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    if (event === START) {
      this.start(pick, sink);
      return;
    }
    const { slot, act, place } = happeningOf(this.network, event);
    const node = this.actor(event);
    const local = this.local(state, node);
    const contents = new Map<number, number[]>();
    const held = (at: number) =>
      contents.set(at, contents.get(at) ?? this.queues.messages(state[at])).get(at) as number[];
    let step: LocalStep | undefined;
    if (act === "crash") {
      for (const at of this.inSlots[node]) contents.set(at, []);
    } else if (act === "duplicate") {
      held(slot).splice(place, 0, held(slot)[place]);
    } else if (act === "lose") {
      held(slot).splice(place, 1);
    } else {
      const port = this.network.channels[slot - this.network.n]?.inPort;
      const steps =
        slot === node
          ? this.table.wake(local)
          : this.table.receive(local, port, held(slot).splice(place, 1)[0]);
      step = steps[steps.length > 1 ? pick(node, steps.length) : 0];
      if (step.after === undefined) {
        sink.threw(node, step.thrown as Thrown, step);
        return;
      }
      for (const { port: outPort, message } of step.sent) {
        const target = this.outSlots[node][outPort];
        if (!this.local(state, this.actor(target)).crashed) held(target).push(message);
      }
    }
    sink.begin();
    for (const [at, messages] of contents) sink.set(at, this.queueOf(messages));
    if (act !== "take") sink.set(this.counterOf(act), state[this.counterOf(act)] + 1);
    if (act === "crash") sink.set(node, this.table.crash(local).id);
    if (step?.after) {
      sink.set(node, step.after.id);
      sink.took(node, step);
    }
    sink.end(step?.sent.length ?? 0);
  }

  private counterOf(act: Act): number {
    return this.places + ACTS.indexOf(act) - 1;
  }

  /** Sorted by text, not by id, so that a place means the same in any thread and on replay. */
  private queueOf(messages: number[]): number {
    const text = (id: number) => this.table.sortKey(id);
    if (this.environment.unordered) messages.sort((a, b) => (a === b ? 0 : text(a) < text(b) ? -1 : 1));
    return messages.reduce((queue, message) => this.queues.push(queue, message), EMPTY);
  }
}
