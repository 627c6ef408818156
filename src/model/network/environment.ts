import { UserError } from "../base/errors.ts";
import { counted } from "../base/words.ts";

/** What the algorithm must put up with. By default: FIFO, reliable channels, and nodes that all wake and never fail. */
export interface Environment {
  /** Any message in a channel may arrive next. */
  readonly unordered?: boolean;
  /** A message that was sent may be received at any time, any number of times, or never. It overrides `unordered`. */
  readonly unreliable?: boolean;
  /** Any non-empty set of nodes wakes. The others take messages without `wake` having run. */
  readonly anyInitiators?: boolean;
  /** The most messages lost, messages duplicated and nodes crashed in one run. */
  readonly loss?: number;
  readonly duplication?: number;
  readonly crashes?: number;
  /** The most times in one run that a crashed node comes back, through its `recover`. */
  readonly restarts?: number;
  /** The most nodes that are faulty from the start. They run no handler, and may send any of the spec's `lies`. */
  readonly byzantine?: number;
  /** Every way for uids to tie as well; or nodes that cannot read their uid. */
  readonly uids?: "distinct" | "repeated" | "anonymous";
  /** On a two-way ring, each node may have its two ports either way round. */
  readonly unoriented?: boolean;
}

type AutomatonKind = "synchronous" | "asynchronous" | "machine";

/** The values that a field takes, and how the command line spells them. The first of two or more is the default. */
type Values =
  | { readonly type: "count" }
  | { readonly type: "switch"; readonly words: readonly [off: string, on: string] }
  | { readonly type: "choice"; readonly words: readonly [string, ...string[]] };

export type Field<Value = never> = Values & {
  /** As in `--channels <order>`. */
  readonly flag: string;
  readonly argument: string;
  readonly help: string;
  /** For a value other than the default. */
  phrase(value: Value): string;
  /** The kinds of automaton that can have this value. */
  kinds(value: Value): readonly AutomatonKind[];
  /** Whether it changes what can happen in a run, and not only which networks there are. */
  readonly altersRuns: boolean;
  /** Whether the arguments in docs/internals/reductions.md still hold under it. */
  readonly allowsReduction: boolean;
};

const PROCESSES = ["synchronous", "asynchronous"] as const;
const ALL = [...PROCESSES, "machine"] as const;
const OF_RUNS = { altersRuns: true, allowsReduction: false };
const OF_NETWORKS = { altersRuns: false, allowsReduction: true };
const FAULT = { ...OF_RUNS, type: "count", argument: "n" } as const;
const CHANNELS = {
  ...OF_RUNS,
  type: "switch",
  flag: "channels",
  argument: "kind",
  help: "how messages arrive",
  kinds: () => ["asynchronous"] as const,
} as const;

/** Validation, flags, wording and the schema of saved files all come from this table. */
export const ENVIRONMENT: { readonly [Key in keyof Environment]-?: Field<NonNullable<Environment[Key]>> } = {
  unordered: { ...CHANNELS, words: ["fifo", "unordered"], phrase: () => "unordered channels" },
  unreliable: { ...CHANNELS, words: ["fifo", "unreliable"], phrase: () => "an unreliable network" },
  anyInitiators: {
    ...OF_RUNS,
    type: "switch",
    words: ["all", "any"],
    flag: "initiators",
    argument: "which",
    help: "the nodes that wake: all, or any non-empty set",
    phrase: () => "any initiators",
    kinds: () => ["asynchronous"],
  },
  loss: {
    ...FAULT,
    flag: "loss",
    help: "the most messages lost in a run",
    phrase: (most) => `up to ${counted(most, "message")} lost`,
    kinds: () => PROCESSES,
  },
  duplication: {
    ...FAULT,
    flag: "duplication",
    help: "the most messages duplicated in a run",
    phrase: (most) => `up to ${counted(most, "message")} duplicated`,
    kinds: () => ["asynchronous"],
  },
  crashes: {
    ...FAULT,
    flag: "crashes",
    help: "the most nodes that crash in a run",
    phrase: (most) => `up to ${counted(most, "node")} crashing`,
    kinds: () => PROCESSES,
  },
  restarts: {
    ...FAULT,
    flag: "restarts",
    help: "the most times in a run that a crashed node comes back",
    phrase: (most) => `up to ${counted(most, "restart")}`,
    kinds: () => PROCESSES,
  },
  byzantine: {
    ...FAULT,
    flag: "byzantine",
    help: "the most nodes that lie",
    phrase: (most) => `up to ${counted(most, "Byzantine node")}`,
    kinds: () => PROCESSES,
  },
  uids: {
    ...OF_NETWORKS,
    type: "choice",
    words: ["distinct", "repeated", "anonymous"],
    flag: "uids",
    argument: "kind",
    help: "whether uids may tie, or be unknown",
    phrase: (uids) => (uids === "repeated" ? "repeated uids" : "anonymous nodes"),
    kinds: (uids) => (uids === "repeated" ? ALL : PROCESSES),
  },
  unoriented: {
    ...OF_NETWORKS,
    type: "switch",
    words: ["agreed", "any"],
    flag: "orientation",
    argument: "kind",
    help: "whether a two-way ring's nodes agree on its direction",
    phrase: () => "no agreed orientation",
    kinds: () => ALL,
  },
};

export const FIELDS = Object.entries(ENVIRONMENT) as [keyof Environment, Field<unknown>][];

export const ENVIRONMENT_KEYS = FIELDS.map(([key]) => key);

/** A flag of the command line, or a control of a form. Switches that exclude each other share one. */
export const FLAGS = [...new Set(FIELDS.map(([, { flag }]) => flag))].map((flag) => {
  const fields = FIELDS.filter(([, field]) => field.flag === flag);
  const { argument, help } = fields[0][1];
  const words = [...new Set(fields.flatMap(([, field]) => (field.type === "count" ? [] : field.words)))];
  /** The fields that a word or a count sets. Given nothing, they are all undefined. */
  const read = (given: unknown): Environment =>
    Object.fromEntries(
      fields.map(([key, field]) => [
        key,
        field.type === "switch" && given !== undefined ? given === field.words[1] : given,
      ]),
    );
  return { flag, argument, help, words, read };
});

/** The fields that differ from their defaults. */
function inUse(environment: Environment | undefined) {
  return FIELDS.flatMap(([key, field]) => {
    const value = key === "unordered" && environment?.unreliable ? false : environment?.[key];
    return value && !(field.type === "choice" && value === field.words[0]) ? [{ key, field, value }] : [];
  });
}

/** Later ones override earlier ones. The result leaves out the defaults, and is nothing if that is all there is. */
export function mergeEnvironments(...layers: readonly (Environment | undefined)[]): Environment | undefined {
  const latest = ENVIRONMENT_KEYS.map((key) => [
    key,
    layers.findLast((layer) => layer?.[key] !== undefined)?.[key],
  ]);
  const used = inUse(Object.fromEntries(latest)).map(({ key, value }) => [key, value]);
  return used.length === 0 ? undefined : Object.fromEntries(used);
}

export function checkEnvironment(environment: Environment): void {
  for (const [key, field] of FIELDS) {
    const value = environment[key] ?? undefined;
    const wanted = value !== undefined && unmetBy(value, field);
    if (wanted) throw new UserError(`${key} must be ${wanted}`);
  }
  const budget = (["loss", "duplication"] as const).find((key) => environment[key]);
  if (environment.unreliable && budget)
    throw new UserError(
      `an unreliable network has ${budget} without limit, so ${budget} must be 0 or left out`,
    );
}

function unmetBy(value: unknown, values: Values): string | false {
  switch (values.type) {
    case "switch":
      return typeof value !== "boolean" && "true or false";
    case "count":
      return !(Number.isInteger(value) && Number(value) >= 0) && "a whole number from 0: the most in one run";
    case "choice": {
      const quoted = values.words.map((word) => `"${word}"`);
      return (
        !values.words.includes(value as string) && `${quoted.slice(0, -1).join(", ")} or ${quoted.at(-1)}`
      );
    }
  }
}

export function altersRuns(environment: Environment | undefined): environment is Environment {
  return environment !== undefined && inUse(environment).some(({ field }) => field.altersRuns);
}

export function allowsReduction(environment: Environment | undefined): boolean {
  return environment === undefined || inUse(environment).every(({ field }) => field.allowsReduction);
}

export function describeEnvironment(environment: Environment | undefined): string[] {
  return inUse(environment).map(({ field, value }) => field.phrase(value));
}

/** The phrases for what this kind of automaton cannot have. */
export function unfitFor(kind: AutomatonKind, environment: Environment | undefined): string[] {
  return inUse(environment).flatMap(({ field, value }) =>
    field.kinds(value).includes(kind) ? [] : field.phrase(value),
  );
}
