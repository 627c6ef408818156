import type {
  Asynchronous,
  AsynchronousHandlers,
  Automaton,
  LocalAction,
  Machine,
  MachineActions,
  MachineHandlers,
  Process,
  Roles,
  Shown,
  Synchronous,
  SynchronousHandlers,
  Unstated,
} from "./automaton.ts";
import { UserError } from "./base/errors.ts";
import { listed, suggestion } from "./base/words.ts";
import { hasActions } from "./signature.ts";
import { refuseUnknownKeys, requireFunction } from "./validate.ts";
import { encode } from "./value/encode.ts";
import { isRecord, showKind } from "./value/show.ts";

const NEEDED = {
  synchronous: ["start", "msgs", "trans", "output"],
  asynchronous: ["start", "receive", "output"],
  machine: ["start", "next"],
};

const OPTIONAL = {
  synchronous: ["recover"],
  asynchronous: ["wake", "accepts", "recover"],
  machine: ["setUpMessages", "fair"],
};

/** An automaton's actions are limited so that a set of them fits in the bits of an integer. */
export const MAX_ACTIONS = 30;

export function handlerNames(kind: Automaton["kind"]): string[] {
  return [...NEEDED[kind], ...OPTIONAL[kind]];
}

/** A process that runs in rounds. */
export function synchronous<State, Message, Output = Unstated>(
  handlers: SynchronousHandlers<State, Message, Output>,
): Synchronous<State, Message, Shown<State, Output>> {
  checkUidDeclaration(handlers?.uids);
  return define("synchronous", handlers) as Synchronous<State, Message, Shown<State, Output>>;
}

/** A process that takes one event at a time, under every schedule. */
export function asynchronous<State, Message, Output = Unstated, Action extends string = string>(
  handlers: AsynchronousHandlers<State, Message, Output, Action>,
): Asynchronous<State, Message, Shown<State, Output>, Action> {
  return define("asynchronous", handlers) as Asynchronous<State, Message, Shown<State, Output>, Action>;
}

/** One automaton made of several. The scope, a `cluster`, says how many nodes have each role. */
export function roles<Members extends Record<string, Process>>(members: Members): Roles<Members> {
  const entries = Object.entries<Process>(members ?? {});
  if (entries.length === 0)
    throw new UserError("roles() takes an automaton for each role, as in roles({ client, server })");
  const [[, first]] = entries;
  for (const [role, member] of entries) {
    if (!isAutomaton(member) || (member as Automaton).kind === "machine" || "roles" in member)
      throw new UserError(
        `the role "${role}" must come from synchronous() or asynchronous(), but is ${showKind(member)}`,
      );
    if (member.kind !== first.kind)
      throw new UserError(`the role "${role}" is ${member.kind}, but the first is ${first.kind}`);
  }
  const handlers = Object.fromEntries(entries.map(([role, member]) => [role, member.handlers]));
  return Object.freeze({
    kind: first.kind,
    roles: Object.keys(handlers),
    handlers,
  }) as unknown as Roles<Members>;
}

/** One global state, with no channels. */
export function machine<State>(handlers: MachineActions<State> | MachineHandlers<State>): Machine<State> {
  const extra = hasActions(Object(handlers)) && ["next", "fair"].find((name) => name in handlers);
  if (extra) throw new UserError(`a machine that has actions cannot also have ${extra}`);
  return define("machine", handlers) as Machine<State>;
}

function define(kind: Automaton["kind"], handlers: object): unknown {
  const known = handlerNames(kind);
  const misspelling = (name: string) =>
    membersOf(Object(handlers)).find(
      (key) => !known.includes(key) && key !== name && suggestion(key, [name]),
    );
  for (const name of known) {
    const handler = Object(handlers)[name];
    if (typeof handler === "function" || (name === "next" && hasActions(Object(handlers)))) continue;
    if (OPTIONAL[kind].includes(name)) {
      if (handler !== undefined) requireFunction(handler, name);
      continue;
    }
    const misspelt = misspelling(name);
    const hint =
      misspelt === undefined ? "" : `, and there is no handler "${misspelt}".${suggestion(misspelt, [name])}`;
    throw new UserError(
      `${kind}() needs the functions ${listed(NEEDED[kind])}, but ${name} is ${showKind(handler)}${hint || (name === "next" ? ". It may have actions in its place" : "")}`,
    );
  }
  const holdsActions = (key: string) =>
    Object.values(Object(Reflect.get(handlers, key))).some((each) => typeof Object(each).run === "function");
  const stray = membersOf(handlers).find(
    (key) =>
      (key !== "actions" || kind === "synchronous") && suggestion(key, ["actions"]) && holdsActions(key),
  );
  if (stray)
    throw new UserError(
      `nothing would run "${stray}": actions go under "actions", in asynchronous() or machine()`,
    );
  if (kind !== "synchronous") checkActions(kind, Reflect.get(handlers, "actions"));
  return Object.freeze({ kind, handlers });
}

function checkActions(kind: Automaton["kind"], actions: unknown = {}): void {
  if (!isRecord(actions))
    throw new UserError(
      `actions must be an object, as in { timeout: { when, run } }, not ${showKind(actions)}`,
    );
  if (kind !== "machine" && Object.keys(actions).length > MAX_ACTIONS)
    throw new UserError(`an automaton may have ${MAX_ACTIONS} actions at most`);
  for (const [name, action] of Object.entries(actions)) {
    const own = kind === "machine" ? "each" : "whenIdle";
    refuseUnknownKeys(action, ["when", "run", "optional", own, "fair"], `the action "${name}"`);
    const { each = [] } = Object(action);
    if (Array.isArray(each)) encode(each, `${name}.each`);
    else if (typeof each !== "function")
      throw new UserError(
        `${name}.each must be an array, or a function that gives one, not ${showKind(each)}`,
      );
    const { when, run, optional = false, whenIdle = false, fair } = action as LocalAction<unknown, unknown>;
    requireFunction(run, `${name}.run`);
    if (when !== undefined) requireFunction(when, `${name}.when`);
    if (typeof optional !== "boolean" || typeof whenIdle !== "boolean")
      throw new UserError(`optional and whenIdle must be true or false, in the action "${name}"`);
    if (fair !== undefined && fair !== "strong" && fair !== "weak")
      throw new UserError(`fair must be "strong" or "weak", in the action "${name}"`);
    if (fair && optional) throw new UserError(`the action "${name}" is optional, so it cannot also be fair`);
  }
}

/** The names of an object's fields, and of its methods if it is an instance of a class. */
export function membersOf(handlers: object | null): string[] {
  if (handlers === null || handlers === Object.prototype) return [];
  const own = Object.getOwnPropertyNames(handlers).filter((name) => name !== "constructor");
  return [...own, ...membersOf(Object.getPrototypeOf(handlers))];
}

export function isAutomaton(value: unknown): value is Automaton {
  const { kind, handlers } = Object(value);
  return Object.hasOwn(NEEDED, kind) && typeof handlers === "object";
}

const MAX_DEPTH = 100;

function checkUidDeclaration(declared: unknown): void {
  if (declared === undefined) return;
  refuseUnknownKeys(declared, ["state", "message"], "uids");
  checkPlaces(declared, 0);
}

function checkPlaces(places: unknown, depth: number): void {
  if (typeof places === "boolean" || places === undefined) return;
  if (depth === MAX_DEPTH || !(Array.isArray(places) || isRecord(places)))
    throw new UserError(
      `uids marks places with true, as in { state: { send: true } }, not ${showKind(places)}`,
    );
  for (const inner of Object.values(places)) checkPlaces(inner, depth + 1);
}
