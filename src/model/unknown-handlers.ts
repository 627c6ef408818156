import { UserError } from "../base/errors.ts";
import { suggestion } from "../base/suggest.ts";
import { listed } from "../base/words.ts";
import type { Automaton } from "./automaton.ts";
import { handlerNames, membersOf } from "./define-automaton.ts";
import { handlersOf, rolesOf } from "./signature.ts";

/**
 * A function beside the handlers is either a helper, which some of the `texts` of the user's code must call, or a
 * handler that the user wrongly expects us to call.
 */
export function refuseUnknownHandlers(automaton: Automaton, texts: () => readonly string[]): void {
  for (const role of rolesOf(automaton)) refuseAmong(automaton.kind, handlersOf(automaton, role), texts);
}

function refuseAmong(kind: Automaton["kind"], handlers: object, texts: () => readonly string[]): void {
  const known = handlerNames(kind);
  for (const name of membersOf(handlers)) {
    const member = Reflect.get(handlers, name);
    if (known.includes(name) || typeof member !== "function") continue;
    if (texts().some((text) => mayUse(text.replace(String(member), ""), name))) continue;
    throw new UserError(
      `${kind}() has no handler "${name}", so nothing would ever call it. ` +
        `Its handlers are ${listed(known)}.${suggestion(name, known) || (kind === "asynchronous" ? " A timer goes under actions." : "")}`,
      { userFunction: member, stack: "" },
    );
  }
}

function mayUse(text: string, name: string): boolean {
  const word = `(?<![\\w$])${name.replace(/\W/g, "\\$&")}(?![\\w$])`;
  const uses = [
    `${word}\\)?(\\?\\.)?(\\(|\\.(call|apply|bind)\\b)`,
    `\\bthis\\??\\.${word}`,
    // It is taken out of an object, or passed to a method such as `map`.
    `${word}[^{}]*\\}\\s*=\\s*this\\b`,
    `\\.\\w+\\(([\\w$]+\\.)?${word}[,)]`,
    // Any member can be chosen by a computed name, as in `this[message.kind](state)`.
    "\\bthis\\[|\\](\\?\\.)?\\(",
  ];
  return new RegExp(uses.join("|")).test(text);
}
