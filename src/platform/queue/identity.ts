import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import type { SweepOptions } from "../../check/chunk-runner.ts";
import type { Selection } from "../../check/plan.ts";
import { UserError } from "../../model/base/errors.ts";
import type { Spec } from "../../model/spec.ts";
import type { Compiled } from "../load-module.ts";
import { VERSION } from "../manifest.ts";
import { hashOf, outlineOf } from "../outline.ts";
import { inBuild } from "../package-root.ts";
import { codeOf } from "../spec-code.ts";

export type Settings = Selection & SweepOptions;

/** These cannot change a result. Any other option is taken to, so that a new one is never overlooked. */
const INCIDENTAL = [
  "automaton",
  "checkpoint",
  "format",
  "html",
  "json",
  "maxMemory",
  "out",
  "property",
  "redis",
  "saveBundled",
  "workers",
];

const positive = z.int().check(z.positive());

export const identitySchema = z.strictObject({
  engine: z.string(),
  /** Hashes of code. */
  spec: z.string(),
  automaton: z.optional(z.string()),
  options: z.partial(
    z.looseObject({
      nodes: positive,
      maxNodes: positive,
      family: z.string(),
      graph: z.string(),
      ring: z.string(),
      environment: z.record(z.string(), z.unknown()),
      inputs: z.array(z.unknown()),
      properties: z.array(z.string()),
      keepGoing: z.boolean(),
      maxStates: positive,
      ports: z.enum(["sample", "all"]),
      reduction: z.boolean(),
      costs: z.boolean(),
    }),
  ),
  outline: z.string(),
});

/** All that a sweep's result depends on. Work is shared or resumed only between equal ones. */
export type Identity = z.infer<typeof identitySchema>;

export function identityOf(spec: Spec, settings: Settings): Identity {
  const code = codeOf.get(spec);
  if (code === undefined) throw new UserError("only a spec from a file can be shared or resumed");
  const entries = Object.entries(settings).filter(([name]) => !INCIDENTAL.includes(name));
  const options = JSON.parse(
    JSON.stringify(Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)))),
  );
  if (!isDeepStrictEqual(options.inputs, settings.inputs))
    throw new UserError("these inputs cannot be shared or saved as JSON: put them in the spec");
  return {
    engine: engineVersion(),
    spec: hashOfCode(code.spec),
    automaton: code.automaton && hashOfCode(code.automaton),
    options,
    outline: outlineOf(spec),
  };
}

/** It covers what the file imports, and the lines that a report would name, but not where the folder is. */
export function hashOfCode({ code, map }: Compiled): string {
  return hashOf([code, map]);
}

let engine: string | undefined;

/** With a hash of the build, since two checkouts of one version may number their chunks differently. */
export function engineVersion(): string {
  if (engine !== undefined) return engine;
  const build = inBuild();
  const files = readdirSync(build, { recursive: true, encoding: "utf8" })
    .map((name) => name.replaceAll("\\", "/"))
    .filter((name) => name.endsWith(".js") && !name.startsWith("cli/"));
  engine = `${VERSION}+${hashOf(files.sort().map((name) => readFileSync(join(build, name), "utf8"))).slice(0, 12)}`;
  return engine;
}
