import { UserError } from "../base/errors.ts";
import type { SendingNode } from "../model/automaton.ts";
import { GRANTS } from "../model/spec.ts";
import { decodeFrozen } from "../value/decode.ts";
import { breakRule } from "./guard.ts";
import type { Knowledge } from "./program.ts";

export interface Actions {
  send(port: unknown, message: unknown): void;
  choose(options: unknown): unknown;
}

/** Reading what the spec did not grant lands on these getters. */
const UNGRANTED: object = Object.freeze(
  Object.defineProperties(
    {},
    Object.fromEntries([...GRANTS, "uid"].map((grant) => [grant, { get: () => refuseReading(grant) }])),
  ),
);

function refuseReading(grant: string): never {
  if (grant === "uid") breakRule(new UserError("node.uid is read, but the nodes are anonymous"));
  return breakRule(
    new UserError(`node.${grant} is read, but the spec does not grant it: its knows list has no "${grant}"`),
  );
}

/** The `node` argument of a handler. */
export function nodeObject(knowledge: Knowledge, actions: Actions): SendingNode<unknown> {
  const { anonymous, uid, ...granted } = knowledge;
  const node = {
    ...(!anonymous && { uid }),
    ...granted,
    ...(knowledge.weights && { weights: Object.freeze([...knowledge.weights]) }),
    ...(knowledge.input !== undefined && { input: decodeFrozen(knowledge.input) }),
    send: (port: unknown, message: unknown) => actions.send(port, message),
    choose: (options: unknown) => actions.choose(options),
  };
  return Object.freeze(Object.setPrototypeOf(node, UNGRANTED));
}
