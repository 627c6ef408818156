import { PropertyError } from "../../engine/properties/obligation.ts";
import { NO_ROUND, TrackedView } from "../../engine/properties/tracked-view.ts";
import type { BaseSystem } from "../../engine/systems/automaton-system.ts";
import type { ChannelSystem } from "../../engine/systems/channel-system.ts";
import { range } from "../../model/base/arrays.ts";
import type { Domains } from "../../model/check.ts";
import { decode } from "../../model/value/decode.ts";
import { show } from "../../model/value/show.ts";
import type { Host } from "../../usercode/host.ts";
import { Channels } from "./channels.ts";
import { valuesIn } from "./domain.ts";

/** One automaton on one network, which can be put into any state. A slot is a node, or the whole of a machine. */
export class Side {
  readonly slots: readonly number[];
  private readonly tracked = new TrackedView();
  private viewWithAwake: object | undefined;
  private awake: boolean[] = [];

  constructor(
    readonly system: BaseSystem,
    private readonly domains: Domains,
    private readonly host: Host,
  ) {
    this.slots = range(this.system.nodes ? system.network.n : 1);
    this.tracked.system = system;
  }

  /** The ids of a slot's states in the domain. Under schedules, a node is in it both asleep and awake. */
  domainAt(slot: number, most: number): number[] {
    const { network } = this.system;
    return (this.system.sources ? [false, true] : [true]).flatMap((awake) => {
      const where = this.system.nodes
        ? { index: slot, uid: network.uids[slot], awake, network }
        : { network };
      return valuesIn(this.domains.domain, where, most, "state", this.host).map((text, i) => {
        if (i % 4096 === 4095) this.host.checkMemory(0);
        return this.intern(slot, text, awake);
      });
    });
  }

  channelDomain(most: number): Channels | undefined {
    const { channels } = this.domains;
    return channels && new Channels(this.system as ChannelSystem, channels, most, this.host);
  }

  /** A predicate's usual view, and for processes who has woken. */
  invariantView(state: Int32Array): unknown {
    const view = this.tracked.onNetwork(state, NO_ROUND);
    if (!this.system.nodes) return view;
    this.awake = this.slots.map((slot) => this.isAwake(state, slot));
    this.viewWithAwake ??= Object.freeze(
      Object.create(Object.getPrototypeOf(view), {
        ...Object.getOwnPropertyDescriptors(view),
        awake: { get: () => this.awake, enumerable: true },
      }),
    );
    return this.viewWithAwake;
  }

  /** "{ … } at node 1, { … } at node 2". */
  describe(state: Int32Array, slots = this.slots): string {
    const place = (slot: number) => {
      if (!this.system.nodes) return "";
      const asleep = this.isAwake(state, slot) ? "" : " (asleep)";
      return ` at node ${this.system.network.uids[slot]}${asleep}`;
    };
    return slots.map((slot) => show(this.system.value(slot, state[slot])) + place(slot)).join(", ");
  }

  private isAwake(state: Int32Array, slot: number): boolean {
    return this.system.nodes?.local(state, slot).awake ?? true;
  }

  private intern(slot: number, text: string, awake: boolean): number {
    const id = this.system.intern(slot, text, awake);
    if (typeof id === "number") return id;
    throw new PropertyError(`output threw ${id.message} on ${show(decode(text))}, from the domain`, {
      stack: id.stack,
    });
  }
}
