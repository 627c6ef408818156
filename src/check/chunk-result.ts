import { NO_EXCEPTION } from "../model/spec.ts";
import type { Method } from "../properties/notes.ts";
import {
  addCounts,
  addInduction,
  type Counterexample,
  type Counts,
  type InductionSize,
  NO_COUNTS,
  type SpecResult,
  widen,
} from "./results.ts";

/** What a chunk found out about a property. All but a doubt settle it. */
export type Answer =
  | { readonly kind: "failed"; readonly counterexample: Counterexample }
  | { readonly kind: "reached" }
  | { readonly kind: "error" | "doubt"; readonly message: string }
  /** At a limit on so many nodes. One that is postponed gets a sweep of its own afterwards. */
  | { readonly kind: "abandoned" | "postponed"; readonly message: string; readonly nodes: number };

export function settles(answer: Answer | undefined): boolean {
  return answer !== undefined && answer.kind !== "doubt";
}

/** The first answer that settles a property stands. Until there is one, the first doubt does. */
export function replaces(answer: Answer, known: Answer | undefined): boolean {
  return known === undefined || (settles(answer) && !settles(known));
}

export interface Stop {
  readonly kind: "limit" | "error" | "violation";
  readonly message?: string;
}

export interface ChunkResult {
  readonly counts: Counts;
  readonly answers: ReadonlyMap<string, Answer>;
  /** The properties that have had something to judge. */
  readonly judged: readonly string[];
  /** What shows that a pass is not empty: see vacuity.ts. */
  readonly exercised: readonly string[];
  readonly horizon?: SpecResult["horizon"];
  /** Whether every instance was searched to its end. */
  readonly complete: boolean;
  /** How each property was decided, under reduction. */
  readonly methods: ReadonlyMap<string, ReadonlySet<Method>>;
  readonly inductions?: ReadonlyMap<string, readonly InductionSize[]>;
  /** Why the figures are inconclusive, though the sweep goes on. */
  readonly caveat?: string;
  /** Whether no property was left to search for. */
  readonly exhausted: boolean;
  /** Why the sweep must not go on. */
  readonly stop?: Stop;
}

export const NO_CHUNKS: ChunkResult = {
  counts: NO_COUNTS,
  answers: new Map(),
  judged: [],
  exercised: [],
  complete: true,
  methods: new Map(),
  exhausted: false,
};

/** Whether the chunks after this one are to be done differently, or not at all. */
export function changesCourse({ stop, exhausted, answers }: ChunkResult): boolean {
  if (stop !== undefined || exhausted) return true;
  return [...answers].some(([name, answer]) => settles(answer) && name !== NO_EXCEPTION);
}

/** As if one chunk had the instances of `a` and then those of `b`. */
export function joined(a: ChunkResult, b: ChunkResult): ChunkResult {
  const answers = new Map(a.answers);
  for (const [name, answer] of b.answers) if (replaces(answer, answers.get(name))) answers.set(name, answer);
  const methods = new Map(a.methods);
  for (const [name, used] of b.methods) methods.set(name, new Set([...(methods.get(name) ?? []), ...used]));
  const inductions = new Map(a.inductions);
  for (const [name, sizes] of b.inductions ?? [])
    inductions.set(name, addInduction(inductions.get(name), sizes));
  // Every field is named, so that a new one cannot be dropped unnoticed.
  return {
    counts: addCounts(a.counts, b.counts),
    answers,
    judged: [...new Set([...a.judged, ...b.judged])],
    exercised: [...new Set([...a.exercised, ...b.exercised])],
    horizon: widen(a.horizon, b.horizon),
    complete: a.complete && b.complete,
    methods,
    inductions,
    caveat: a.caveat ?? b.caveat,
    exhausted: b.exhausted,
    stop: b.stop,
  } satisfies Record<keyof ChunkResult, unknown>;
}
