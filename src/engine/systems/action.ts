// What can happen in a step, as data. Inside a search an event is only an integer. Each system decodes it into an
// action, and everything that records, replays, shrinks or shows a run works from that.

/** Under schedules, the actions that concern one node, and those that concern one message on its way to a node. */
export const NODE_ACTIONS = ["wake", "crash", "restart"] as const;
export const MESSAGE_ACTIONS = ["receive", "lose", "duplicate", "drop"] as const;

/** Faults that fall inside a step. Each lists nodes, or channels: those on which a crashing node fails to send. */
export const NODE_FAULTS = ["crashed", "restarted", "byzantine"] as const;
export const FAULTS = [...NODE_FAULTS, "unsent", "lost"] as const;

export type Fault = (typeof FAULTS)[number];

/** The nodes or channels that each fault strikes. A channel is listed once for each message. */
export type Faults = { readonly [Kind in Fault]?: readonly number[] };

/** What a Byzantine node puts on a channel, as JSON. */
export interface Lie {
  readonly channel: number;
  readonly message: string;
}

export type ScheduledAction = { readonly node: number; readonly faults?: Faults } & (
  | { readonly kind: (typeof NODE_ACTIONS)[number] }
  /** One of the automaton's own `actions`. */
  | { readonly kind: "action"; readonly name: string }
  /** `place` is 0 unless the channel is unordered, and so kept sorted. A message in a set also has its `text`. */
  | {
      readonly kind: (typeof MESSAGE_ACTIONS)[number];
      readonly channel: number;
      readonly place: number;
      readonly text?: string;
    }
  | ({ readonly kind: "lie" } & Lie)
);

export type Action =
  | { readonly kind: "start"; readonly faults?: Faults }
  | { readonly kind: "round"; readonly faults?: Faults; readonly lies?: readonly Lie[] }
  /** A machine's step goes by its label, which survives changes to the machine. One that threw has none. */
  | { readonly kind: "machine"; readonly label?: string; readonly faults?: undefined }
  | ScheduledAction;

/** An action with the outcome that each node's handler takes, where that is not its first. */
export interface ReplayStep {
  readonly action: Action;
  readonly outcomes: ReadonlyMap<number, number>;
}

/**
 * What an action does, apart from what handlers send. `run` leaves a node awake, and `recover` leaves it live. After a
 * `stop` or a `recover`, the channels to each node that is down for good are emptied.
 */
export type Effect =
  | { readonly kind: "run" | "recover" | "stop" | "corrupt"; readonly node: number }
  | { readonly kind: "deliver" | "drop" | "copy" | "dropAll"; readonly channel: number }
  /** Delivers a message that no handler sent. */
  | ({ readonly kind: "forge" } & Lie)
  | { readonly kind: "deliverAll" };

export function strikesNode(fault: string): boolean {
  return NODE_FAULTS.some((each) => each === fault);
}

/** A change of network: the new index of a node or a channel, or nothing where it is gone. */
export interface Renumbering {
  node(old: number): number | undefined;
  channel(old: number): number | undefined;
}

/** The same action on a changed network, or nothing if what it concerns is gone. */
export function renumbered(old: Action, to: Renumbering): Action | undefined {
  if (old.kind === "machine") return old;
  const faults = Object.entries(old.faults ?? {}).map(([fault, indices]) => [
    fault,
    indices.flatMap((index) => (strikesNode(fault) ? to.node(index) : to.channel(index)) ?? []),
  ]);
  const action = { ...old, faults: Object.fromEntries(faults) };
  const moved = <T extends { readonly channel: number }>(item: T): T | undefined => {
    const channel = to.channel(item.channel);
    return channel === undefined ? undefined : { ...item, channel };
  };
  if (action.kind === "round") return { ...action, lies: action.lies?.flatMap((lie) => moved(lie) ?? []) };
  if (action.kind === "start") return action;
  const node = to.node(action.node);
  if (node === undefined) return undefined;
  return "channel" in action ? moved({ ...action, node }) : { ...action, node };
}

/** Each action that results from taking one of the faults inside this one away. */
export function withOneFaultFewer(action: Action): Action[] {
  if (action.kind === "machine") return [];
  const fewerFaults = Object.entries(action.faults ?? {}).flatMap(([fault, indices]) =>
    indices.map((_, at) => ({ ...action, faults: { ...action.faults, [fault]: indices.toSpliced(at, 1) } })),
  );
  const lies = (action.kind === "round" && action.lies) || [];
  return [...fewerFaults, ...lies.map((_, at) => ({ ...action, lies: lies.toSpliced(at, 1) }))];
}
