import { UserError } from "../model/base/errors.ts";
import { listed } from "../model/base/words.ts";
import {
  checkEnvironment,
  ENVIRONMENT_KEYS,
  type Environment,
  mergeEnvironments,
  unfitFor,
} from "../model/network/environment.ts";
import { signaturesOf } from "../model/signature.ts";
import type { Spec } from "../model/spec.ts";
import { refuseUnknownKeys } from "../model/validate.ts";

/** The spec's environment with these changes. Throws a `UserError` for a part that its kind of automaton cannot have. */
export function environmentOf(
  spec: Spec,
  changes: Environment | undefined,
  isTwoWayRing: boolean,
): Environment | undefined {
  refuseUnknownKeys(changes ?? {}, ENVIRONMENT_KEYS, "an environment");
  checkEnvironment(changes ?? {});
  const environment = mergeEnvironments(spec.environment, changes);
  const phrases = unfitFor(spec.automaton.kind, environment);
  if (phrases.length > 0) {
    throw new UserError(
      `${spec.name} ${spec.automaton.kind === "machine" ? "is a machine" : "runs in rounds"}, so it cannot have ${listed(phrases)}`,
    );
  }
  if (environment?.unoriented && !isTwoWayRing)
    throw new UserError("only a two-way ring can lack an agreed orientation");
  if (environment?.uids && spec.knows.includes("neighbours"))
    throw new UserError("nodes that know their neighbours, as in a cluster, need distinct uids");
  if (environment?.byzantine && spec.lies === undefined)
    throw new UserError(
      "Byzantine nodes need the spec's lies: (network) => [the messages that they may send]",
    );
  if (!environment?.restarts) return environment;
  if (!signaturesOf(spec.automaton).some(({ recovers }) => recovers))
    throw new UserError(
      "restarts need the automaton's recover(state, node), which erases what a crash would lose",
    );
  return environment;
}
