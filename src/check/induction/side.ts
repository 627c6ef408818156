import { PropertyError } from "../../engine/properties/obligation.ts";
import { NO_ROUND, TrackedView } from "../../engine/properties/tracked-view.ts";
import type { BaseSystem } from "../../engine/systems/automaton-system.ts";
import { ChannelSystem } from "../../engine/systems/channel-system.ts";
import { EMPTY } from "../../engine/systems/channels.ts";
import { range } from "../../model/base/arrays.ts";
import { describeThrown, LimitReached, stackOf, UserError } from "../../model/base/errors.ts";
import { counted, grouped } from "../../model/base/words.ts";
import type { ChannelDomain, Domains, Predicate } from "../../model/check.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord, show, showKind } from "../../model/value/show.ts";
import { guarded } from "../../usercode/guard.ts";
import type { Host } from "../../usercode/host.ts";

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
    return channels && new Channels(ChannelSystem.under(this.system), channels, most, this.host);
  }

  /** The view that any predicate gets. For processes it also tells which nodes are awake. */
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

  /** Words some slots' states, as in "{ … } at node 1, { … } at node 2". */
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

/** What the channels of an asynchronous automaton may hold: its domain's messages, in any order, up to a length. */
export class Channels {
  /** By channel: the ids of its messages. */
  private readonly alphabets: Set<number>[];

  constructor(
    private readonly system: ChannelSystem,
    private readonly domain: ChannelDomain,
    mostMessages: number,
    host: Host,
  ) {
    const { network, table } = system;
    this.alphabets = network.channels.map(({ from, to, outPort }) => {
      const texts = valuesIn(domain.messages, { from, to, outPort, network }, mostMessages, "message", host);
      return new Set(texts.map((text) => table.messages.intern(text)));
    });
  }

  /** How many contents a channel may have, known without building them. */
  count(channel: number): number {
    const [{ size }, { maxLength }] = [this.alphabets[channel], this.domain];
    return size === 1 ? maxLength + 1 : (size ** (maxLength + 1) - 1) / (size - 1);
  }

  /** Every content that a channel may have, as interned queues, shortest first. */
  contents(channel: number): number[] {
    const messages = [...this.alphabets[channel]];
    const layers = [[EMPTY]];
    while (layers.length <= this.domain.maxLength && messages.length > 0) {
      const shorter = layers[layers.length - 1];
      layers.push(shorter.flatMap((queue) => messages.map((id) => this.system.channels.add(queue, id))));
    }
    return layers.flat();
  }

  /** What puts a state's channels outside the domain, if anything does. `name` is what the user calls the domain. */
  gapIn(state: Int32Array, name: string): string | undefined {
    const { network, table } = this.system;
    for (const [channel, { from, to }] of network.channels.entries()) {
      const held = this.system.inFlight(state, channel);
      const stranger = held.find((id) => !this.alphabets[channel].has(id));
      if (stranger === undefined && held.length <= this.domain.maxLength) continue;
      const way = `from node ${network.uids[from]} to node ${network.uids[to]}`;
      return stranger === undefined
        ? `${name}.maxLength is too small for the ${counted(held.length, "message")} ${way}`
        : `${name}.messages lacks ${show(table.messages.value(stranger))} ${way}`;
    }
    return undefined;
  }
}

/** The canonical texts of the distinct values that a user's domain gives for one node, channel or machine. */
function valuesIn(
  domain: Predicate,
  where: object,
  most: number,
  noun: "state" | "message",
  host: Host,
): string[] {
  try {
    const texts = new Set<string>();
    let count = 0;
    const given = guarded(() => domain(Object.freeze(where)));
    for (const value of expand(given, noun)) {
      if (++count > most) throw new LimitReached(`one domain has more than ${grouped(most)} ${noun}s`);
      if (count % 4096 === 0) host.checkMemory(0);
      texts.add(encode(value, `a ${noun} of the domain`));
    }
    return [...texts];
  } catch (thrown) {
    if (thrown instanceof LimitReached) throw thrown;
    const cause = thrown instanceof UserError ? thrown.message : `the domain threw ${describeThrown(thrown)}`;
    throw new PropertyError(cause, { userFunction: domain, stack: stackOf(thrown) });
  }
}

function expand(given: unknown, noun: string): Iterable<unknown> {
  if (Array.isArray(given)) return given;
  if (!isRecord(given)) {
    throw new UserError(
      `a domain gives a list of ${noun}s, or a list for each variable, not ${showKind(given)}`,
    );
  }
  const isDependent = ([, values]: [string, unknown]) => Number(typeof values === "function");
  const variables = Object.entries(given).sort((a, b) => isDependent(a) - isDependent(b));
  return combinations(variables, {});
}

function* combinations(variables: readonly [string, unknown][], state: object): Generator<object> {
  if (variables.length === 0) return yield state;
  const [[name, given], ...rest] = variables;
  const values: unknown = typeof given === "function" ? guarded(() => given(Object.freeze(state))) : given;
  if (!Array.isArray(values))
    throw new UserError(`the domain of ${name} must be a list of values, not ${showKind(values)}`);
  for (const value of values) yield* combinations(rest, { ...state, [name]: value });
}
