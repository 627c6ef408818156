import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Automaton } from "../model/automaton.ts";
import { UserError } from "../model/base/errors.ts";
import { listed, suggestion } from "../model/base/words.ts";
import { isAutomaton } from "../model/define-automaton.ts";
import { isSpec, type Spec, withAutomaton } from "../model/spec.ts";
import { showKind } from "../model/value/show.ts";
import { compile } from "./compile.ts";
import { type Compiled, defaultExportOf } from "./load-module.ts";
import { PACKAGE_ROOT } from "./package-root.ts";
import { displayPath } from "./source-locations.ts";
import { specCodes, specIn } from "./spec-code.ts";

/** How a spec is named on the command line, and in a counterexample file. */
export interface SpecSource {
  /** A bundled name or a file. */
  readonly spec: string;
  /** A file whose automaton takes the place of the spec's own. */
  readonly automaton?: string;
}

export const SPECS = join(PACKAGE_ROOT, "specs");

export function bundledNames(): string[] {
  return readdirSync(SPECS)
    .filter((name) => existsSync(join(SPECS, name, "spec.ts")))
    .sort();
}

export function isBundled(name: string): boolean {
  return bundledNames().includes(name);
}

export function fileOfSpec(nameOrFile: string): string {
  return isBundled(nameOrFile) ? join(SPECS, nameOrFile, "spec.ts") : nameOrFile;
}

export async function loadSpec(source: SpecSource): Promise<Spec> {
  const bundled = isBundled(source.spec);
  if (!bundled && !/[./\\]/.test(source.spec)) {
    const file = [".ts", ".js"].map((ending) => source.spec + ending).find((path) => existsSync(path));
    const advice = file
      ? ` Did you mean ${file}?`
      : `${suggestion(source.spec, bundledNames())} Give a file, or one of ${listed(bundledNames())}`;
    throw new UserError(`there is no spec "${source.spec}".${advice}`);
  }
  const code = await compile(fileOfSpec(source.spec));
  const spec = specIn(await defaultExportOf(code));
  if (isAutomaton(spec)) {
    throw new UserError(
      `${source.spec} exports an automaton, not a spec. Name a spec, and add --automaton ${source.spec}`,
    );
  }
  if (!isSpec(spec)) throw wrongExport(source.spec, "spec({ … })", spec);
  const automaton = source.automaton === undefined ? undefined : await compile(source.automaton);
  const loaded = automaton ? withAutomaton(spec, await automatonFrom(automaton, spec)) : spec;
  specCodes.set(loaded, { spec: code, automaton });
  return loaded;
}

export async function loadAutomaton(file: string, spec: Spec): Promise<Automaton> {
  return automatonFrom(await compile(file), spec);
}

async function automatonFrom(code: Compiled, spec: Spec): Promise<Automaton> {
  const automaton = await defaultExportOf(code);
  if (isAutomaton(automaton)) return automaton;
  throw wrongExport(displayPath(code.file), `${spec.automaton.kind}({ … })`, automaton);
}

function wrongExport(file: string, wanted: string, found: unknown): UserError {
  const actual = found === undefined ? "it has none" : `it is ${isSpec(found) ? "a spec" : showKind(found)}`;
  return new UserError(`${file}: the default export must be ${wanted}, but ${actual}`);
}
