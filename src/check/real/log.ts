// The lines of a log, with their values as canonical texts.

import type { Automaton } from "../../model/automaton.ts";
import { describeThrown, UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import { fromJson, type Json } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { isRecord, showKind } from "../../model/value/show.ts";
import type { Happening } from "./happening.ts";

export interface Line extends Happening {
  readonly file: string;
  readonly line: number;
  /** Its place among the lines of all the files. */
  readonly order: number;
  /** The uid. A machine's lines need none. */
  readonly node: number | undefined;
}

const EVENTS = {
  asynchronous: ["wake", "receive", "action", "recover"],
  synchronous: ["round", "recover"],
  machine: ["step"],
};

/** Reads JSON Lines. Throws a `UserError` that names the first malformed line. */
export function parseLogs(logs: readonly { file: string; text: string }[], kind: Automaton["kind"]): Line[] {
  const lines: Line[] = [];
  for (const { file, text } of logs) {
    for (const [index, source] of text.split(/\r\n?|\n/).entries()) {
      // Trimming also drops a byte order mark, which joining files can leave on any line.
      if (source.trim() === "") continue;
      try {
        lines.push({ file, line: index + 1, order: lines.length, ...parse(source.trim(), kind) });
      } catch (error) {
        const cause =
          error instanceof UserError ? error.message : `malformed or cut short (${describeThrown(error)})`;
        throw new UserError(`${file}:${index + 1}: ${cause}`);
      }
    }
  }
  // Accepting it would hide a program that logged nothing.
  if (lines.length === 0) throw new UserError("the log has no events");
  return lines;
}

function parse(source: string, kind: Automaton["kind"]): Omit<Line, "file" | "line" | "order"> {
  const fields = JSON.parse(source);
  if (!isRecord(fields)) throw new UserError(`a line must be one JSON object, not ${showKind(fields)}`);
  const field = <T>(name: string, wanted: string, fits: (value: unknown) => boolean, isNeeded = false) => {
    if (fields[name] === undefined ? !isNeeded : fits(fields[name])) return fields[name] as T;
    const found = Array.isArray(fields[name])
      ? ""
      : `, but is ${name in fields ? showKind(fields[name]) : "missing"}`;
    throw new UserError(`"${name}" must be ${wanted}${found}`);
  };
  const isText = (value: unknown) => typeof value === "string";
  const isSend = (each: unknown) => isRecord(each) && Number.isInteger(each.to) && "message" in each;
  const isEvent = (value: unknown) => EVENTS[kind].includes(value as string);
  const event = field<Line["event"]>("event", `one of ${listed(EVENTS[kind])}`, isEvent, true);
  const sent = field<{ to: number; message: Json }[] | undefined>(
    "sent",
    'a list of { "to": uid, "message": … }',
    (value) => Array.isArray(value) && value.every(isSend),
  );
  return {
    event,
    node: field("node", "a uid", Number.isInteger, kind !== "machine"),
    sender: event === "receive" ? field("sender", "a uid", Number.isInteger) : undefined,
    message: event === "receive" ? textOf(fields.message) : undefined,
    name: event === "action" ? field("name", "a string", isText) : undefined,
    label: event === "step" ? field("label", "a string", isText) : undefined,
    inbox: event === "round" ? textOf(field("inbox", "a list", Array.isArray)) : undefined,
    output: textOf(fields.output),
    sent: sent?.map(({ to, message }) => ({ to, message: textOf(message) as string })),
  };
}

const textOf = (json: unknown) => (json === undefined ? undefined : encode(fromJson(json as Json), "value"));
