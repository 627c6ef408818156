import { LimitReached } from "../model/base/errors.ts";
import { scrambleText } from "../model/base/random.ts";
import { jsonPieces } from "./json.ts";
import { compact } from "./record-step.ts";
import type { Story } from "./story.ts";

export const FORMAT = "ringleader-counterexample";
/** The latest version. A run is written in the earliest that can hold it, so that earlier releases can read it. */
export const VERSION = 4;
/** No larger file is read, so none is written. */
export const MAX_MEGABYTES = 200;
/** Indentation can multiply a text's length, so a longer text has one step a line instead. */
const MAX_INDENTED_LENGTH = 2e6;
const MAX_INDENT = 40;

/** Paths are relative to the folder in which the command ran. */
export interface Provenance {
  /** A bundled spec has only its name. One that a program passed as an object is `inCode`. */
  readonly spec: { readonly name: string; readonly file?: string; readonly inCode?: true };
  /** The automaton's file, if it took the place of the spec's own. */
  readonly automaton?: string;
  /** The automaton is a student's, and is never run outside the sandbox. */
  readonly sandboxed?: true;
}

export interface SavedStory extends Provenance {
  readonly story: Story;
}

export interface FileContent {
  readonly checksum: string;
  /** The text, in order. Throws `LimitReached` once it is too large to be read back. */
  pieces(): Iterable<string>;
}

/** The same failure always gives the same text. Throws `LimitReached` if that is plainly too large. */
export function fileContent({ spec, automaton, sandboxed, story }: SavedStory): FileContent {
  const { kind, network, steps, loopsTo, waiting, failure } = story;
  const body = compact({
    format: FORMAT,
    version: versionOf(story),
    spec,
    automaton,
    sandboxed,
    failure,
    kind,
    network,
    steps,
    loopsTo,
    waiting,
  });
  let length = 0;
  for (const piece of withinLimit(jsonPieces(body))) length += piece.length;
  const checksum = checksumOf(body);
  const whole = { ...body, checksum };
  return {
    checksum,
    pieces: () =>
      length > MAX_INDENTED_LENGTH ? withinLimit(stepALine(whole)) : [`${readable(whole, "")}\n`],
  };
}

function versionOf({ network, waiting, failure }: Story): number {
  if (network.cluster || failure?.values) return 4;
  if (network.environment?.unreliable) return 3;
  return network.recovering || waiting ? 2 : 1;
}

export function fileText(saved: SavedStory): { text: string; checksum: string } {
  const { checksum, pieces } = fileContent(saved);
  return { text: [...pieces()].join(""), checksum };
}

/**
 * Hashes the content and not the text, so that reformatting is not taken for editing. It detects accidents, no more.
 */
export function checksumOf(body: object): string {
  let hash = 0;
  for (const piece of jsonPieces(body, { sortKeys: true })) hash = scrambleText(hash, piece);
  return hash.toString(16).padStart(8, "0");
}

/** Joins small pieces, since counting and writing each would be slow. */
function* withinLimit(pieces: Iterable<string>): Generator<string> {
  const encoder = new TextEncoder();
  let [batch, bytes] = ["", 0];
  const flush = () => {
    const text = batch;
    batch = "";
    bytes += encoder.encode(text).length;
    if (bytes <= MAX_MEGABYTES * 1e6) return text;
    throw new LimitReached(`it would be over ${MAX_MEGABYTES} MB, which is more than replay reads`);
  };
  for (const piece of pieces) {
    batch += piece;
    if (batch.length > 65_536) yield flush();
  }
  yield flush();
}

function* stepALine({
  steps,
  checksum,
  ...head
}: Pick<Story, "steps"> & { checksum: string }): Generator<string> {
  yield "{\n";
  for (const [key, value] of Object.entries(head)) yield `  "${key}": ${JSON.stringify(value)},\n`;
  for (const [number, step] of steps.entries()) {
    yield number === 0 ? '  "steps": [\n    ' : ",\n    ";
    yield* jsonPieces(step);
  }
  yield `\n  ],\n  "checksum": "${checksum}"\n}\n`;
}

/** JSON that is indented, except for what fits on a line. */
function readable(value: unknown, indent: string): string {
  const flat = JSON.stringify(value);
  const staysFlat = indent.length + flat.length <= 120 || indent.length > MAX_INDENT;
  if (typeof value !== "object" || value === null || staysFlat) return flat;
  const inner = `${indent}  `;
  const lines = Array.isArray(value)
    ? value.map((item) => readable(item, inner))
    : Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${readable(item, inner)}`);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  return `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}
