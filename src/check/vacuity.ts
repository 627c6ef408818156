// A pass is empty where a premise was never true, or a handler took no part. Chunks report what they did see.
import type { Automaton } from "../model/automaton.ts";
import type { Check, PropertyDefinition } from "../model/check.ts";
import type { CompiledSpec } from "../properties/compiled-spec.ts";

const IDLE: Record<Automaton["kind"], Record<string, string>> = {
  synchronous: { msgs: "never sent a message", trans: "never changed a state" },
  asynchronous: {
    wake: "never changed a state or sent a message",
    receive: "never changed a state or sent a message",
  },
  machine: {},
};

const premiseKey = (property: string, check: number) => `premise ${check} of ${property}`;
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
  return [...premises, ...[...compiled.activity].map(([handler, acted]) => handlerKey(handler, acted))];
}

export function vacuousPremises(
  { name, checks }: PropertyDefinition,
  exercised: readonly string[],
): string[] {
  return checks.flatMap((check, index) => {
    const premise = premiseOf(check);
    if (premise === undefined || exercised.includes(premiseKey(name, index))) return [];
    return [`${check.part === undefined ? "it" : `its part "${check.part}"`} is vacuous: ${premise}`];
  });
}

export function idleHandlers(kind: Automaton["kind"], exercised: readonly string[]): string[] {
  return Object.entries(IDLE[kind]).flatMap(([handler, idle]) => {
    if (exercised.includes(handlerKey(handler, true))) return [];
    return [`${handler} ${exercised.includes(handlerKey(handler, false)) ? idle : "never ran"}`];
  });
}

/** For a check that has a premise, the words for its never being true. */
function premiseOf(check: Check): string | undefined {
  if (check.kind === "liveness" && check.form === "leadsTo") return "the premise was never true";
  if (check.kind === "predicate" && check.over === "atMostOne")
    return "the predicate was never true of any node";
  return undefined;
}
