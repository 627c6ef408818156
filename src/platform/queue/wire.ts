// Jobs and results as JSON, for a queue or a checkpoint. Nothing that comes back is used unchecked.

import * as z from "zod/mini";
import { countCandidates, sizesOf } from "../../check/chunks.ts";
import type { Cost, Expectation, Expected, Spread } from "../../check/costs.ts";
import type { Job, JobResult } from "../../check/jobs.ts";
import type { Part } from "../../check/plan.ts";
import { type ChunkResult, changesCourse, type PropertyOutcome } from "../../check/tally.ts";
import { quietly, UserError } from "../../model/base/errors.ts";
import { fileText } from "../../trace/file.ts";
import { parseFile } from "../../trace/file-schema.ts";
import type { Story } from "../../trace/story.ts";

export const count = z.int().check(z.nonnegative());
/** Sums may pass the safe integers. */
const amount = z.number().check(z.nonnegative());
const cost = z.optional(
  z.strictObject({
    min: amount,
    max: amount,
    total: amount,
    worst: z.string(),
    bound: z.optional(z.strictObject({ value: amount, property: z.string() })),
    over: z.optional(z.strictObject({ instances: amount, instance: z.string(), cost: amount })),
  } satisfies Record<keyof Cost, unknown>),
);

const figure = z.nullable(amount);
const spread = z.strictObject({ min: figure, max: figure, total: figure, worst: z.string() } satisfies Record<
  keyof Spread,
  unknown
>);
const expectation = z.strictObject({ least: spread, greatest: spread, worstCase: spread } satisfies Record<
  keyof Expectation,
  unknown
>);
const figures = {
  instances: amount,
  choosing: amount,
  flips: z.optional(z.literal(true)),
  cut: z.boolean(),
  messages: expectation,
  rounds: z.optional(expectation),
};
const expected = z.strictObject({
  ...figures,
  ifItFlips: z.optional(z.strictObject(figures)),
} satisfies Record<keyof Expected, unknown>);

export const chunkSchema = z.strictObject({
  nodes: count,
  links: count,
  first: count,
  count,
  relabels: z.optional(count),
  endsSize: z.boolean(),
});

const counterexample = z.looseObject({
  nodes: count,
  links: amount,
  steps: count,
  shortest: z.boolean(),
  story: z.custom<Story>(isStory),
});

const witness = z.optional(z.strictObject({ nodes: count, steps: count, story: z.custom<Story>(isStory) }));

const outcome = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("failed"), evidence: counterexample }),
  z.strictObject({ kind: z.literal("reached"), witness }),
  z.strictObject({ kind: z.enum(["errored", "unknown"]), message: z.string(), trap: witness }),
  z.strictObject({ kind: z.enum(["abandoned", "deferred"]), message: z.string(), nodes: count }),
]);

export const resultSchema = z.strictObject({
  counts: z.strictObject({
    instances: amount,
    states: amount,
    transitions: amount,
    relabelled: amount,
    messages: cost,
    rounds: cost,
    expected: z.optional(expected),
  }),
  outcomes: z.array(z.tuple([z.string(), outcome])),
  evaluated: z.array(z.string()),
  exercised: z.array(z.string()),
  horizon: z.optional(z.strictObject({ min: amount, max: amount })),
  leftWithin: z.boolean(),
  complete: z.boolean(),
  methods: z.array(z.tuple([z.string(), z.array(z.string())])),
  inductions: z.array(
    z.tuple([
      z.string(),
      z.array(
        z.strictObject({ nodes: count, instances: amount, preStates: amount, counterexamples: amount }),
      ),
    ]),
  ),
  caveat: z.optional(z.string()),
  exhausted: z.boolean(),
  stop: z.optional(
    z.strictObject({ kind: z.enum(["limit", "error", "violation"]), message: z.optional(z.string()) }),
  ),
} satisfies Record<keyof ChunkResult, unknown>);

const jobSchema = z.strictObject({
  part: count,
  chunks: z.array(chunkSchema).check(z.minLength(1)),
  open: z.array(z.string()),
  defers: z.optional(z.boolean()),
  maxStates: z.optional(count),
} satisfies Record<keyof Job, unknown>);

const jobResultSchema = z.strictObject({
  chunks: z.array(resultSchema).check(z.minLength(1)),
  seconds: amount,
});

/** Returns the data itself, whose keys keep their order in a report. */
export function checked<T>(schema: z.ZodMiniType<T>, data: unknown, what: string): T {
  const { error } = schema.safeParse(data);
  if (error === undefined) return data as T;
  const [{ path, message }] = error.issues;
  throw new UserError(`${what} is malformed, at ${path.join(".") || "the top level"}: ${message}`);
}

export function packResult(result: ChunkResult): object {
  return {
    ...result,
    outcomes: [...result.outcomes],
    evaluated: [...result.evaluated],
    exercised: [...result.exercised],
    methods: [...result.methods].map(([name, used]) => [name, [...used]]),
    inductions: [...result.inductions],
  };
}

export function unpackResult(packed: z.infer<typeof resultSchema>): ChunkResult {
  return {
    ...packed,
    outcomes: new Map<string, PropertyOutcome>(packed.outcomes),
    evaluated: new Set(packed.evaluated),
    exercised: new Set(packed.exercised),
    methods: new Map(packed.methods.map(([name, used]) => [name, new Set(used)])),
    inductions: new Map(packed.inductions),
  };
}

export function packJobResult({ chunks, seconds }: JobResult): object {
  return { chunks: chunks.map(packResult), seconds };
}

export function readJobResult(data: unknown, job: Job): JobResult {
  const packed = checked(jobResultSchema, data, "a worker's result");
  const chunks = packed.chunks.map(unpackResult);
  if (chunks.length > job.chunks.length || chunks.slice(0, -1).some(changesCourse))
    throw new UserError("a worker's result does not fit its job");
  return { chunks, seconds: packed.seconds };
}

export function readJob(data: unknown, parts: readonly Part[]): Job {
  const job = checked(jobSchema, data, "the job");
  const part = parts[job.part];
  if (part === undefined || !fits(job, part)) throw new UserError("the job is not one of this sweep's");
  return job;
}

function fits({ chunks, open }: Job, part: Part): boolean {
  const [{ nodes }] = chunks;
  const [min, max] = sizesOf(part);
  if (nodes < min || nodes > max) return false;
  const candidates = countCandidates(part, nodes);
  return (
    chunks.every((chunk) => chunk.nodes === nodes && chunk.first + chunk.count <= candidates) &&
    open.every((wanted) => part.properties.some(({ name }) => name === wanted))
  );
}

/** By the rules of a counterexample file. */
function isStory(story: unknown): boolean {
  return Boolean(quietly(() => parseFile(fileText({ spec: { name: "" }, story: story as Story }).text)));
}
