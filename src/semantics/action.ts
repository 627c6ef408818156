// What can happen in a step, as data. Inside a search an event is only an integer. Each system decodes it into an
// action, and everything that records, replays, shrinks or shows a run works from that.
import { match, P } from "ts-pattern";
import type { Topology } from "../network/network.ts";

/** Under schedules, the actions that concern one node, and those that concern one message on its way to a node. */
export const NODE_ACTIONS = ["wake", "crash"] as const;
export const MESSAGE_ACTIONS = ["receive", "lose", "duplicate"] as const;

export interface NodeAction {
  readonly kind: (typeof NODE_ACTIONS)[number];
  readonly node: number;
}

export interface MessageAction {
  readonly kind: (typeof MESSAGE_ACTIONS)[number];
  readonly node: number;
  readonly channel: number;
  /** Which of the channel's messages. It is 0 unless the channel is unordered, and so kept sorted. */
  readonly place: number;
}

/** The nodes that crash in a round, the channels on which they fail to send, and the channels that lose a message. */
export const ROUND_FAULTS = ["crashed", "unsent", "lost"] as const;

export type RoundFault = (typeof ROUND_FAULTS)[number];

export type RoundFaults = { readonly [Fault in RoundFault]?: readonly number[] };

export type Action =
  | { readonly kind: "start" }
  | { readonly kind: "round"; readonly faults: RoundFaults }
  /** A machine's step goes by its label, which survives changes to the machine. One that threw has none. */
  | { readonly kind: "machine"; readonly label?: string }
  | NodeAction
  | MessageAction;

/** An action with the outcome that each node's handler takes, where that is not its first. */
export interface ReplayStep {
  readonly action: Action;
  readonly outcomes: ReadonlyMap<number, number>;
}

/** What an action does, apart from what handlers send. `run` calls a node's handler, and leaves the node awake. */
export type Effect =
  | { readonly kind: "run" | "stop"; readonly node: number }
  | { readonly kind: "deliver" | "drop" | "copy" | "dropAll"; readonly channel: number }
  | { readonly kind: "deliverAll" };

export function effectsOf(action: Action, { incoming }: Topology): Effect[] {
  const crash = (node: number): Effect[] => [
    { kind: "stop", node },
    ...incoming[node].map((channel): Effect => ({ kind: "dropAll", channel })),
  ];
  return match(action)
    .returnType<Effect[]>()
    .with({ kind: P.union("start", "machine") }, () => [])
    .with({ kind: "round" }, ({ faults: { crashed = [], lost = [] } }) => [
      ...crashed.flatMap(crash),
      ...lost.map((channel): Effect => ({ kind: "dropAll", channel })),
      { kind: "deliverAll" },
    ])
    .with({ kind: "wake" }, ({ node }) => [{ kind: "run", node }])
    .with({ kind: "crash" }, ({ node }) => crash(node))
    .with({ kind: "receive" }, ({ node, channel }) => [
      { kind: "deliver", channel },
      { kind: "run", node },
    ])
    .with({ kind: "lose" }, ({ channel }) => [{ kind: "drop", channel }])
    .with({ kind: "duplicate" }, ({ channel }) => [{ kind: "copy", channel }])
    .exhaustive();
}

/** A change of network: the new index of a node or a channel, or nothing where it is gone. */
export interface Renumbering {
  node(old: number): number | undefined;
  channel(old: number): number | undefined;
}

/** The same action on a changed network, or nothing if what it concerns is gone. */
export function renumbered(action: Action, to: Renumbering): Action | undefined {
  if (action.kind === "round") {
    const faults = Object.entries(action.faults).map(([fault, indices]) => [
      fault,
      indices.flatMap((index) => (fault === "crashed" ? to.node(index) : to.channel(index)) ?? []),
    ]);
    return { kind: "round", faults: Object.fromEntries(faults) };
  }
  if (!("node" in action)) return action;
  const node = to.node(action.node);
  if (node === undefined) return undefined;
  if (!("channel" in action)) return { ...action, node };
  const channel = to.channel(action.channel);
  return channel === undefined ? undefined : { ...action, node, channel };
}

/** The action without one of its faults, in each way. A fault under schedules is a whole step, so it has none. */
export function withOneFaultFewer(action: Action): Action[] {
  if (action.kind !== "round") return [];
  return Object.entries(action.faults).flatMap(([fault, indices]) =>
    indices.map(
      (_, at): Action => ({ kind: "round", faults: { ...action.faults, [fault]: indices.toSpliced(at, 1) } }),
    ),
  );
}
