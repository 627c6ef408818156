import { resolve } from "node:path";
import { selectionOf } from "../../check/jobs.ts";
import { type Part, plan } from "../../check/plan.ts";
import { UserError } from "../../model/base/errors.ts";
import { isAutomaton } from "../../model/define-automaton.ts";
import { isSpec, withAutomaton } from "../../model/spec.ts";
import { compile } from "../compile.ts";
import { type Compiled, defaultExportOf } from "../load-module.ts";
import { bundledNames, fileOfSpec } from "../load-spec.ts";
import { outlineOf } from "../outline.ts";
import { type SpecCode, specIn } from "../spec-code.ts";
import type { Announcement } from "./discovery.ts";
import { engineVersion, hashOfCode, type Settings } from "./identity.ts";

/** A sweep, made from a worker's own code. */
export interface Match {
  readonly code: SpecCode;
  readonly options: Settings;
  readonly parts: readonly Part[];
  readonly outline: string;
}

/** The only code that a worker runs: the bundled specs and the files that it was started with, by hash. */
export class SpecRegistry {
  private readonly engine = engineVersion();
  private readonly items = new Map<string, { code: Compiled; exported: unknown }>();

  /** All at the start, so that a broken file is reported then, and a later save changes nothing. */
  static async load(files: readonly string[]): Promise<SpecRegistry> {
    const registry = new SpecRegistry();
    for (const file of [...files, ...bundledNames()]) {
      const code = await compile(fileOfSpec(file));
      const exported = specIn(await defaultExportOf(code));
      if (!isSpec(exported) && !isAutomaton(exported))
        throw new UserError(`${file}: the default export must be a spec or an automaton`);
      registry.items.set(hashOfCode(code), { code, exported });
    }
    return registry;
  }

  /** Throws a `UserError` that says why there is none. */
  match({ identity, labels }: Announcement): Match {
    if (identity.engine !== this.engine)
      throw new UserError(`the worker is Ringleader ${this.engine}, and the sweep needs ${identity.engine}`);
    const spec = this.find(identity.spec, labels.spec, isSpec);
    const other =
      identity.automaton === undefined
        ? undefined
        : this.find(identity.automaton, labels.automaton ?? "the automaton", isAutomaton);
    const options = identity.options as Settings;
    const whole = other ? withAutomaton(spec.value, other.value) : spec.value;
    if (outlineOf(whole) !== identity.outline)
      throw new UserError(`${labels.spec} reads other data on the worker`);
    const parts = plan(whole, selectionOf(options));
    return { code: { spec: spec.code, automaton: other?.code }, options, parts, outline: identity.outline };
  }

  private find<T>(
    hash: string,
    label: string,
    is: (value: unknown) => value is T,
  ): { code: Compiled; value: T } {
    const { code, exported } = this.items.get(hash) ?? {};
    if (code === undefined || !is(exported))
      throw new UserError(`the worker was not started with ${label}, or its copy differs`);
    // The path only names places in reports, which must read as they would on the coordinator.
    return { code: { ...code, file: resolve(label) }, value: exported };
  }
}
