import { type Command, InvalidArgumentError, Option } from "commander";
import { FIELDS } from "../../model/network/environment.ts";

/** The options of the commands that go through a scope, as commander gives them. */
export interface ScopeFlags {
  readonly nodes?: number;
  readonly maxNodes?: number;
  readonly family?: "rings" | "graphs" | "digraphs" | "trees";
  readonly graph?: string;
  readonly ring?: string;
  readonly automaton?: string;
  readonly property?: string[];
  readonly keepGoing?: boolean;
  readonly ports?: "sample" | "all";
  readonly workers?: number;
  readonly reduction: boolean;
  readonly maxStates?: number;
  readonly maxMemory?: number;
  readonly redis?: string;
  readonly checkpoint?: string;
  readonly out: string;
  readonly json?: boolean;
}

export function wholeNumber(text: string): number {
  const value = Number(text.replace(/[_,](?=\d{3})/g, ""));
  if (Number.isSafeInteger(value) && value >= 1) return value;
  throw new InvalidArgumentError("It must be a whole number from 1.");
}

function count(text: string): number {
  return text === "0" ? 0 : wholeNumber(text);
}

function jsonList(text: string): unknown[] {
  try {
    return JSON.parse(text.trimStart().startsWith("[") ? text : `[${text}]`);
  } catch {
    throw new InvalidArgumentError('It must be a JSON list, such as [0,1] or ["yes","no"].');
  }
}

/** Gives the flags the shape of the functions' options. One that is absent leaves the spec's setting. */
function gatherOptions(command: Command): void {
  const { family, ...flags } = command.opts();
  const values = FIELDS.map(([key, field]) => {
    const given = flags[field.flag];
    return [key, field.type === "switch" && given !== undefined ? given === field.words[1] : given];
  });
  command.setOptionValue("environment", Object.fromEntries(values));
  if (family === "complete") command.setOptionValue("family", "complete graphs");
}

export function portNumber(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("It must be a whole number from 0 to 65535.");
}

export function seedNumber(text: string): number {
  if (/^-?\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

export function oneOf(flags: string, description: string, ...choices: string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function codeOptions(command: Command): void {
  command
    .option("--spec <file>", "a spec in place of the one that the file names")
    .option("--automaton <file>", "an automaton in place of the one that the file names");
}

export function networkOptions(command: Command): void {
  command
    .option("--nodes <n>", "networks of this size alone", wholeNumber)
    .option("--max-nodes <n>", "networks from the scope's smallest size up to this one", wholeNumber)
    .addOption(
      oneOf(
        "--family <name>",
        "another family of networks, or what --graph is read as",
        "rings",
        "graphs",
        "digraphs",
        "trees",
        "complete",
      ),
    )
    .option(
      "--graph <links>",
      'one network: edges as "1-2 2-3", arcs as "1>2 2>1", or a file: an edge list, matrix, DOT, GraphML or GML',
    )
    .option("--ring <uids>", "one ring: uids in sending order, as 3,1,2")
    .option("--automaton <file>", "an automaton in place of the spec's own");
  for (const [, field] of FIELDS) {
    const option = new Option(`--${field.flag} <${field.argument}>`, field.help);
    command.addOption(field.type === "count" ? option.argParser(count) : option.choices(field.words));
  }
  command
    .option("--inputs <json>", "the inputs that a node may have, as [0,1]", jsonList)
    .hook("preAction", gatherOptions);
}

export function searchOptions(command: Command): void {
  command
    .option("--workers <n>", "the most threads to use", wholeNumber)
    .option("--no-reduction", "search every state")
    .option("--max-states <n>", "stop at an instance with more states than this", wholeNumber);
  memoryOption(command);
}

export function randomRunOptions(command: Command): void {
  command
    .option("--workers <n>", "no effect: random runs use one thread", wholeNumber)
    .option("--no-reduction", "no effect: random runs are never reduced")
    .option("--max-states <n>", "the most steps in a run", wholeNumber);
  memoryOption(command);
}

export function memoryOption(command: Command): void {
  command.option(
    "--max-memory <MB>",
    "stop at this much memory (default: half of what there is)",
    wholeNumber,
  );
}

export function longSweepOptions(command: Command): void {
  command
    .option("--redis <url>", "have the workers of this Redis server do the search")
    .option("--checkpoint <file>", "save progress in this file, and resume from it");
}

export function propertyOption(command: Command): void {
  const collect = (name: string, names: string[] = []) => [...names, name];
  command.option("--property <name>", "only this property; may be repeated", collect);
}

export function outputOptions(command: Command): void {
  command
    .option("--out <folder>", "where counterexamples are saved", "counterexamples")
    .hook("preAction", () => {
      command.setOptionValue("saveBundled", command.getOptionValueSource("out") !== "default");
    });
  jsonOption(command);
}

export function jsonOption(command: Command): void {
  command.option("--json", "print one JSON object");
}

export function entryOption(command: Command): void {
  command.option("--entry <name>", "the entry file, in submissions that have one of this name");
}

/** Collects each `ROW=A,B`. */
export function assigned(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, row, whose] = /^([^=]+)=([^,]+(?:,[^,]+)*)$/.exec(text) ?? [];
  if (row === undefined) throw new InvalidArgumentError("Give a row and whose it is, as in main=s02.");
  if (Object.hasOwn(earlier, row))
    throw new InvalidArgumentError(`Give all of ${row}'s students at once, with commas.`);
  return { ...earlier, [row]: whose.split(",").map((id) => id.trim()) };
}
