// The networks and faults that are chosen on the page. Each choice is one of the command's flags.
import type { Selection } from "../../check/plan.ts";
import { UserError } from "../../model/base/errors.ts";
import { type Environment, FLAGS } from "../../model/network/environment.ts";

export const FAMILY_WORDS = ["rings", "graphs", "digraphs", "trees", "complete"] as const;

/** Where the user's choice differs from the spec's. */
export interface Settings {
  /** As `--ring` or `--graph` takes it. */
  readonly network?: string;
  readonly family?: (typeof FAMILY_WORDS)[number];
  readonly maxNodes?: number;
  readonly environment?: Environment;
  readonly maxStates?: number;
  readonly keepGoing?: boolean;
}

export type Options = Selection & Pick<Settings, "maxStates" | "keepGoing">;

/** A flag that takes one of its `words`, or a count if it has none. */
export interface Control {
  readonly flag: string;
  readonly help: string;
  readonly words: readonly string[];
  get(settings: Settings): string | number | undefined;
  set(settings: Settings, value: string | number | undefined): Settings;
}

const ringIn = ({ network = "" }: Settings) =>
  /^[^-–>]*,[^-–>]*$/.test(network) ? network.trim() : undefined;
const graphIn = (settings: Settings) =>
  ringIn(settings) ? undefined : settings.network?.trim() || undefined;

const family: Control = {
  flag: "family",
  help: "another family of networks, or what the links are read as",
  words: FAMILY_WORDS,
  get: (settings) => (ringIn(settings) ? undefined : settings.family),
  set: (settings, value) => ({ ...settings, family: FAMILY_WORDS.find((word) => word === value) }),
};

const count = (flag: string, help: string, key: "maxNodes" | "maxStates"): Control => ({
  flag,
  help,
  words: [],
  get: (settings) => (key === "maxNodes" && settings.network?.trim() ? undefined : settings[key]),
  set: (settings, value) => ({ ...settings, [key]: value }),
});

function environmentControl({ flag, help, words, read }: (typeof FLAGS)[number]): Control {
  const keys = Object.keys(read(undefined)) as (keyof Environment)[];
  return {
    flag,
    help,
    words,
    get({ environment = {} }) {
      if (words.length === 0 || !keys.some((key) => key in environment))
        return environment[keys[0]] as number;
      // A link made by an earlier release may lack a switch that now shares the flag.
      return words.find((word) => keys.every((key) => read(word)[key] === (environment[key] ?? false)));
    },
    set(settings, value) {
      const fields = Object.entries({ ...settings.environment, ...read(value) });
      return {
        ...settings,
        environment: Object.fromEntries(fields.filter(([, each]) => each !== undefined)),
      };
    },
  };
}

export const CONTROLS: readonly Control[] = [
  family,
  count("max-nodes", "the size of the largest network", "maxNodes"),
  ...FLAGS.map(environmentControl),
  count("max-states", "stop at a network with more states than this", "maxStates"),
];

/** Only what the form shows is used, and a count that the command would refuse is refused, so the two agree. */
export function optionsOf(settings: Settings): Options {
  let shown: Settings = { keepGoing: settings.keepGoing };
  for (const { flag, get, set } of CONTROLS) {
    const [value, least] = [get(settings), flag.startsWith("max-") ? 1 : 0];
    if (typeof value === "number" && !(Number.isSafeInteger(value) && value >= least))
      throw new UserError(`${value} is not a whole number from ${least}. Change --${flag}`);
    shown = set(shown, value);
  }
  const family = shown.family === "complete" ? "complete graphs" : shown.family;
  return { ...shown, family, network: undefined, ring: ringIn(settings), graph: graphIn(settings) };
}

/** The same options, as the command's arguments. */
export function flagsOf(settings: Settings): string[] {
  const chosen = CONTROLS.map(({ flag, get }) => [flag, get(settings)]);
  const all = [["ring", ringIn(settings)], ["graph", graphIn(settings)], ...chosen];
  const given = all.flatMap(([flag, value]) => (value === undefined ? [] : [`--${flag}`, String(value)]));
  return settings.keepGoing ? [...given, "--keep-going"] : given;
}
