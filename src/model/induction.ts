import type { Automaton } from "./automaton.ts";
import { UserError } from "./base/errors.ts";
import { counted } from "./base/words.ts";
import type { ChannelDomain, InductionCheck, PropertyDefinition } from "./check.ts";
import type { Network } from "./network/network.ts";
import { define, type Property, type PropertyOptions, type Relation, simulates } from "./properties.ts";
import { refuseUnknownKeys, requireFunction } from "./validate.ts";
import type { MachineView, MessageOf, View, ViewOf } from "./views.ts";

type StateOf<Seen> = Seen extends View<infer State> | MachineView<infer State> ? State : never;

/** An arbitrary state does not tell who has woken, so the invariant is told. */
type WithAwake<Seen> = Seen extends MachineView ? Seen : Seen & { readonly awake: readonly boolean[] };

/** A list of whole states, or the values of each variable. Values given by a function may depend on the listed ones. */
export type States<State> =
  | readonly State[]
  | { readonly [Name in keyof State]: readonly State[Name][] | ((state: State) => readonly State[Name][]) };

/** The states that one node, or a machine, may be in. */
export type Domain<Seen> = (
  where: Seen extends MachineView
    ? { readonly network: Network }
    : { readonly index: number; readonly uid: number; readonly awake: boolean; readonly network: Network },
) => States<StateOf<Seen>>;

/** Each channel may hold any sequence of its messages, up to a length. */
export interface Channels<Seen> {
  readonly messages: (where: {
    readonly from: number;
    readonly to: number;
    readonly outPort: number;
    readonly network: Network;
  }) => States<MessageOf<Seen>>;
  readonly maxLength: number;
}

export interface Induction<Seen> {
  readonly domain: Domain<Seen>;
  /** An asynchronous automaton needs it, and no other may have it. */
  readonly channels?: Channels<Seen>;
  /** Variables that have one value throughout the network, such as a round counter. */
  readonly shared?: readonly (keyof StateOf<Seen> & string)[];
  readonly invariant: (view: WithAwake<Seen>) => boolean;
}

export interface SimulationInduction<Seen, Other> extends Omit<Induction<Seen>, "invariant"> {
  readonly otherDomain: Domain<Other>;
  readonly otherChannels?: Channels<Other>;
  readonly relation: Relation<Seen, Other>;
  /** An invariant of this automaton's states. It is assumed before each step, and must be shown after it. */
  readonly invariant?: (view: WithAwake<Seen>) => boolean;
}

/** True at the start, and kept by every step from every state in the domain where it is true. */
export function inductive<Seen = View>(
  name: string,
  proof: Induction<NoInfer<Seen>>,
  options?: PropertyOptions,
): Property<Seen> {
  refuseUnknownKeys(proof, ["domain", "channels", "shared", "invariant"], "inductive()");
  requireFunction(proof.invariant, "the invariant");
  return define({ name, checks: [inductionCheck(proof)] }, options);
}

/** Like `inductive`, for a simulation relation: it steps from every pair of related states in the two domains. */
export function simulatesInductively<Seen, Other extends Automaton>(
  name: string,
  other: Other,
  proof: SimulationInduction<NoInfer<Seen>, ViewOf<Other>>,
  options?: PropertyOptions,
): Property<Seen> {
  const keys = ["domain", "otherDomain", "channels", "otherChannels", "shared", "relation", "invariant"];
  refuseUnknownKeys(proof, keys, "simulatesInductively()");
  requireFunction(proof.otherDomain, "otherDomain");
  if (proof.invariant !== undefined) requireFunction(proof.invariant, "the invariant");
  const [relation] = simulates(name, other, proof.relation).checks;
  const channels = channelDomain(proof.otherChannels, "otherChannels");
  const simulation = { ...relation, domain: proof.otherDomain, channels } as InductionCheck["simulation"];
  return define({ name, checks: [{ ...inductionCheck(proof), simulation }] }, options);
}

function inductionCheck(proof: { [Field in keyof Induction<unknown>]?: unknown }): InductionCheck {
  const { domain, shared = [], invariant } = proof;
  requireFunction(domain, "domain");
  if (!Array.isArray(shared) || !shared.every((variable) => typeof variable === "string"))
    throw new UserError('shared must be a list of variables, such as ["round"]');
  const channels = channelDomain(proof.channels, "channels");
  return { kind: "induction", domain, channels, shared, invariant } as InductionCheck;
}

function channelDomain(given: unknown, name: string): ChannelDomain | undefined {
  if (given === undefined) return undefined;
  refuseUnknownKeys(given, ["messages", "maxLength"], name);
  const { messages, maxLength } = given as ChannelDomain;
  requireFunction(messages, `${name}.messages`);
  if (!Number.isInteger(maxLength) || maxLength < 0)
    throw new UserError(`${name}.maxLength must be a whole number from 0: the most messages in one channel`);
  return { messages, maxLength };
}

/** Throws a `UserError` if this is an induction that cannot be made on this kind of automaton. */
export function checkInduction({ name, checks: [check] }: PropertyDefinition, kind: Automaton["kind"]): void {
  if (check?.kind !== "induction") return;
  if (check.simulation && check.simulation.other.kind !== kind)
    throw new UserError(`"${name}" must relate two automata of the same kind`);
  for (const [field, side] of Object.entries({ channels: check, otherChannels: check.simulation })) {
    if (side === undefined || (side.channels !== undefined) === (kind === "asynchronous")) continue;
    throw new UserError(
      side.channels
        ? `"${name}" has ${field}, which only an asynchronous automaton needs`
        : `"${name}" must say what may be in flight: give it ${field}: { messages, maxLength }`,
    );
  }
  if (kind === "machine" && (check.shared.length > 0 || check.simulation?.over === "everyNode"))
    throw new UserError(`"${name}" is about nodes, which a machine does not have`);
}

/** What an induction under schedules leaves out, to be said beside its verdict. */
export function channelCaveat({ checks: [check] }: PropertyDefinition): string | undefined {
  if (check?.kind !== "induction" || check.channels === undefined) return undefined;
  const own = counted(check.channels.maxLength, "message");
  const other = check.simulation?.channels;
  const others = other ? ` (${other.maxLength} in the other automaton)` : "";
  return `inductive only as far as ${own} in a channel${others}: no run has more, and no fuller state was tried`;
}
