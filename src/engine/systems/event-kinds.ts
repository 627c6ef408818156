// Everything that can happen to asynchronous processes, with one object for each kind of event. The search, random
// runs and replay all work from these objects.
import { range } from "../../model/base/arrays.ts";
import { bitsIn } from "../../model/base/bits.ts";
import type { Action, Effect, MESSAGE_ACTIONS, NODE_ACTIONS, ScheduledAction } from "./action.ts";
import type { BudgetName } from "./budgets.ts";
import type { ChannelNetwork } from "./channel-network.ts";
import { type Channels, EMPTY } from "./channels.ts";
import type { LocalStep } from "./local-state.ts";
import type { Sink } from "./system.ts";

/**
 * An event is a kind, a source and a variant. The source is the slot of a node or of a channel. The variant is the place
 * of a message in the channel, or the number of an action or of a lie. It is 0 for a kind that has only one.
 */
export interface EventKind {
  readonly name: ScheduledAction["kind"];
  readonly at: "node" | "channel";
  /** The event as data, for files and reports. */
  describe(network: ChannelNetwork, source: number, variant: number): ScheduledAction;
  /** A fault is enabled only while this budget lasts, and uses up one of it. */
  readonly budget?: BudgetName;
  /** Whether a run need never take it. This is true of every fault that has a budget. */
  readonly optional?: boolean;
  /** Whether it waits until no other event is owed. */
  readonly whenIdle?: boolean;
  /** Whether it can happen on this network at all. A kind that cannot costs nothing. */
  occursIn?(network: ChannelNetwork): boolean;
  /** The variants that are enabled at a source. */
  enabled(network: ChannelNetwork, state: Int32Array, source: number): readonly number[];
  /** For a kind that is owed in general: whether a run may do without it in this state. */
  isExcused?(network: ChannelNetwork, state: Int32Array): boolean;
  /** For an event that concerns a message: what the channel holds afterwards. */
  leaves?(channels: Channels, contents: number, place: number): number;
  /** The outcomes of the handler that it runs, if it runs one. */
  call?(network: ChannelNetwork, state: Int32Array, source: number, variant: number): readonly LocalStep[];
  /** Writes whatever else it changes. The sink may write into `state`, so read a slot before setting it. */
  apply?(network: ChannelNetwork, state: Int32Array, source: number, sink: Sink): void;
  /** Whether it commutes with every step of another node, so that a search may carry its sleep set past it. */
  readonly commutes?: boolean;
  /** What the reader of a recorded run must do to follow it, having no system to ask. */
  readonly effects: readonly Effect["kind"][];
}

const [NONE, ONE] = [[], [0]];

/** Gives every kind the same fields in the same order, which keeps V8's access to them fast. */
function kind(fields: EventKind): EventKind {
  const hooks = { occursIn: undefined, isExcused: undefined, leaves: undefined, call: undefined };
  const flags = { optional: fields.budget !== undefined, whenIdle: false, commutes: false };
  const { name, at, describe, enabled, effects } = fields;
  const required = { name, at, describe, enabled, effects };
  return Object.assign({ ...required, ...hooks, ...flags, apply: undefined, budget: undefined }, fields);
}

function atNode(name: (typeof NODE_ACTIONS)[number]): Pick<EventKind, "name" | "at" | "describe"> {
  return { name, at: "node", describe: (_, node) => ({ kind: name, node }) };
}

function atMessage(name: (typeof MESSAGE_ACTIONS)[number]): Pick<EventKind, "name" | "at" | "describe"> {
  return {
    name,
    at: "channel",
    describe: ({ receivers, wires }, slot, place) => {
      return { kind: name, node: receivers[slot], channel: slot - wires.n, place };
    },
  };
}

export const WAKE = kind({
  ...atNode("wake"),
  enabled: (network, state, node) => (network.local(state, node).waitsToWake ? ONE : NONE),
  // Under any initiators, only the first wake-up is owed.
  isExcused: (network, state) =>
    network.wakingIsOptional &&
    network.processes.some(({ signature }, node) => signature.wakes && network.local(state, node).awake),
  call: (network, state, node) => network.table.wake(network.local(state, node)),
  commutes: true,
  effects: ["run"],
});

export const RECEIVE = kind({
  ...atMessage("receive"),
  enabled(network, state, slot) {
    const local = network.localAt(state, slot);
    if (!network.isListening(local)) return NONE;
    const places = network.channels.places(state[slot]);
    if (!local.process.signature.mayRefuse) return places;
    return places.filter((place) => network.accepts(state, slot, network.channels.at(state[slot], place)));
  },
  leaves: (channels, contents, place) => channels.without(contents, place),
  call: (network, state, slot, place) =>
    receipt(network, state, slot, network.channels.at(state[slot], place)),
  effects: ["deliver", "run"],
});

/** A Byzantine node runs no handler. Instead, the nodes that it has channels to may receive any lie at any time. */
const LIE = kind({
  name: "lie",
  at: "channel",
  describe: ({ receivers, wires, lies }, slot, lie) => {
    return { kind: "lie", node: receivers[slot], channel: slot - wires.n, message: lies.texts[lie] };
  },
  optional: true,
  occursIn: ({ lies }) => lies.ids.length > 0,
  enabled(network, state, slot) {
    const { from, to } = network.wires.channels[slot - network.wires.n];
    const isHeard = network.local(state, from).byzantine && network.isListening(network.local(state, to));
    const { ids } = network.lies;
    return isHeard ? range(ids.length).filter((lie) => network.accepts(state, slot, ids[lie])) : NONE;
  },
  call: (network, state, slot, lie) => receipt(network, state, slot, network.lies.ids[lie]),
  commutes: true,
  effects: ["forge", "run"],
});

/** This is a crash between steps. One inside a step is an outcome of that step: see `ChannelNetwork.cutShort`. */
const CRASH = kind({
  ...atNode("crash"),
  budget: "crashes",
  enabled: (network, state, node) => (network.local(state, node).live ? ONE : NONE),
  apply: (network, state, node, sink) =>
    network.stop(state, node, network.table.crash(network.local(state, node)), sink),
  commutes: true,
  effects: ["stop"],
});

// While a receiver is down, a drop does what a loss would, and a duplication can wait for the restart.
const LOSE = kind({
  ...atMessage("lose"),
  budget: "loss",
  enabled: (network, state, slot) =>
    network.localAt(state, slot).crashed ? NONE : network.channels.places(state[slot]),
  leaves: (channels, contents, place) => channels.without(contents, place),
  commutes: true,
  effects: ["drop"],
});

const DUPLICATE = kind({
  ...atMessage("duplicate"),
  budget: "duplication",
  enabled: (network, state, slot) =>
    network.localAt(state, slot).crashed ? NONE : network.channels.places(state[slot]),
  leaves: (channels, contents, place) => channels.withCopy(contents, place),
  commutes: true,
  effects: ["copy"],
});

/** A message that arrives while its node is down is dropped. That is no fault, so no budget limits it. A set keeps it. */
const DROP = kind({
  ...atMessage("drop"),
  occursIn: ({ hasRestarts, channels }) => hasRestarts && !channels.isSet,
  enabled: (network, state, slot) =>
    network.localAt(state, slot).crashed ? network.channels.places(state[slot]) : NONE,
  leaves: (channels, contents, place) => channels.without(contents, place),
  commutes: true,
  effects: ["drop"],
});

const RESTART = kind({
  ...atNode("restart"),
  budget: "restarts",
  enabled: (network, state, node) =>
    network.local(state, node).crashed && network.mayRestart(state, node) ? ONE : NONE,
  call: (network, state, node) => network.table.recover(network.local(state, node)),
  // If this restart was the last, the other crashed nodes are now down for good.
  apply(network, state, node, sink) {
    for (const [other, slots] of network.inSlots.entries())
      if (other !== node && !network.mayReceive(state, other))
        for (const slot of slots) sink.set(slot, EMPTY);
  },
  effects: ["recover"],
});

/** Those of the automaton's own `actions` that have these two flags. */
function actions(optional: boolean, whenIdle: boolean): EventKind {
  const matches = (action: { optional: boolean; whenIdle: boolean }) =>
    action.optional === optional && action.whenIdle === whenIdle;
  return kind({
    name: "action",
    at: "node",
    describe: ({ processes }, node, index) => {
      return { kind: "action", node, name: processes[node].signature.actions[index].name };
    },
    optional,
    whenIdle,
    occursIn: ({ processes }) => processes.some(({ signature }) => signature.actions.some(matches)),
    enabled(network, state, node) {
      const local = network.local(state, node);
      const { actions } = local.process.signature;
      return bitsIn(network.table.enabledActions(local)).filter((index) => matches(actions[index]));
    },
    call: (network, state, node, index) => network.table.act(network.local(state, node), index),
    effects: ["run"],
  });
}

/** Events are tried in this order. `WAKE` and `RECEIVE` must stay first, so that they are numbered as their sources. */
export const EVENT_KINDS: readonly EventKind[] = [
  ...[WAKE, RECEIVE, LIE, CRASH, LOSE, DUPLICATE, DROP, RESTART],
  ...[actions(false, false), actions(true, false), actions(false, true), actions(true, true)],
];

function receipt(network: ChannelNetwork, state: Int32Array, slot: number, message: number) {
  const { to, inPort } = network.wires.channels[slot - network.wires.n];
  return network.table.receive(network.local(state, to), inPort, message);
}

export function effectsOf(action: Action): Effect[] {
  const { crashed = [], restarted = [], byzantine = [], lost = [] } = action.faults ?? {};
  const crashes = crashed.map((node): Effect => ({ kind: "stop", node }));
  if (action.kind === "machine") return [];
  if (action.kind === "start") return byzantine.map((node) => ({ kind: "corrupt", node }));
  if (action.kind === "round")
    return [
      ...crashes,
      ...lost.map((channel): Effect => ({ kind: "dropAll", channel })),
      ...(action.lies ?? []).map((lie): Effect => ({ ...lie, kind: "forge" })),
      { kind: "deliverAll" },
      ...restarted.map((node): Effect => ({ kind: "recover", node })),
    ];
  const effects = EVENT_KINDS.find(({ name }) => name === action.kind)?.effects ?? [];
  return [...effects.map((kind) => ({ ...action, kind }) as Effect), ...crashes];
}
