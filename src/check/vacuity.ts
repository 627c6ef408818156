// A property may hold for an empty reason: its premise was never true, a field that it reads was never there, or a
// handler took no part. Each chunk reports what it did see, as a set of keys, and what no chunk saw gets a note.

import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Automaton } from "../model/automaton.ts";
import { listed } from "../model/base/words.ts";
import { type Check, type PropertyDefinition, predicatesOf } from "../model/check.ts";
import { NO_ROLE, rolesOf, signatureOf } from "../model/signature.ts";

export const SENT_A_MESSAGE = "a message was sent";
const DOES_NOTHING = "never changed a state or sent a message";

const premiseKey = (property: string, check: number) => `premise ${check} of ${property}`;
const fieldKey = (property: string, state: "found" | "missing", name = "") =>
  JSON.stringify([property, state]) + name;
const handlerKey = (handler: string, acted: boolean) => `${handler} ${acted ? "acted" : "ran"}`;

/** Keys for the premises that have been true, and for the handlers that have run or acted. */
export function exercisedIn(compiled: CompiledSpec, properties: readonly PropertyDefinition[]): string[] {
  const premises = properties.flatMap((property) =>
    compiled
      .obligationsOf(property)
      .flatMap(({ check, triggered }, index) =>
        triggered && premiseOf(check) ? [premiseKey(property.name, index)] : [],
      ),
  );
  const fields = properties.flatMap((property) =>
    predicatesOf(property).flatMap((predicate) =>
      (["found", "missing"] as const).flatMap((state) =>
        [...(compiled.prepared.get(predicate)?.fields?.[state] ?? [])].map((name) =>
          fieldKey(property.name, state, name),
        ),
      ),
    ),
  );
  return [
    ...premises,
    ...fields,
    ...[...compiled.activity].map(([handler, acted]) => handlerKey(handler, acted)),
  ];
}

export function vacuousPremises(
  { name, checks }: PropertyDefinition,
  exercised: ReadonlySet<string>,
): string[] {
  const missing = fieldKey(name, "missing");
  const fields = [...exercised]
    .flatMap((key) => (key.startsWith(missing) ? [key.slice(missing.length)] : []))
    .filter((field) => !exercised.has(fieldKey(name, "found", field)));
  if (fields.length > 0)
    return [`it reads ${listed(fields.sort().map((field) => `"${field}"`))}, and never found such a field`];
  return checks.flatMap((check, index) => {
    const premise = premiseOf(check);
    if (premise === undefined || exercised.has(premiseKey(name, index))) return [];
    return [`${check.part === undefined ? "it" : `its part "${check.part}"`} is vacuous: ${premise}`];
  });
}

export function idleHandlers(automaton: Automaton, exercised: ReadonlySet<string>): string[] {
  return rolesOf(automaton).flatMap((role) =>
    wordsForIdle(automaton, role).flatMap(([name, idle]) => {
      const handler = role === NO_ROLE ? name : `${role}'s ${name}`;
      if (exercised.has(handlerKey(handler, true))) return [];
      return [`${handler} ${exercised.has(handlerKey(handler, false)) ? idle : "never ran"}`];
    }),
  );
}

function wordsForIdle(automaton: Automaton, role: string): (readonly [handler: string, idle: string])[] {
  if (automaton.kind === "synchronous")
    return [
      ["msgs", "never sent a message"],
      ["trans", "never changed a state"],
    ];
  const { wakes, mayRefuse, actions } = signatureOf(automaton, role);
  const editors = [...(wakes ? ["wake"] : []), "receive", ...actions.map(({ name }) => `${name}.run`)];
  const words = editors.map((name) => [name, DOES_NOTHING] as const);
  return mayRefuse ? [...words, ["accepts", "never made a message wait"]] : words;
}

/** For a check that has a premise, the words for its never being true. */
function premiseOf(check: Check): string | undefined {
  if (check.kind === "liveness" && check.form === "leadsTo") return "the premise was never true";
  if (check.kind === "linearizability") return "no operation ever returned";
  if (check.kind === "predicate" && check.over === "atMostOne")
    return "the predicate was never true of any node";
  return undefined;
}
