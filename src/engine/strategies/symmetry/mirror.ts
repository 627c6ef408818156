import { times } from "../../../model/base/arrays.ts";
import { ABSENT, PairTable } from "../../../model/base/pair-table.ts";
import type { Channel } from "../../../model/network/network.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import { EMPTY } from "../../systems/channels.ts";
import type { Envelope, LocalState, LocalStep } from "../../systems/local-state.ts";
import type { Permutation } from "./group.ts";

/** A permutation has turned out to be no symmetry. */
export class Asymmetry {
  constructor(readonly permutation: Permutation) {}
}

/** One call of a handler, named by any one of its outcomes. */
export interface LocalCall {
  readonly node: number;
  readonly step: LocalStep;
}

/** A message on one of the in-ports of a node that is in this state. */
export type Receipt = [node: number, local: LocalState, envelope: Envelope];

/**
 * What one permutation of the nodes does to local states and messages. Nothing is assumed about what they hold: the
 * images are learnt by making each call again at the other node. docs/internals/symmetry.md has the proof.
 */
export class Mirror {
  /** By slot. */
  readonly slots: readonly number[];
  readonly steps = new Map<LocalStep, LocalStep>();
  private readonly states = new Map<LocalState, LocalState>();
  /** (channel, message) to message. */
  private readonly messages = new PairTable();
  private readonly queues = new PairTable();

  /** Throws an `Asymmetry` unless the starts mirror each other. */
  constructor(
    private readonly system: ChannelSystem,
    readonly permutation: Permutation,
  ) {
    const { wires, table, processes, lies } = system;
    const { n, channels, outgoing } = wires;
    const imageOf = ({ from, to }: Channel) =>
      outgoing[permutation[from]].find((other) => channels[other].to === permutation[to]) as number;
    this.slots = times(system.slots, (slot) =>
      slot < n ? permutation[slot] : slot < system.count ? n + imageOf(channels[slot - n]) : slot,
    );
    // Every traitor has the same lies, so each must be its own image.
    for (const lie of lies.ids) for (const channel of channels.keys()) this.messages.add(channel, lie, lie);
    for (const [node, process] of processes.entries()) {
      const [own, other] = [
        table.all(table.start(process)),
        table.all(table.start(processes[permutation[node]])),
      ];
      this.match(node, own, other);
      // A Byzantine node shows its first start state.
      if (system.environment.byzantine) this.expect(this.steps.get(own[0]) === other[0]);
    }
  }

  /** Checks a call against its image, which it returns. The call's state and message must have images already. */
  follow({ node, step }: LocalCall): LocalCall {
    const { table } = this.system;
    const before = step.before as LocalState;
    const received = step.received.map((envelope) => this.envelopeImage(node, envelope));
    const other = table.outcomesLike(step, this.stateImage(before), received[0]);
    this.match(node, table.outcomesLike(step, before, step.received[0]), other);
    return { node: this.permutation[node], step: other[0] };
  }

  receiptImage([node, local, envelope]: Receipt): Receipt {
    return [this.permutation[node], this.stateImage(local), this.envelopeImage(node, envelope)];
  }

  private envelopeImage(node: number, { port, message }: Envelope): Envelope {
    const { incoming, channels } = this.system.wires;
    const channel = incoming[node][port];
    return {
      port: channels[this.channelImage(channel)].inPort,
      message: this.messageImage(channel, message),
    };
  }

  /** What the slot's image holds. */
  valueImage(slot: number, value: number): number {
    const { wires, processes, count, channels } = this.system;
    if (slot < wires.n) return this.stateImage(processes[slot].states[value]).id;
    if (slot >= count || value === EMPTY) return value;
    let image = this.queues.get(slot, value);
    if (image !== ABSENT) return image;
    image = EMPTY;
    for (const own of channels.messages(value)) {
      const message = this.messageImage(slot - wires.n, own);
      image = channels.add(image, message);
    }
    this.queues.add(slot, value, image);
    return image;
  }

  private channelImage(channel: number): number {
    const { n } = this.system.wires;
    return this.slots[n + channel] - n;
  }

  stateImage(state: LocalState): LocalState {
    const image = this.states.get(state.original ?? state);
    this.expect(image !== undefined);
    return state.crashed
      ? this.system.table.crash(image)
      : state.byzantine
        ? this.system.table.corrupt(image)
        : image;
  }

  private messageImage(channel: number, message: number): number {
    const image = this.messages.get(channel, message);
    this.expect(image !== ABSENT);
    return image;
  }

  /** Pairs off the outcomes of two calls. Any pairing that is never contradicted will do, so the likeliest is taken. */
  private match(node: number, own: readonly LocalStep[], other: readonly LocalStep[]): void {
    this.expect(own.length === other.length);
    const left = new Set(other);
    for (const [place, step] of own.entries()) {
      const fits = (image: LocalStep) => left.has(image) && this.pair(node, step, image, false);
      const image = fits(other[place]) ? other[place] : other.find(fits);
      this.expect(image !== undefined && this.pair(node, step, image, true));
      left.delete(image);
      this.steps.set(step, image);
    }
  }

  /** Whether one step can be the other's image. With `learns`, from now on it is. */
  private pair(node: number, step: LocalStep, image: LocalStep, learns: boolean): boolean {
    const { table, wires } = this.system;
    const { after, sent } = step;
    if (after === undefined || image.after === undefined) return after === image.after;
    const known = this.states.get(after);
    if (known ? known !== image.after : table.enabledActions(after) !== table.enabledActions(image.after))
      return false;
    if (sent.length !== image.sent.length) return false;
    if (learns) this.states.set(after, image.after);
    for (let place = 0, at = 0; place < sent.length; place++, at++) {
      const { port, message } = sent[place];
      const channel = wires.outgoing[node][port];
      const { outPort } = wires.channels[this.channelImage(channel)];
      // Both lists are in the order of their ports.
      if (port !== sent[place - 1]?.port) at = image.sent.findIndex((each) => each.port === outPort);
      if (image.sent[at]?.port !== outPort) return false;
      const wanted = this.messages.get(channel, message);
      if (wanted !== ABSENT && wanted !== image.sent[at].message) return false;
      if (wanted === ABSENT && learns) this.messages.add(channel, message, image.sent[at].message);
    }
    return true;
  }

  private expect(isSo: boolean): asserts isSo {
    if (!isSo) throw new Asymmetry(this.permutation);
  }
}
