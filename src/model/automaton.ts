import type { Draft } from "immer";
import { UserError } from "../base/errors.ts";
import { suggestion } from "../base/suggest.ts";
import { listed } from "../base/words.ts";
import type { Network } from "../network/network.ts";
import { showKind } from "../value/show.ts";
import { checkUidDeclaration, type UidDeclaration } from "./uid-places.ts";

/** All that a process may know. `n`, `diam`, `isRoot`, `weights` and `input` need the spec's `knows`. */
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
}

export interface ChoosingNode extends Node {
  /** Returns one option. The search tries each. */
  readonly choose: <const Option>(options: readonly Option[]) => Option;
}

export interface SendingNode<Message> extends ChoosingNode {
  readonly send: (port: number, message: Message) => void;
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
type Shown<State, Output> = [Output] extends [Unstated]
  ? State extends object
    ? Omit<State, "status"> & { status: State extends { status: infer Own } ? Own | Status : Status } & Fields
    : State
  : Output;

type Fields = { readonly [field: string]: unknown };

/** A new state, or nothing after editing the draft. */
// biome-ignore lint/suspicious/noConfusingVoidType: a handler without a return statement returns void
type Next<State> = NoInfer<State | Draft<State>> | void;

export interface SynchronousHandlers<State, Message, Output> {
  start(node: ChoosingNode): State;
  msgs(state: State, port: number, node: Node): Message | null | undefined;
  trans(state: Draft<State>, inbox: (Message | null)[], node: ChoosingNode): Next<State>;
  output(state: State, node: Node): Output | NoInfer<Returned<Output>>;
  /** Where states and messages keep uids, for `lower-bound`. */
  readonly uids?: UidDeclaration;
}

export interface AsynchronousHandlers<State, Message, Output> {
  start(node: ChoosingNode): State;
  wake(state: Draft<State>, node: SendingNode<Message>): Next<State>;
  receive(state: Draft<State>, message: Message, port: number, node: SendingNode<Message>): Next<State>;
  output(state: State, node: Node): Output | NoInfer<Returned<Output>>;
}

export interface MachineHandlers<State> {
  start(network: Network): Iterable<State>;
  /** `messages` is how many the step stands for: none by default. */
  next(
    state: State,
    network: Network,
  ): Iterable<readonly [label: string, next: NoInfer<State>, messages?: number]>;
  /** The messages that it takes to come to a start state: none by default. */
  setUpMessages?(network: Network): number;
}

export interface Synchronous<State = unknown, Message = unknown, Output = unknown> {
  readonly kind: "synchronous";
  readonly handlers: SynchronousHandlers<State, Message, Output>;
}

export interface Asynchronous<State = unknown, Message = unknown, Output = unknown> {
  readonly kind: "asynchronous";
  readonly handlers: AsynchronousHandlers<State, Message, Output>;
}

export interface Machine<State = unknown> {
  readonly kind: "machine";
  readonly handlers: MachineHandlers<State>;
}

export type Process<State = unknown, Message = unknown, Output = unknown> =
  Synchronous<State, Message, Output> | Asynchronous<State, Message, Output>;

export type Automaton = Process | Machine;

export const HANDLERS = {
  synchronous: ["start", "msgs", "trans", "output"],
  asynchronous: ["start", "wake", "receive", "output"],
  machine: ["start", "next"],
};

/** A process that runs in rounds. */
export function synchronous<State, Message, Output = Unstated>(
  handlers: SynchronousHandlers<State, Message, Output>,
): Synchronous<State, Message, Shown<State, Output>> {
  checkUidDeclaration(handlers?.uids);
  return define("synchronous", handlers) as Synchronous<State, Message, Shown<State, Output>>;
}

/** A process that takes one event at a time, under every schedule. */
export function asynchronous<State, Message, Output = Unstated>(
  handlers: AsynchronousHandlers<State, Message, Output>,
): Asynchronous<State, Message, Shown<State, Output>> {
  return define("asynchronous", handlers) as Asynchronous<State, Message, Shown<State, Output>>;
}

/** One global state, with no channels. */
export function machine<State>(handlers: MachineHandlers<State>): Machine<State> {
  return define("machine", handlers) as Machine<State>;
}

function define(kind: Automaton["kind"], handlers: object): unknown {
  for (const name of HANDLERS[kind]) {
    const handler = (handlers as Record<string, unknown> | undefined)?.[name];
    if (typeof handler === "function") continue;
    const misspelt = membersOf(Object(handlers)).find(
      (key) => !HANDLERS[kind].includes(key) && suggestion(key, [name]),
    );
    const hint =
      misspelt === undefined ? "" : `, and there is no handler "${misspelt}".${suggestion(misspelt, [name])}`;
    throw new UserError(
      `${kind}() needs the functions ${listed(HANDLERS[kind])}, but ${name} is ${showKind(handler)}${hint}`,
    );
  }
  return Object.freeze({ kind, handlers });
}

/** The names of an object's fields, and of its methods if it is an instance of a class. */
export function membersOf(handlers: object | null): string[] {
  if (handlers === null || handlers === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(handlers).filter((name) => name !== "constructor");
  return [...own, ...membersOf(Object.getPrototypeOf(handlers))];
}

export function isAutomaton(value: unknown): value is Automaton {
  const { kind, handlers } = Object(value);
  return Object.hasOwn(HANDLERS, kind) && typeof handlers === "object";
}
