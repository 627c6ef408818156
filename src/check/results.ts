import { nodeRange } from "../model/base/words.ts";
import type { Verdict } from "../model/verdict.ts";
import type { Minimality } from "../trace/shrink/minimize.ts";
import { type Ending, lengthOf, partIn, type Story } from "../trace/story.ts";
import {
  addCosts,
  addExpected,
  type Cost,
  type Expectation,
  type Expected,
  type Measure,
  rounded,
  type Spread,
} from "./costs.ts";

export interface Counts {
  readonly instances: number;
  readonly states: number;
  readonly transitions: number;
  /** Instances checked again with other uids or port numbers. The other counts leave them out. */
  readonly relabelled: number;
  readonly messages?: Cost;
  readonly rounds?: Cost;
  /**
   * Only an automaton that chooses has this. Where its worst runs have no bound, `messages` or `rounds` is left out.
   */
  readonly expected?: Expected;
}

export interface SizeResult extends Counts {
  readonly nodes: number;
  /** Whether every instance of this size was searched to its end. */
  readonly complete: boolean;
}

export interface Counterexample extends Pick<Ending, "part" | "within" | "values"> {
  readonly nodes: number;
  readonly links: number;
  readonly steps: number;
  /** No run on this network is shorter. */
  readonly shortest: boolean;
  /** Whether it was found only after relabelling an instance that passed. */
  readonly relabelled?: boolean;
  /** What minimizing established, and where it began. */
  readonly minimality?: Minimality;
  readonly shrunkFrom?: { readonly nodes: number; readonly steps: number };
  readonly story: Story;
  /** Where it was saved. */
  readonly file?: string;
}

/** The instances of one size that an induction went through, apart from relabelled ones. It stops at a failure. */
export interface InductionSize {
  readonly nodes: number;
  readonly instances: number;
  /** States of the domain where the claim is true, and those of them with a step that breaks it. */
  readonly preStates: number;
  readonly counterexamples: number;
}

export interface PropertyResult {
  readonly name: string;
  readonly verdict: Verdict;
  /** The reason for the verdict, unless the verdict or the counterexample says it all. */
  readonly message?: string;
  readonly counterexample?: Counterexample;
  /** For a `reachable`: a run that reaches it, unless one is too costly to find. */
  readonly witness?: Witness;
  /** For an end property that is inconclusive: a run to a state from which no end can be reached. */
  readonly trap?: Witness;
  /** It passes, but only because a premise was never true. */
  readonly vacuous?: true;
  readonly induction?: readonly InductionSize[];
  /** Under reduction: how it was decided, on one instance or another. */
  readonly methods?: readonly string[];
  /** These two are present where the property had a scope or a pass of its own. */
  readonly scope?: string;
  readonly sizes?: readonly SizeResult[];
}

export interface SpecResult {
  readonly name: string;
  readonly verdict: Verdict;
  readonly scope: string;
  /** What of the scope was only sampled, or was left out. They are part of the headline. */
  readonly qualifiers?: readonly string[];
  /** Handlers that never ran or never did anything, and what of a `graph` file was left out. */
  readonly notes?: readonly string[];
  /** The nodes that have a name in the `graph` file. */
  readonly nodeNames?: readonly { readonly uid: number; readonly name: string }[];
  readonly sizes: readonly SizeResult[];
  readonly properties: readonly PropertyResult[];
  /** The error or limit that stopped the check. */
  readonly message?: string;
  /** The least and greatest round at which the horizon cut a run. Properties hold through that round. */
  readonly horizon?: { readonly min: number; readonly max: number };
  /** The seed of random runs, which gives the same ones again. */
  readonly seed?: number;
  readonly seconds: number;
}

export function counterexampleOf(story: Story, shortest: boolean): Counterexample {
  const { uids, channels, directed } = story.network;
  return {
    ...partIn(story),
    nodes: uids.length,
    links: channels.length / (directed ? 1 : 2),
    steps: lengthOf(story),
    shortest,
    story,
  };
}

export const NO_COUNTS: Counts = { instances: 0, states: 0, transitions: 0, relabelled: 0 };

export function addCounts(a: Counts, b: Counts): Counts {
  const [messages, rounds] = [addCosts(a.messages, b.messages), addCosts(a.rounds, b.rounds)];
  const expected = addExpected(a.expected, b.expected);
  return {
    instances: a.instances + b.instances,
    states: a.states + b.states,
    transitions: a.transitions + b.transitions,
    relabelled: a.relabelled + b.relabelled,
    ...(messages && { messages }),
    ...(rounds && { rounds }),
    ...(expected && { expected }),
  };
}

export function widen(range: SpecResult["horizon"], other: SpecResult["horizon"]): SpecResult["horizon"] {
  if (range === undefined || other === undefined) return range ?? other;
  return { min: Math.min(range.min, other.min), max: Math.max(range.max, other.max) };
}

/** "1 to 3 nodes", or nothing if no size is finished. */
export function finishedSizes(sizes: readonly SizeResult[]): string | undefined {
  const whole = sizes.filter(({ complete }) => complete).map(({ nodes }) => nodes);
  return whole.length > 0 ? nodeRange(whole[0], whole[whole.length - 1]) : undefined;
}

/**
 * The sizes as they are reported. There are no expectations unless some instance chooses, and no figures for the worst
 * runs where those would leave out an instance that has no bound.
 */
export function withFinalCosts(sizes: readonly SizeResult[]): readonly SizeResult[] {
  if (!sizes.some(({ expected }) => expected)) return sizes;
  const chooses = sizes.some(({ expected }) => expected?.choosing);
  const flips = sizes.some(({ expected }) => expected?.flips);
  return sizes.map(({ expected: either, ...size }) => {
    if (either === undefined || !chooses) return size;
    const { ifItFlips, ...own } = either;
    const expected = flips ? { ...(ifItFlips ?? own), flips } : own;
    const final: Partial<Record<Measure, Expectation>> = {};
    for (const measure of ["messages", "rounds"] as const) {
      const figures = expected[measure];
      if (figures === undefined) continue;
      if (figures.worstCase.max === null) delete size[measure];
      final[measure] = { ...figures, least: tidied(figures.least), greatest: tidied(figures.greatest) };
    }
    return { ...size, expected: { ...expected, ...final } };
  });
}

function tidied(spread: Spread): Spread {
  return { ...spread, total: rounded(spread.total) };
}

/** A run that shows something other than a failure: a `reachable`, or a state from which no end can be reached. */
export interface Witness {
  readonly nodes: number;
  readonly steps: number;
  readonly story: Story;
}

export function witnessOf(story: Story): Witness {
  return { nodes: story.network.uids.length, steps: lengthOf(story), story };
}
