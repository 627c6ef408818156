import { PropertyError } from "../../engine/properties/obligation.ts";
import { range } from "../../model/base/arrays.ts";
import { product } from "../../model/base/combinatorics.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { Odometer } from "../../model/base/odometer.ts";
import { grouped, listed } from "../../model/base/words.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import type { Claim, Point } from "./claim.ts";
import type { Channels, Side } from "./side.ts";

export interface Limits {
  /** States in the domain of one node. */
  readonly ofNode: number;
  /** Combinations of them on one network, or states of a machine. */
  readonly ofNetwork: number;
}

/** One slot's states, each with the values of its shared variables. */
type Members = Map<number, string>;

type Pair = readonly [own: number, other: number];

/** The points that an induction's domains allow on one network. Too many are refused before any is built. */
export class Space {
  /** How many points there are. */
  size = 0;
  private readonly own: Members[] = [];
  private readonly other: Members[] = [];
  /** By the values of the shared variables, and then by slot: the related pairs. */
  private readonly groups = new Map<string, Pair[][]>();
  private readonly ownChannels: Channels | undefined;
  private readonly otherChannels: Channels | undefined;
  /** For each channel, the pairs of contents that it may have. They combine with every group. */
  private readonly queues: Pair[][] = [];

  constructor(
    private readonly claim: Claim,
    private readonly limits: Limits,
  ) {
    for (const slot of claim.own.slots) {
      this.own.push(this.membersAt(claim.own, slot));
      if (claim.other) this.other.push(this.membersAt(claim.other, slot));
      this.addPairs(slot);
      for (const [values, slots] of this.groups) if (slots.length <= slot) this.groups.delete(values);
      const sizes = [...this.groups.values()].map((slots) => product(slots.map((pairs) => pairs.length)));
      this.size = sizes.reduce((sum, size) => sum + size, 0);
      this.refuseBeyondLimit(this.size);
    }
    this.ownChannels = claim.own.channelDomain(limits.ofNode);
    this.otherChannels = claim.other?.channelDomain(limits.ofNode);
    if (this.ownChannels && this.size > 0) this.addQueues(this.ownChannels, this.otherChannels);
  }

  /** Every point whose nodes are related. */
  *points(): Generator<Point> {
    for (const nodes of this.groups.values()) {
      const slots = [...nodes, ...this.queues];
      const odometer = new Odometer();
      do {
        const own = new Int32Array(this.claim.own.system.slots);
        const other = this.claim.other && new Int32Array(own.length);
        for (const [slot, pairs] of slots.entries()) {
          const pair = pairs[odometer.pick(pairs.length)];
          own[slot] = pair[0];
          if (other) other[slot] = pair[1];
        }
        yield { own, other };
      } while (odometer.advance());
    }
  }

  /** What puts a point outside the domains, if anything does. */
  gapAt({ own, other }: Point): string | undefined {
    const gap =
      this.gapIn(this.claim.own, this.own, own, "domain") ?? this.ownChannels?.gapIn(own, "channels");
    if (gap !== undefined || other === undefined) return gap;
    return (
      this.gapIn(this.claim.other as Side, this.other, other, "otherDomain") ??
      this.otherChannels?.gapIn(other, "otherChannels")
    );
  }

  private gapIn(side: Side, members: Members[], state: Int32Array, name: string): string | undefined {
    const values = side.slots.map((slot) => members[slot].get(state[slot]));
    const missing = values.indexOf(undefined);
    if (missing >= 0) return `${name} lacks ${side.describe(state, [missing])}`;
    const odd = values.findIndex((each) => each !== values[0]);
    if (odd < 0) return undefined;
    return `the nodes do not share ${listed(this.claim.check.shared)} in ${side.describe(state, [0, odd])}`;
  }

  private membersAt(side: Side, slot: number): Members {
    const { shared, domain } = this.claim.check;
    const ids = side.domainAt(slot, side.system.nodes ? this.limits.ofNode : this.limits.ofNetwork);
    const sharedValues = (text: string) => {
      const state = Object(decode(text));
      const unknown = side === this.claim.own && shared.find((name) => !Object.hasOwn(state, name));
      if (unknown)
        throw new PropertyError(`"${unknown}" is shared, but is not a variable`, { userFunction: domain });
      const values = shared.map((name) => state[name]);
      return encode(values, "shared");
    };
    return new Map(ids.map((id) => [id, shared.length > 0 ? sharedValues(side.system.text(slot, id)) : ""]));
  }

  private addPairs(slot: number): void {
    const others = this.other[slot] ?? new Map([[0, ""]]);
    this.refuseBeyondLimit(this.own[slot].size * others.size);
    for (const [own, ownValues] of this.own[slot]) {
      for (const [other, otherValues] of others) {
        if (!this.claim.relates(slot, own, other)) continue;
        const values = ownValues + otherValues;
        if (slot === 0 && !this.groups.has(values)) this.groups.set(values, []);
        const slots = this.groups.get(values);
        if (slots === undefined) continue;
        slots[slot] ??= [];
        slots[slot].push([own, other]);
      }
    }
  }

  private addQueues(own: Channels, other: Channels | undefined): void {
    const channels = range(this.claim.own.system.network.channelCount);
    this.size *= product(channels.map((channel) => own.count(channel) * (other?.count(channel) ?? 1)));
    this.refuseBeyondLimit(this.size);
    for (const channel of channels) {
      const others = other?.contents(channel) ?? [0];
      this.queues.push(own.contents(channel).flatMap((ours) => others.map((theirs): Pair => [ours, theirs])));
    }
  }

  private refuseBeyondLimit(size: number): void {
    const { ofNetwork } = this.limits;
    if (size > ofNetwork)
      throw new LimitReached(`the domains give more than ${grouped(ofNetwork)} states to step from`);
  }
}
