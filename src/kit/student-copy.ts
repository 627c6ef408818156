import type { Automaton } from "../model/automaton.ts";
import { predicatesOf } from "../model/check.ts";
import { handlersOf, NO_ROLE, rolesOf, signatureOf } from "../model/signature.ts";
import type { Compiled } from "../node/load-module.ts";
import { decode } from "../value/decode.ts";
import { ModuleWriter } from "./module-writer.ts";
import { type RecordedAssignment, recordAssignment } from "./recorded-assignment.ts";

const BANNER =
  "// The rules that a submission is graded by. This file was generated, and holds no solution.\n";

/** An assignment as one module, without its reference, proof, drawing hints and hidden properties. */
export async function studentCopy(code: Compiled): Promise<string> {
  const recorded = await recordAssignment(code);
  const { kind: _, spec, hidden, points, requires, partial, needsJob, ...rest } = recorded.assignment;
  const { kind: __, automaton, proof: ___, draw: ____, properties, history, ...settings } = spec;
  const writer = new ModuleWriter(recorded, secretsOf(recorded));
  const isShown = (name: string) => !hidden.includes(name);
  const shown = (byName: object) =>
    Object.fromEntries(Object.entries(byName).filter(([name]) => isShown(name)));
  const fields = (values: object) =>
    Object.entries(values)
      .filter(([, value]) => value !== undefined)
      .map(([field, value]) => `${field}: ${writer.write(value, `the assignment's ${field}`)},\n`)
      .join("");
  const visible = properties
    .filter(({ name }) => isShown(name))
    .map((each) => writer.write(each, `"${each.name}"`));
  return (
    BANNER +
    writer.finish(`$ringleader.assignment({
      spec: $ringleader.spec({
        ${fields({ ...settings, history: history && { ...history, start: decode(history.start) } })}
        automaton: ${standIn(automaton)},
        properties: [${visible.join(", ")}],
      }),
      ${fields({ ...rest, points: shown(points), requires: shown(requires), partial: shown(partial), needsJob: needsJob.filter(isShown) })}
    })`)
  );
}

function secretsOf({ assignment: { spec, hidden } }: RecordedAssignment): Map<unknown, string> {
  const { automaton, properties } = spec;
  const handlers = rolesOf(automaton).map((role) => handlersOf(automaton, role));
  const reference = [automaton, ...handlers, ...handlers.flatMap(Object.values)];
  const secrets = new Map<unknown, string>(reference.map((part) => [part, "the reference automaton"]));
  // A predicate that a visible property has too is no secret.
  const shared = properties.filter(({ name }) => !hidden.includes(name)).flatMap(predicatesOf);
  for (const property of properties.filter(({ name }) => hidden.includes(name))) {
    const own = predicatesOf(property).filter((predicate) => !shared.includes(predicate));
    for (const part of [property, ...own]) secrets.set(part, `the hidden "${property.name}"`);
  }
  return secrets;
}

/** It does nothing, and declares only what the reference assumes, since a submission may assume as much. */
function standIn(automaton: Automaton): string {
  const processOf = (role: string) => {
    const { recovers, actions } = signatureOf(automaton, role);
    const steps = automaton.kind === "synchronous" ? "msgs: () => null, trans() {}" : "receive() {}";
    const waits = actions.some(({ whenIdle }) => whenIdle)
      ? "actions: { idle: { whenIdle: true, when: () => false, run() {} } },"
      : "";
    return `$ringleader.${automaton.kind}({ start: () => null, ${steps}, ${waits} ${recovers ? "recover() {}," : ""} output: () => null })`;
  };
  if (!("roles" in automaton)) return processOf(NO_ROLE);
  const members = automaton.roles.map((role) => `${JSON.stringify(role)}: ${processOf(role)}`);
  return `$ringleader.roles({ ${members.join(", ")} })`;
}
