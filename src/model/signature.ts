import type { AsynchronousHandlers, Automaton, MachineActions } from "./automaton.ts";
import { UserError } from "./base/errors.ts";
import { listed, suggestion } from "./base/words.ts";

/** What the engine must know of a process without running it. */
export interface Signature {
  readonly wakes: boolean;
  readonly recovers: boolean;
  /** Whether it has `accepts`. */
  readonly mayRefuse: boolean;
  readonly actions: readonly {
    readonly name: string;
    readonly optional: boolean;
    readonly whenIdle: boolean;
    /** Whether it is strongly fair. */
    readonly strong: boolean;
    /** Whether it is a machine's, and has `each`. */
    readonly hasItems?: boolean;
  }[];
}

/** This stands for the role in an automaton that has no roles. */
export const NO_ROLE = "";

export function rolesOf(automaton: Automaton): readonly string[] {
  return "roles" in automaton ? automaton.roles : [NO_ROLE];
}

/** An automaton without roles serves every role. A sandboxed one shows no handlers. */
export function handlersOf(automaton: Automaton, role = NO_ROLE): object {
  return "roles" in automaton ? (automaton.handlers[role] ?? {}) : automaton.handlers;
}

/** Whether a machine has `actions` in place of `next`. */
export function hasActions(handlers: object): handlers is MachineActions<unknown> {
  return Reflect.get(handlers, "actions") !== undefined;
}

/** `name` is a handler's, or an action's as in "timeout.run". */
export function handlerOf(automaton: Automaton, role: string | undefined, name: string): unknown {
  const handlers = Object(handlersOf(automaton, role));
  const dot = name.lastIndexOf(".");
  return dot < 0 ? handlers[name] : handlers.actions?.[name.slice(0, dot)]?.[name.slice(dot + 1)];
}

/** A sandboxed automaton carries its signatures, since its handlers are out of reach. */
export function signatureOf(automaton: Automaton, role = NO_ROLE): Signature {
  const { signatures } = automaton as { signatures?: ReadonlyMap<string, Signature> };
  if (signatures) return signatures.get("roles" in automaton ? role : NO_ROLE) as Signature;
  const {
    wake,
    accepts,
    recover,
    actions = {},
  } = handlersOf(automaton, role) as AsynchronousHandlers<unknown, unknown, unknown>;
  const hasEvents = automaton.kind === "asynchronous";
  return {
    wakes: hasEvents && wake !== undefined,
    recovers: recover !== undefined,
    mayRefuse: hasEvents && accepts !== undefined,
    actions: Object.entries(automaton.kind === "synchronous" ? {} : actions).map(
      ([name, { optional = false, whenIdle = false, fair = whenIdle ? "strong" : "weak" }]) => ({
        name,
        optional,
        whenIdle,
        strong: fair === "strong" && !optional,
        ...(Object(actions[name]).each !== undefined && { hasItems: true }),
      }),
    ),
  };
}

export function signaturesOf(automaton: Automaton): Signature[] {
  return rolesOf(automaton).map((role) => signatureOf(automaton, role));
}

/** Throws a `UserError` unless the automaton has the nodes' roles. */
export function checkRoles(automaton: Automaton, ofNodes: readonly string[] | undefined): void {
  if (!("roles" in automaton)) return;
  const { roles } = automaton;
  const example = `cluster({ ${roles.map((role) => `${role}: 1`).join(", ")} })`;
  if (ofNodes === undefined)
    throw new UserError(`an automaton with roles needs a scope such as ${example}, and no other network`);
  const unknown = ofNodes.find((role) => !roles.includes(role));
  if (unknown === undefined) return;
  const known = listed(roles.map((role) => `"${role}"`));
  throw new UserError(
    `the cluster has the role "${unknown}", but the automaton has only ${known}.${suggestion(unknown, roles)}`,
  );
}

/**
 * Reductions and inductions assume nodes that wake and then only answer messages. This names the first feature that
 * goes beyond that, if there is one.
 */
export function featureBeyondBasics(
  automaton: Automaton,
  { knows, history, within }: { knows: readonly string[]; history?: object; within?: object },
): string | undefined {
  const signatures = automaton.kind === "asynchronous" ? signaturesOf(automaton) : [];
  if (signatures.some(({ actions }) => actions.length > 0)) return "actions";
  if (signatures.some(({ mayRefuse }) => mayRefuse)) return "accepts";
  if (signatures.some(({ wakes }) => !wakes)) return "a node that has no wake";
  if (signatures.length > 0 && knows.includes("neighbours")) return "nodes that can send to themselves";
  return history ? "a history" : within && "within";
}
