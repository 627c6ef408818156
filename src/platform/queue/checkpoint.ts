// The text of a sweep's progress, whether a file or the server keeps it.

import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { Journal } from "../../check/journal.ts";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { hashOf } from "../outline.ts";
import { type Identity, identitySchema } from "./identity.ts";
import { checked, chunkSchema, count, packResult, resultSchema, unpackResult } from "./wire.ts";

const FORMAT = "ringleader-checkpoint";
const VERSION = 1;

const schema = z.strictObject({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  identity: identitySchema,
  stretches: z.array(
    z.strictObject({ pass: z.string(), chunks: count, last: chunkSchema, result: resultSchema }),
  ),
  checksum: z.string(),
});

export function checkpointText(identity: Identity, journal: Journal): string {
  const stretches = journal.stretches.map((stretch) => ({ ...stretch, result: packResult(stretch.result) }));
  const body = { format: FORMAT, version: VERSION, identity, stretches };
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
  if (version !== VERSION)
    throw new UserError(
      `it has format version ${JSON.stringify(version)}, and this Ringleader reads ${VERSION}`,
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
