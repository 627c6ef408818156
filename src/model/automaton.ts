import type { Draft } from "immer";
import type { Network } from "./network/network.ts";

/** What a spec's `knows` may list. */
export const GRANTS = ["n", "diam", "isRoot", "weights", "input", "neighbours"] as const;

/** All that a process may know. Beyond its uid and degrees, that needs the spec's `knows` or a cluster. */
export interface Node {
  readonly uid: number;
  readonly inDegree: number;
  readonly outDegree: number;
  readonly n: number;
  readonly diam: number;
  readonly isRoot: boolean;
  /** By in-port. */
  readonly weights: readonly number[];
  readonly input: unknown;
  /** The uid behind each out-port, and behind each in-port. Only on a directed network do they differ. */
  readonly neighbours: readonly number[];
  readonly senders: readonly number[];
  /** In a cluster with roles: this node's role, and the uids of those that have a role. */
  readonly role: string;
  readonly members: (role: string) => readonly number[];
}

export interface ChoosingNode extends Node {
  /** Returns one option. The search tries each. A `label` such as "its vote" says in a run what was chosen. */
  readonly choose: <const Option>(options: readonly Option[], label?: string) => Option;
  /** A fair draw. The search tries each option too, but `almostSurely` and `costs` leave it to chance. */
  readonly flip: <const Option>(options: readonly Option[], label?: string) => Option;
}

export interface SendingNode<Message> extends ChoosingNode {
  readonly send: (port: number, message: Message) => void;
  /** Sends on every out-port. */
  readonly broadcast: (message: Message) => void;
  /** To a neighbour, or to the node itself. */
  readonly sendTo: (uid: number, message: Message) => void;
}

export interface ReceivingNode<Message> extends SendingNode<Message> {
  /** The uid of the node that sent the message. */
  readonly sender: number;
}

export type Status = "unknown" | "leader" | "not-leader";

declare const unstated: unique symbol;

/**
 * TypeScript infers all type arguments or none, so `synchronous<State, Message>` cannot learn the output's
 * type. This default stands for that case.
 */
export interface Unstated {
  readonly [unstated]: true;
}

type Returned<Output> = [Output] extends [Unstated] ? unknown : Output;

/** An unstated output is read as an election's `status`, fields of the state, and anything else. */
export type Shown<State, Output> = [Output] extends [Unstated]
  ? State extends object
    ? Omit<State, "status"> & { status: State extends { status: infer Own } ? Own | Status : Status } & Fields
    : State
  : Output;

type Fields = { readonly [field: string]: unknown };

/**
 * Always `Draft<State>`. With that alone, TypeScript 5 takes an automaton for invariant in its state, and lets none stand
 * for `Automaton`. The mapped type makes it compare the handlers themselves, as later versions do.
 */
type Editable<State> = Required<State> extends unknown ? Draft<State> : Draft<State>;

/** A new state, or nothing after editing the draft. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement returns void
export type Next<State> = NoInfer<State | Editable<State>> | void;

export interface SynchronousHandlers<State, Message, Output> {
  start(node: ChoosingNode): State;
  msgs(state: State, port: number, node: Node): Message | null | undefined;
  trans(state: Editable<State>, inbox: (Message | null)[], node: ChoosingNode): Next<State>;
  output(state: State, node: Node): Output | NoInfer<Returned<Output>>;
  /** After a restart: erases what is not durable. */
  recover?(state: Editable<State>, node: ChoosingNode): Next<State>;
  /** Where states and messages keep uids, for `lower-bound`. */
  readonly uids?: UidDeclaration;
}

/** A step that a node takes of its own accord, such as a timeout or a client's request. */
export interface LocalAction<State, Message> {
  /** Whether it is enabled: always, by default. */
  when?(state: State, node: Node): boolean;
  run(state: Editable<State>, node: SendingNode<Message>): Next<State>;
  /** It need never happen. */
  readonly optional?: boolean;
  /** It is enabled only while the network has nothing else that it must do. */
  readonly whenIdle?: boolean;
  /**
   * A fair run takes a "weak" action that stays enabled, and a "strong" one that is enabled again and again. The default is
   * "strong" with `whenIdle`, and otherwise "weak".
   */
  readonly fair?: "strong" | "weak";
}

export interface AsynchronousHandlers<State, Message, Output, Action extends string = string> {
  start(node: ChoosingNode): State;
  /** Without it, the node begins awake. */
  wake?(state: Editable<State>, node: SendingNode<Message>): Next<State>;
  /** While it is false the message waits, and on a FIFO channel so do those behind it. It may only read. */
  accepts?(
    state: NoInfer<State>,
    message: NoInfer<Message>,
    node: Node & { readonly sender: number },
  ): boolean;
  receive(state: Editable<State>, message: Message, port: number, node: ReceivingNode<Message>): Next<State>;
  readonly actions?: { readonly [Name in Action]: LocalAction<NoInfer<State>, NoInfer<Message>> };
  /** After a restart: erases what is not durable. */
  recover?(state: Editable<State>, node: SendingNode<Message>): Next<State>;
  output(state: State, node: Node): Output | NoInfer<Returned<Output>>;
}

export interface MachineStart<State> {
  start(network: Network): Iterable<State>;
  /** The messages that it takes to come to a start state: none by default. */
  setUpMessages?(network: Network): number;
}

/** The last argument of a machine's `run`. Its `when` gets only the network. */
export interface MachineTools extends Omit<ChoosingNode, keyof Node> {
  readonly network: Network;
}

/** An atomic step of a machine, or with `each` one for each item. */
export interface MachineAction<State, Item = number>
  extends Pick<LocalAction<State, never>, "optional" | "fair"> {
  readonly each?: readonly Item[] | Lister<State, Item>["each"];
  /** Whether it is enabled: always, by default. */
  when?(state: State, item: Item, tools: Pick<MachineTools, "network">): boolean;
  run(state: Editable<State>, item: Item, tools: MachineTools): Next<State>;
}

/** It is declared as a method, so that a machine of any state can stand for `Machine`. */
interface Lister<State, Item> {
  each(state: State, network: Network): readonly Item[];
}

type NotNumber = string | boolean | bigint | object | null;

/**
 * Once `machine<State>` is given one type, TypeScript infers no other. So an item is a number, unless its parameter says
 * otherwise. The generic overloads keep TypeScript from taking a parameter's type from here.
 */
interface AnnotatedAction<State> extends MachineAction<State, NotNumber> {
  readonly each: NonNullable<MachineAction<State, NotNumber>["each"]>;
  when?(state: State, item: NotNumber, tools: Pick<MachineTools, "network">): boolean;
  when?<_>(state: State, item: NotNumber, tools: Pick<MachineTools, "network">): boolean;
  run(state: Editable<State>, item: NotNumber, tools: MachineTools): Next<State>;
  run<_>(state: Editable<State>, item: NotNumber, tools: MachineTools): Next<State>;
}

export interface MachineActions<State> extends MachineStart<State> {
  readonly actions: {
    readonly [name: string]: MachineAction<NoInfer<State>> | AnnotatedAction<NoInfer<State>>;
  };
}

export interface MachineHandlers<State> extends MachineStart<State> {
  /** `messages` is how many the step stands for: none by default. */
  next(
    state: State,
    network: Network,
  ): Iterable<readonly [label: string, next: NoInfer<State>, messages?: number]>;
  /** Steps whose labels give the same string are weakly fair as a group. Null is for a step that is not fair. */
  fair?(label: string): string | null;
}

export interface Synchronous<State = unknown, Message = unknown, Output = unknown> {
  readonly kind: "synchronous";
  readonly handlers: SynchronousHandlers<State, Message, Output>;
}

export interface Asynchronous<
  State = unknown,
  Message = unknown,
  Output = unknown,
  Action extends string = string,
> {
  readonly kind: "asynchronous";
  readonly handlers: AsynchronousHandlers<State, Message, Output, Action>;
}

export interface Machine<State = unknown> {
  readonly kind: "machine";
  readonly handlers: MachineHandlers<State> | MachineActions<State>;
}

export type Process<State = unknown, Message = unknown, Output = unknown> =
  Synchronous<State, Message, Output> | Asynchronous<State, Message, Output>;

/** Several processes of one kind. `handlers` has those of each role, under its name. */
export interface Roles<Members extends Record<string, Process> = Record<string, Process>> {
  readonly kind: Members[keyof Members]["kind"];
  readonly roles: readonly (keyof Members & string)[];
  readonly handlers: { readonly [Role in keyof Members]: Members[Role]["handlers"] };
}

/** `Roles` with any members. TypeScript would not let `Roles<{ a: … }>` stand for plain `Roles`, which has more keys. */
interface AnyRoles {
  readonly kind: Process["kind"];
  readonly roles: readonly string[];
  readonly handlers: { readonly [role: string]: Process["handlers"] };
}

export type Automaton = Process | AnyRoles | Machine;

/**
 * Where a value keeps uids. `true` is every number in it. An object goes field by field, into each item of a list,
 * set or map on the way. A list goes place by place, for a tuple.
 */
export type UidPlaces = boolean | readonly UidPlaces[] | { readonly [field: string]: UidPlaces };

export interface UidDeclaration {
  readonly state?: UidPlaces;
  readonly message?: UidPlaces;
}
