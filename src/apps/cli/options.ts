// The options that several commands share, and how their values are read.
import { type Command, InvalidArgumentError, Option } from "commander";
import { FLAGS } from "../../model/network/environment.ts";

const FAMILIES = ["rings", "graphs", "digraphs", "trees", "complete"];

export function oneOf(flags: string, help: string, ...choices: string[]): Option {
  return new Option(flags, help).choices(choices);
}

function number(flags: string, help: string, parse = wholeNumber): Option {
  return new Option(flags, help).argParser(parse);
}

export const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export const json = new Option("--json", "print one JSON object");
export const automaton = new Option("--automaton <file>", "an automaton in place of the spec's own");
export const entry = new Option(
  "--entry <name>",
  "the entry file, in submissions that have one of this name",
);
export const property = new Option("--property <name>", "only this property; may be repeated").argParser(
  collect,
);
export const workers = number("--workers <n>", "the most threads to use");
export const memory = number(
  "--max-memory <MB>",
  "stop at this much memory (default: half of what there is)",
);

export const network = [
  number("--nodes <n>", "networks of this size alone"),
  number("--max-nodes <n>", "networks from the scope's smallest size up to this one"),
  oneOf("--family <name>", "another family of networks, or what --graph is read as", ...FAMILIES),
  new Option(
    "--graph <links>",
    'one network: edges as "1-2 2-3", arcs as "1>2 2>1", or a file: an edge list, matrix, DOT, GraphML or GML',
  ),
  new Option("--ring <uids>", "one ring: uids in sending order, as 3,1,2"),
  automaton,
  ...FLAGS.map(({ flag, argument, help, words }) => {
    const flags = `--${flag} <${argument}>`;
    return words.length === 0 ? number(flags, help, count) : oneOf(flags, help, ...words);
  }),
  new Option("--inputs <json>", "the inputs that a node may have, as [0,1]").argParser(jsonList),
];

export const search = [
  workers,
  new Option("--no-reduction", "search every state"),
  number("--max-states <n>", "stop at an instance with more states than this"),
  memory,
  new Option("--redis <url>", "have the workers of this Redis server do the search"),
  new Option("--checkpoint <file>", "save progress in this file, and resume from it"),
];

export const randomRuns = [
  number("--workers <n>", "no effect: random runs use one thread"),
  new Option("--no-reduction", "no effect: random runs are never reduced"),
  number("--max-states <n>", "the most steps in a run"),
  memory,
];

export const savedCode = [
  new Option("--spec <file>", "a spec in place of the one that the file names"),
  new Option("--automaton <file>", "an automaton in place of the one that the file names"),
];

export const output = [
  new Option("--out <folder>", "where counterexamples are saved").default("counterexamples"),
  json,
];

/** The flags of a command that takes a `network`, in the shape of the API's options. One that is absent changes nothing. */
export function scopeFlags(command: Command) {
  const flags = command.opts();
  return {
    ...flags,
    family: flags.family === "complete" ? "complete graphs" : flags.family,
    environment: Object.assign({}, ...FLAGS.map(({ flag, read }) => read(flags[flag]))),
    properties: flags.property,
    saveBundled: command.getOptionValueSource("out") !== "default",
  };
}

export function wholeNumber(text: string): number {
  const value = Number(text.replace(/[_,](?=\d{3})/g, ""));
  if (Number.isSafeInteger(value) && value >= 1) return value;
  throw new InvalidArgumentError("It must be a whole number from 1.");
}

function count(text: string): number {
  return text === "0" ? 0 : wholeNumber(text);
}

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
}

export function seedNumber(text: string): number {
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

export function jsonList(text: string): unknown[] {
  try {
    return JSON.parse(text.trimStart().startsWith("[") ? text : `[${text}]`);
  } catch {
    throw new InvalidArgumentError('It must be a JSON list, such as [0,1] or ["yes","no"].');
  }
}

/** Collects each `ROW=A,B`. */
export function assigned(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, row, whose] = /^([^=]+)=([^,]+(?:,[^,]+)*)$/.exec(text) ?? [];
  if (row === undefined) throw new InvalidArgumentError("Give a row and whose it is, as in main=s02.");
  if (Object.hasOwn(earlier, row))
    throw new InvalidArgumentError(`Give all of ${row}'s students at once, with commas.`);
  return { ...earlier, [row]: whose.split(",").map((id) => id.trim()) };
}

export function changesNoSearch(command: Command): boolean {
  const given = Object.keys(command.opts()).filter(
    (name) => command.getOptionValueSource(name) !== "default",
  );
  return given.every((name) => name === "json" || name === "out");
}
