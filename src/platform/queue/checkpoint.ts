// A sweep's saved progress, in a file or on the server, and the identity that says which sweep it belongs to.

import { lstatSync, readFileSync, rmSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Redis } from "ioredis";
import * as z from "zod/mini";
import type { SweepOptions } from "../../check/chunk-runner.ts";
import { Journal } from "../../check/journal.ts";
import type { Selection } from "../../check/plan.ts";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import type { Spec } from "../../model/spec.ts";
import { fileSize, writeAtomically } from "../files.ts";
import type { Compiled } from "../load-module.ts";
import { hashOf, outlineOf } from "../outline.ts";
import { engineVersion } from "../own-package.ts";
import { specCodes } from "../spec-code.ts";
import { checked, chunkSchema, count, packResult, resultSchema, unpackResult } from "./wire.ts";

export type Settings = Selection & SweepOptions;

/** These options cannot change a result. Any other is assumed to, so that a new one is never overlooked. */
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
  /** `spec` and `automaton` are hashes of code. */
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
  const code = specCodes.get(spec);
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

const FORMAT = "ringleader-checkpoint";
const FORMAT_VERSION = 1;

const schema = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal(FORMAT_VERSION),
  identity: identitySchema,
  stretches: z.array(
    z.strictObject({ pass: z.string(), chunks: count, last: chunkSchema, result: resultSchema }),
  ),
  checksum: z.string(),
});

export function checkpointText(identity: Identity, journal: Journal): string {
  const stretches = journal.stretches.map((stretch) => ({ ...stretch, result: packResult(stretch.result) }));
  const body = { format: FORMAT, version: FORMAT_VERSION, identity, stretches };
  return `${JSON.stringify({ ...body, checksum: hashOf(body) })}\n`;
}

/** Throws a `UserError` that names the cause, unless the text is an intact checkpoint of this very sweep. */
export function parseCheckpoint(text: string, identity: Identity): Journal {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    if (text.startsWith(`{"format":"${FORMAT}"`)) throw new UserError("it is cut short or damaged");
  }
  const { format, version } = Object(json);
  if (format !== FORMAT) throw new UserError("it is not a checkpoint");
  if (version !== FORMAT_VERSION)
    throw new UserError(
      `it has format version ${JSON.stringify(version)}, and this Ringleader reads ${FORMAT_VERSION}`,
    );
  const { checksum, ...body } = checked(schema, json, "it");
  if (checksum !== hashOf(body)) throw new UserError("it has been edited or damaged: its checksum is wrong");
  const cause = difference(body.identity, identity);
  if (cause) throw new UserError(cause);
  return new Journal(body.stretches.map((stretch) => ({ ...stretch, result: unpackResult(stretch.result) })));
}

function difference(then: Identity, now: Identity): string | undefined {
  if (then.engine !== now.engine)
    return `it was made by Ringleader ${then.engine}, and this is ${now.engine}`;
  if (then.spec !== now.spec) return "it was made for another spec, or the spec's code has changed since";
  if (then.automaton !== now.automaton)
    return "it was made for another automaton, or the automaton's code has changed since";
  const show = (value: unknown) => JSON.stringify(value)?.slice(0, 60) ?? "not given";
  const changes = Object.keys({ ...then.options, ...now.options })
    .filter((name) => !isDeepStrictEqual(then.options[name], now.options[name]))
    .map((name) => `${name} was ${show(then.options[name])} and is ${show(now.options[name])}`);
  if (changes.length > 0) return `it was made with other options: ${listed(changes)}`;
  return then.outline === now.outline ? undefined : "data that the spec reads as it loads has changed since";
}

const MILLISECONDS_A_SAVE = 5000;
const MAX_BYTES = 200e6;

/** Keeps a sweep's journal in a file. One that holds anything else is refused, and left as it is. */
export class CheckpointFile {
  readonly journal: Journal;
  private savedAt = performance.now();
  private failing = false;

  constructor(
    private readonly file: string,
    private readonly identity: Identity,
    private readonly say: (line: string) => void,
  ) {
    try {
      this.journal = this.read();
      // A path that cannot be written is better found now than after a day's work.
      this.write();
    } catch (error) {
      const advice =
        error instanceof UserError ? ". It is left as it is: name another file, or remove it" : "";
      throw new UserError(`cannot use ${file} as the checkpoint: ${(error as Error).message}${advice}`);
    }
    // A timer would not do, since it gets no turn while this thread searches.
    this.journal.onChange = () => {
      if (performance.now() - this.savedAt >= MILLISECONDS_A_SAVE) this.attempt(() => this.write());
    };
  }

  close(finished: boolean): void {
    this.attempt(() => (finished ? rmSync(this.file, { force: true }) : this.write()));
  }

  private read(): Journal {
    if (lstatSync(this.file, { throwIfNoEntry: false }) === undefined) return new Journal();
    if ((fileSize(this.file) ?? Infinity) > MAX_BYTES) throw new UserError("it is not a checkpoint");
    return parseCheckpoint(readFileSync(this.file, "utf8"), this.identity);
  }

  private write(): void {
    writeAtomically(this.file, checkpointText(this.identity, this.journal), { flush: true });
  }

  /** A full disk costs the checkpoint, never the sweep. */
  private attempt(change: () => void): void {
    try {
      change();
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.say(`the checkpoint could not be updated: ${(error as Error).message}`);
      this.failing = true;
    }
    this.savedAt = performance.now();
  }
}

const SECONDS_KEPT = 7 * 24 * 3600;

/** Keeps a sweep's journal on the server, where the same command finds it again from any machine. */
export class ServerCheckpoint {
  journal = new Journal();
  private readonly key: string;
  private changed = false;

  constructor(
    private readonly redis: Redis,
    private readonly identity: Identity,
  ) {
    this.key = `ringleader:progress:${hashOf(identity)}`;
  }

  async load(say: (line: string) => void): Promise<void> {
    const text = await this.redis.get(this.key);
    try {
      if (text !== null) this.journal = parseCheckpoint(text, this.identity);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      say(`starting afresh, since the progress on the server cannot be used: ${error.message}`);
    }
    this.journal.onChange = () => {
      this.changed = true;
    };
  }

  async save(): Promise<void> {
    if (!this.changed) return;
    this.changed = false;
    try {
      await this.redis.set(this.key, checkpointText(this.identity, this.journal), "EX", SECONDS_KEPT);
    } catch (error) {
      this.changed = true;
      throw error;
    }
  }

  async close(finished: boolean): Promise<void> {
    await (finished ? this.redis.del(this.key) : this.save());
  }
}
