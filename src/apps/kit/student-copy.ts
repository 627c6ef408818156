import type { Automaton } from "../../model/automaton.ts";
import { predicatesOf } from "../../model/check.ts";
import { handlersOf, NO_ROLE, rolesOf, signatureOf } from "../../model/signature.ts";
import { decode } from "../../model/value/decode.ts";
import { inspector } from "../../platform/inspector.ts";
import type { Compiled } from "../../platform/load-module.ts";
import { Closures } from "../../usercode/closures.ts";
import { isInstrumented } from "../../usercode/marks.ts";
import { isObject, isWritten, sourceOf } from "../../usercode/parts.ts";
import { Syntax } from "../../usercode/syntax.ts";
import { MixedCode } from "./mixed-code.ts";
import { ModuleWriter, type RecordedAssignment, recordAssignment } from "./module-writer.ts";
import { membersOn, type Path, pathsOf } from "./paths.ts";

const BANNER =
  "// The rules that a submission is graded by. This file was generated, and holds no solution.\n";

/**
 * An assignment as one module, without its reference, proof, drawing hints and hidden properties.
 * `names` are the instructor's variables that it holds.
 */
export async function studentCopy(code: Compiled): Promise<{ rules: string; names: string[] }> {
  const recorded = await recordAssignment(code);
  const { kind: _, spec, hidden, points, requires, partial, needsJob, ...rest } = recorded.assignment;
  const {
    kind: __,
    automaton,
    proof: ___,
    draw: ____,
    drawMessage: _____,
    properties,
    history,
    ...settings
  } = spec;
  const shared = reachOfSecrets(recorded);
  const writer = new ModuleWriter(recorded, secretsOf(recorded), shared);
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
  // A machine is given its scope by `assignment`, which refuses any other.
  const ownScope = automaton.kind === "machine" && { scope: undefined };
  const rules =
    BANNER +
    writer.finish(`$ringleader.assignment({
      spec: $ringleader.spec({
        ${fields({ ...settings, history: history && { ...history, start: decode(history.start) } })}
        automaton: ${standIn(automaton)},
        properties: [${visible.join(", ")}],
      }),
      ${fields({ ...rest, ...ownScope, hidesMore: hidden.length > 0, points: shown(points), requires: shown(requires), partial: shown(partial), needsJob: needsJob.filter(isShown) })}
    })`);
  const mixed = new MixedCode(code.code, [...writer.names.keys()]);
  const reference = [...shared.keys()].filter((part) => shared.get(part) === "the reference");
  for (const whole of writer.wholes) {
    const isShared = shared.has(whole.value);
    if (!isShared && hidden.length === 0) continue;
    if (isWritten(whole.value)) mixed.refuseModes(whole, isShared);
    else mixed.refuseNumbers(whole, shared, reference);
  }
  return { rules, names: [...writer.given] };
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

/** What secret code uses, and visible code may use too. The reference's data is not counted: its constants are no answer. */
function reachOfSecrets({ assignment: { spec, hidden }, origins }: RecordedAssignment): Map<unknown, string> {
  const closures = new Closures(inspector);
  const reach = (root: unknown) => {
    const found = new Set<unknown>();
    const visit = (value: unknown, paths: readonly Path[] = [[]]): void => {
      if (typeof value === "number") found.add(value);
      if (!isObject(value) || found.has(value)) return;
      const members = membersOn(value, paths);
      if (members) return void members.map(([, member, rest]) => visit(member, rest));
      found.add(value);
      for (const part of origins.get(value)?.args ?? closures.partsOf(value)) visit(part);
      if (!isWritten(value) || !isInstrumented(sourceOf(value))) return;
      for (const { name, value: held } of closures.of(value).captures)
        visit(held, pathsOf(name, Syntax.ofFunction(sourceOf(value))));
    };
    visit(root);
    return [...found];
  };
  const used = new Map<unknown, string>(
    reach(spec.automaton)
      .filter(isWritten)
      .map((part) => [part, "the reference"]),
  );
  for (const property of spec.properties.filter(({ name }) => hidden.includes(name)))
    for (const part of reach(property)) used.set(part, `the hidden "${property.name}"`);
  return used;
}

/** A stand-in for the reference. It does nothing, but declares the same assumptions, which a submission may share. */
function standIn(automaton: Automaton): string {
  if (automaton.kind === "machine") {
    const fair = signatureOf(automaton).actions.some(({ strong }) => strong) ? "strong" : "weak";
    return `$ringleader.machine({ start: () => [null], actions: { idle: { fair: "${fair}", when: () => false, run() {} } } })`;
  }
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
