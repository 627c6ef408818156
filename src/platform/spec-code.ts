import { isAssignment } from "../model/assignment.ts";
import type { Automaton } from "../model/automaton.ts";
import { type Spec, withAutomaton } from "../model/spec.ts";
import { type Compiled, defaultExportOf } from "./load-module.ts";

/** How a spec travels to a thread: as the very code that was loaded here, whatever has been saved since. */
export interface SpecCode {
  readonly spec: Compiled;
  readonly automaton?: Compiled;
}

/** Of the specs that were loaded from files. */
export const specCodes = new WeakMap<Spec, SpecCode>();

/** An assignment stands for its spec. */
export function specIn(exported: unknown): unknown {
  return isAssignment(exported) ? exported.spec : exported;
}

export async function specFrom({ spec, automaton }: SpecCode): Promise<Spec> {
  const loaded = specIn(await defaultExportOf(spec)) as Spec;
  return automaton ? withAutomaton(loaded, (await defaultExportOf(automaton)) as Automaton) : loaded;
}
