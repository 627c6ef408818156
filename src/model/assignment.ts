import { UserError } from "./base/errors.ts";
import { listed } from "./base/words.ts";
import { isInduction, isProperty, isReachability, type PropertyDefinition } from "./check.ts";
import type { Property } from "./properties.ts";
import { checkScope, given, type Scope } from "./scope.ts";
import { hasActions } from "./signature.ts";
import { checkProperties, isSpec, type Spec } from "./spec.ts";
import { refuseUnknownKeys, requireFunction } from "./validate.ts";
import { isRecord, showKind } from "./value/show.ts";
import type { View } from "./views.ts";

/** Every budget counts steps and not time, so a grade is the same on any machine. A step is about one handler call. */
export interface Budgets {
  /** Steps for the exhaustive search. Where they run out, the rest is sampled. */
  readonly search: number;
  /** States of one instance, in that search. */
  readonly states: number;
  /** Steps for the random and stress runs together. A stress run gets more while it nears a bound on messages. */
  readonly sampling: number;
  /** The unit of steps for the runs on large networks, and those that try large uids and the submission's own constants. */
  readonly probing: number;
  /** Random runs. */
  readonly runs: number;
}

/** Unless a scope has its own range, uids run from 0 to this. So -1, 1e9 and Infinity are safe as "no uid". */
export const MAX_UID = 999_999_999;

const DEFAULT_BUDGETS: Budgets = {
  search: 40_000,
  states: 50_000,
  sampling: 30_000,
  probing: 35_000,
  runs: 30,
};

export interface AssignmentDefinition<Output = unknown> extends MarkingDefinition {
  /** Its `properties` are graded. Its `proof` is not. */
  readonly spec: Spec;
  /** The points of each property. One that is left out is worth 1. */
  readonly points?: Readonly<Record<string, number>>;
  /** Properties of which students see nothing. */
  readonly hidden?: readonly string[];
  /** A kit's copy has this in place of the hidden properties, so that the feedback still says that there are some. */
  readonly hidesMore?: boolean;
  /** What is searched exhaustively. The spec's scope by default. */
  readonly scope?: Scope;
  /** The largest of the random networks. 12 by default. */
  readonly randomNodes?: number;
  /** Sizes at which to run the hardest orders of uids, for bugs that only a large network shows. */
  readonly stressNodes?: readonly number[];
  readonly budgets?: Partial<Budgets>;
  /**
   * Something that any real attempt achieves in some run, such as electing a leader. Without it, and without
   * sending a message and changing an output, a submission earns nothing: it would pass safety by doing nothing.
   */
  readonly attempt?: {
    readonly name: string;
    readonly predicate: (view: View<unknown, unknown, Output>) => boolean;
  };
  /** What a run must show to count as doing the job, for `needsJob` and `partial`. It has no points of its own. */
  readonly job?: Property<View<unknown, unknown, Output>>;
}

export interface Assignment
  extends Required<Omit<AssignmentDefinition, "attempt" | "budgets" | "job" | keyof Marking>>,
    Marking {
  readonly job?: PropertyDefinition;
  readonly kind: "assignment";
  readonly budgets: Budgets;
  readonly attempt?: AssignmentDefinition["attempt"];
}

const KEYS =
  "spec points hidden hidesMore scope randomNodes stressNodes budgets attempt job requires needsJob partial".split(
    " ",
  );

export function assignment<Output = unknown>(definition: AssignmentDefinition<Output>): Assignment {
  refuseUnknownKeys(definition, KEYS, "assignment()");
  const {
    spec,
    points = {},
    hidden = [],
    randomNodes = 12,
    stressNodes = [],
    budgets = {},
    attempt,
    job,
  } = definition;
  if (!isSpec(spec)) throw new UserError(`an assignment needs a spec from spec(), not ${showKind(spec)}`);
  const isMachine = spec.automaton.kind === "machine";
  const hasScope = [definition, spec, ...spec.properties].some(({ scope }) => scope !== undefined);
  if (isMachine && (hasScope || !hasActions(spec.automaton.handlers)))
    throw new UserError("a machine that is graded must have actions, and no scope");
  const scope = isMachine
    ? given({ name: "its one instance", networks: ["1"] })
    : (definition.scope ?? spec.scope);
  if (scope === undefined) throw new UserError("an assignment needs a scope, of its own or from its spec");
  checkScope(scope);
  if (spec.properties.length === 0)
    throw new UserError("an assignment needs a spec with properties to grade");
  if (spec.properties.some(isInduction))
    throw new UserError(
      "an induction is about one automaton's states, so it cannot be graded: put it in proof",
    );
  const marking = markingOf(definition, hidden, job !== undefined);
  const marked = [
    ...Object.entries(marking.requires).flat(2),
    ...marking.needsJob,
    ...Object.keys(marking.partial),
  ];
  checkNames([...Object.keys(points), ...hidden, ...marked], spec.properties);
  if (job !== undefined) checkJob(job, spec);
  refuseUnknownKeys(budgets, Object.keys(DEFAULT_BUDGETS), "budgets");
  if (!Object.values(points).every((worth) => Number.isFinite(worth) && worth >= 0))
    throw new UserError("points must be numbers from 0");
  const counts = [randomNodes, ...stressNodes, ...Object.values(budgets)];
  if (!counts.every((count) => Number.isInteger(count) && count >= 1))
    throw new UserError("randomNodes, stressNodes and budgets must be whole numbers from 1");
  if (attempt) requireFunction(attempt.predicate, "an attempt's predicate");
  return Object.freeze({
    kind: "assignment",
    spec,
    points: Object.fromEntries(
      spec.properties.map(({ name }) => [name, Object.hasOwn(points, name) ? points[name] : 1]),
    ),
    hidden,
    hidesMore: definition.hidesMore ?? false,
    scope,
    randomNodes,
    stressNodes,
    budgets: { ...DEFAULT_BUDGETS, ...budgets },
    attempt: attempt as Assignment["attempt"],
    job,
    ...marking,
  });
}

function checkJob(job: unknown, spec: Spec): void {
  if (!isProperty(job) || job.scope || job.expectedFalse || isReachability(job) || isInduction(job))
    throw new UserError(
      "a job is a property that one run can break, such as atEnd(…), with no scope of its own",
    );
  checkProperties({ ...spec, properties: [...spec.properties, job], proof: [] });
}

export function isAssignment(value: unknown): value is Assignment {
  return Object(value).kind === "assignment";
}

function checkNames(names: readonly string[], properties: readonly PropertyDefinition[]): void {
  const unknown = names.find((name) => !properties.some((property) => property.name === name));
  if (unknown === undefined) return;
  throw new UserError(
    `the spec has no property "${unknown}" to grade. It has ${listed(properties.map(({ name }) => `"${name}"`))}`,
  );
}

/** How a property's points depend on the other properties, and on the job. The strings are names of properties. */
export interface Marking {
  /** A property earns nothing unless these others hold. */
  readonly requires: Readonly<Record<string, readonly string[]>>;
  /** These earn their points only as far as the submission does the job. */
  readonly needsJob: readonly string[];
  /** The most that a broken property can earn, as a fraction of its points. */
  readonly partial: Readonly<Record<string, number>>;
}

export interface MarkingDefinition extends Partial<Omit<Marking, "requires">> {
  /** A property earns nothing unless these others hold. */
  readonly requires?: Readonly<Record<string, string | readonly string[]>>;
}

/** Doing the job on up to `none` of the sample networks counts for nothing. From `full` on, it counts in full. */
export const JOB_SHARES = { none: 0.2, full: 0.5 };

function markingOf(
  { requires = {}, needsJob = [], partial = {} }: MarkingDefinition,
  hidden: readonly string[],
  hasJob: boolean,
): Marking {
  if (!isRecord(requires) || !isRecord(partial) || !Array.isArray(needsJob))
    throw new UserError("requires and partial are objects by property, and needsJob is a list of properties");
  if (!Object.values(partial).every((most) => Number.isFinite(most) && most >= 0 && most < 1))
    throw new UserError(
      "partial gives the fraction of its points that a broken property can earn: from 0, and below 1",
    );
  if (needsJob.length > 0 && !hasJob) throw new UserError("needsJob goes with a job");
  const lists = Object.entries(requires).map(([name, others]) => [name, [others].flat()] as const);
  for (const [name, others] of lists) {
    const secret = others.find((other) => hidden.includes(other));
    if (secret !== undefined && !hidden.includes(name))
      throw new UserError(`"${name}" cannot require the hidden "${secret}": its mark would give that away`);
  }
  return { requires: Object.fromEntries(lists), needsJob, partial };
}
