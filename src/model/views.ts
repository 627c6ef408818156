import type { Asynchronous, Machine, Process, Roles } from "./automaton.ts";
import type { Network } from "./network/network.ts";

export interface ChannelView<Message> {
  readonly from: number;
  readonly to: number;
  /** Oldest first. In rounds: what the next round will carry. */
  readonly messages: readonly Message[];
}

/** What a predicate sees of a network of processes. Lists are by node index. */
export interface View<State = unknown, Message = unknown, Output = unknown> {
  readonly outputs: readonly Output[];
  readonly states: readonly State[];
  /** All false unless the environment has crashes. A crashed node keeps its last state and output. */
  readonly crashed: readonly boolean[];
  /** All false unless the environment has Byzantine nodes. Such a node shows its start state for ever. */
  readonly byzantine: readonly boolean[];
  /** Each node's role, in a cluster that has roles. */
  readonly roles: readonly string[];
  /** Each node as the node forms see it. Its `role` tells TypeScript the type of its state. */
  readonly nodes: readonly NodeView<State, Message, Output>[];
  readonly channels: readonly ChannelView<Message>[];
  /** Rounds completed. Reading it under schedules is an error. */
  readonly round: number;
  readonly network: Network;
}

export interface MachineView<State = unknown> {
  readonly state: State;
  readonly network: Network;
}

/** What a predicate sees of one node. */
export interface NodeView<State = unknown, Message = unknown, Output = unknown> {
  readonly index: number;
  readonly uid: number;
  readonly state: State;
  readonly output: Output;
  /** Always true in rounds. */
  readonly awake: boolean;
  readonly crashed: boolean;
  /** Only in a view's `nodes` can it be true, since the node forms skip such nodes. */
  readonly byzantine: boolean;
  readonly role: string;
  /** In rounds: what the node will send in the next one. Reading it under schedules is an error. */
  readonly sending: readonly Transfer<Message>[];
  readonly round: number;
  readonly network: Network;
}

export interface Transfer<Message> {
  readonly port: number;
  readonly message: Message;
}

/** What caused one node's step, and its messages. */
export interface Traffic<Message = unknown, Action extends string = string> {
  /** The handler that ran, or "action". */
  readonly event: "wake" | "receive" | "trans" | "recover" | "action";
  readonly action: Action | undefined;
  readonly received: readonly Transfer<Message>[];
  readonly sent: readonly Transfer<Message>[];
}

declare const actionNames: unique symbol;

/** Carries the names of an automaton's actions to the predicates that are given its `Traffic`. It is only a type. */
export interface WithActions<Action extends string> {
  readonly [actionNames]?: Action;
}

type NodeOfProcess<P> =
  P extends Process<infer State, infer Message, infer Output> ? NodeView<State, Message, Output> : never;

type ActionOf<P> =
  P extends Asynchronous<infer _State, infer _Message, infer _Output, infer Action> ? Action : never;

type NodeWithRole<Members> = {
  [Role in keyof Members]: NodeOfProcess<Members[Role]> & { readonly role: Role };
}[keyof Members];

type ViewOfNodes<Node> = [Node] extends [NodeView]
  ? Omit<View<Node["state"], Node["sending"][number]["message"], Node["output"]>, "nodes" | "roles"> & {
      readonly nodes: readonly Node[];
      readonly roles: readonly Node["role"][];
    }
  : never;

/** What a predicate sees of this automaton, in a spec that keeps such a history if one is named. */
export type ViewOf<A, History = never> = [History] extends [never]
  ? PlainViewOf<A>
  : PlainViewOf<A> & { readonly history: History };

type PlainViewOf<A> = A extends { readonly roles: unknown }
  ? A extends Roles<infer Members>
    ? ViewOfNodes<NodeWithRole<Members>> & WithActions<ActionOf<Members[keyof Members]>>
    : never
  : A extends Machine<infer State>
    ? MachineView<State>
    : A extends Process<infer State, infer Message, infer Output>
      ? View<State, Message, Output> & WithActions<ActionOf<A>>
      : never;

export type NodeOf<Seen> = Seen extends { readonly nodes: readonly (infer Node)[] } ? Node : never;

export type MessageOf<Seen> = Seen extends { readonly channels: readonly ChannelView<infer Message>[] }
  ? Message
  : never;

export type TrafficOf<Seen> = Traffic<
  MessageOf<Seen>,
  Seen extends WithActions<infer Action> ? Action : string
>;
