import type { Automaton } from "../model/automaton.ts";
import { listed, suggestion } from "../model/base/words.ts";
import { handlerNames } from "../model/define-automaton.ts";
import { type Facts, factsOf } from "./facts.ts";
import type { Member } from "./members.ts";
import { COMPUTED, WHOLE } from "./syntax.ts";

/**
 * A function beside the handlers is either a helper, which the code must be seen to use, or a handler that the user
 * wrongly expects us to call. `words` are those of all the user's code.
 */
export function unknownHandlerAmong(
  members: readonly Member[],
  kind: Automaton["kind"],
  words: ReadonlySet<string>,
): { member: Member; message: string } | undefined {
  const known = handlerNames(kind);
  const isHandler = ({ name }: Member) =>
    known.includes(name) || (kind !== "synchronous" && (name === "actions" || name.endsWith(".run")));
  const isUsed = ({ role, name, isOwnerCaptured }: Member) => {
    const facts = members.flatMap((each) => (each.role === role && factsOf(each.source)) || []);
    const isTaken = (use: string) => facts.some(({ ofThis }) => ofThis.has(use));
    if (isTaken(name) || isTaken(COMPUTED) || facts.some(({ outer }) => isAmong(outer, name))) return true;
    // Once the object goes by another name, any mention of the member may be a use.
    return (isOwnerCaptured || isTaken(WHOLE)) && (words.has(name) || words.has(COMPUTED));
  };
  const member = members.find((each) => !isHandler(each) && !isUsed(each));
  if (member === undefined) return undefined;
  const hint =
    suggestion(member.name, known) || (kind === "asynchronous" ? " A timer goes under actions." : "");
  const message = `${kind}() has no handler "${member.name}", so nothing would ever call it. Its handlers are ${listed(known)}.${hint}`;
  return { member, message };
}

/** As a variable, or as an import that a test runner has turned into a member. */
function isAmong(outer: Facts["outer"], name: string): boolean {
  return [...outer].some(
    ([variable, uses]) => variable === name || (variable.startsWith("__") && uses.has(name)),
  );
}
