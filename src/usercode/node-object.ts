import type { ReceivingNode } from "../model/automaton.ts";
import { UserError } from "../model/base/errors.ts";
import { listed, suggestion } from "../model/base/words.ts";
import { GRANTS } from "../model/spec.ts";
import { decodeFrozen } from "../model/value/decode.ts";
import { showKind } from "../model/value/show.ts";
import { breakRule } from "./guard.ts";
import type { Knowledge } from "./program.ts";

/** What a handler's `node` does, which depends on the call in progress. */
export interface Capabilities {
  send(port: unknown, message: unknown): void;
  sendTo(uid: unknown, message: unknown): void;
  broadcast(message: unknown): void;
  choose(options: unknown, label: unknown): unknown;
  sender(): number;
}

const LISTS = ["weights", "neighbours", "senders"] as const;

const lacks = (grant: string) => `the spec does not grant it: its knows list has no "${grant}"`;

const WHY_UNGRANTED: Record<string, string> = {
  ...Object.fromEntries(GRANTS.map((grant) => [grant, lacks(grant)])),
  senders: lacks("neighbours"),
  sender: lacks("neighbours"),
  uid: "the nodes are anonymous",
  role: "the scope is not a cluster with roles",
};

/** A prototype on which reading a field that the object lacks breaks a rule, in place of giving `undefined`. */
export function refusingOtherFields(messageFor: (name: string, known: string[]) => string): object {
  const get = (plain: object, name: string | symbol, object: object) => {
    if (typeof name === "symbol" || name in plain || name === "toJSON")
      return Reflect.get(plain, name, object);
    return breakRule(new UserError(messageFor(name, Object.getOwnPropertyNames(object))));
  };
  return new Proxy({}, { get });
}

/** Reading what the spec did not grant lands here, and so does a slip such as `node.id`. */
const UNGRANTED = refusingOtherFields(
  (name, known) => `node.${name} is read, but ${WHY_UNGRANTED[name] ?? `a node has only ${listed(known)}`}`,
);

/** The `node` argument of a handler. The capabilities must work without their `this`. */
export function nodeObject(knowledge: Knowledge, can: Capabilities): ReceivingNode<unknown> {
  const { uid, anonymous, roles, input, ...facts } = knowledge;
  const node: Record<string, unknown> = anonymous ? facts : { uid, ...facts };
  for (const name of LISTS) if (name in facts) node[name] = Object.freeze([...(facts[name] as number[])]);
  if (input !== undefined) node.input = decodeFrozen(input);
  node.send = can.send;
  node.sendTo = can.sendTo;
  node.broadcast = can.broadcast;
  node.choose = can.choose;
  node.members = (role: unknown) => membersIn(roles, role);
  if (knowledge.senders) Object.defineProperty(node, "sender", { get: can.sender });
  return Object.freeze(Object.setPrototypeOf(node, UNGRANTED));
}

function membersIn(roles: readonly string[] | undefined, role: unknown): number[] {
  if (roles === undefined) breakRule(new UserError(`node.members() is called, but ${WHY_UNGRANTED.role}`));
  const uids = roles.flatMap((each, node) => (each === role ? [node + 1] : []));
  if (uids.length > 0) return uids;
  const known = [...new Set(roles)];
  const wrong = typeof role === "string" ? `"${role}"` : showKind(role);
  return breakRule(
    new UserError(
      `the cluster has no role ${wrong}. It has ${listed(known.map((each) => `"${each}"`))}.${suggestion(String(role), known)}`,
    ),
  );
}
