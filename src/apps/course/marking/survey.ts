// How often a submission that is not wholly right does work. No verdict rests on these runs, only partial marks.

import { drawInstance } from "../../../check/arbitraries.ts";
import { ChunkRunner } from "../../../check/chunk-runner.ts";
import { type Instance, sizesOf } from "../../../check/chunks.ts";
import { type Part, plan } from "../../../check/plan.ts";
import type { ChunkResult } from "../../../check/tally.ts";
import { needsWitness } from "../../../check/verdict-of.ts";
import type { Assignment } from "../../../model/assignment.ts";
import { range } from "../../../model/base/arrays.ts";
import { Random } from "../../../model/base/random.ts";
import { isAlmostSure, isLiveness, type PropertyDefinition } from "../../../model/check.ts";
import { allOf, terminates } from "../../../model/properties.ts";
import { NO_EXCEPTION, withAutomaton } from "../../../model/spec.ts";
import type { Sandbox } from "../../../platform/sandbox/sandbox.ts";
import type { Share } from "./evidence.ts";
import { familyScope, randomTrial, tellingSize, withUids } from "./trials.ts";

const NETWORKS = 12;
/** A scope of given networks gets more runs. They are small as a rule, and few runs show the faults that matter. */
const GIVEN_RUNS = 40;
/** On smaller networks, a rule that looks only a hop or two away is too often right. */
const UP_TO_NODES = 12;
const SIZES = 4;
/** Of this many random networks the widest is taken, since in a star or a dense graph all nodes are near. */
const DRAWS = 3;
const SEED = 2;
/** The runs get equal parts of this many times the sampling budget. */
const TIMES_THE_BUDGET = 4;
const MAX_EVENTS = 3000;
/** The survey looks for loops itself, so that one property's share does not depend on another's failure. */
const NO_LOOP = allOf("a sample run has no loop", [terminates()]);

/** For each property, and for the job, the share of the sample networks on which it held. */
export function survey(assignment: Assignment, sandbox: Sandbox): Record<string, Share> {
  const { job, scope, budgets } = assignment;
  const graded = assignment.spec.properties.filter((property) => !needsWitness(property));
  const base = { ...withAutomaton(assignment.spec, sandbox.automaton), scope };
  const parts = plan({ ...base, properties: [...graded, ...(job ? [job] : [])] }, {});
  const { log } = sandbox;
  const shares = parts.flatMap((own) => {
    const judged = [...new Set([...own.properties, ...(job ? [job] : [])])];
    const part = { ...own, properties: judged.some(isLiveness) ? [...judged, NO_LOOP] : judged };
    const names = part.properties.map(({ name }) => name);
    const spec = { ...base, properties: part.properties };
    const options = { keepGoing: true, maxStates: MAX_EVENTS, marksValues: false };
    const runner = new ChunkRunner(spec, options, sandbox.host);
    const sample = sampleNetworks(assignment, part);
    const steps = (budgets.sampling * TIMES_THE_BUDGET) / sample.length;
    const runs: string[][] = [];
    let cut = 0;
    for (const instance of sample) {
      sandbox.begin(steps, undefined, instance.network.maxUid);
      const result = runner.run(part, [instance], names);
      const held = heldIn(result, part.properties);
      if (result.stop) cut++;
      runs.push(job && !held.includes(job.name) ? [] : held);
    }
    return own.properties.map(({ name }) => {
      const right = runs.filter((held) => held.includes(name)).length;
      return [name, { right, tried: runs.length, cut }] as const;
    });
  });
  sandbox.log = log;
  return Object.fromEntries(shares);
}

function sampleNetworks({ randomNodes }: Assignment, part: Part): Instance[] {
  const scope = familyScope(part);
  if (scope === undefined) return range(GIVEN_RUNS).map((number) => drawInstance(part, SEED, number, 1));
  const maxNodes = Math.max(scope.maxNodes, Math.min(UP_TO_NODES, randomNodes));
  const [min, max] = sizesOf({ ...part, networks: { ...scope, maxNodes } });
  return range(NETWORKS).map((number) => {
    const n = Math.max(min, tellingSize(part), max - (number % SIZES));
    const trial = range(scope.family.endsWith("rings") ? 1 : DRAWS)
      .map((draw) => randomTrial(part, scope, n, number * DRAWS + draw))
      .reduce((widest, next) => (next.network.diam > widest.network.diam ? next : widest));
    // Uids are shuffled and shifted, since sorted ones have one local maximum, and a fixed start tells a node its rank.
    const pool = scope.uids ? [...new Set(trial.network.uids)] : range(n).map((i) => 10 + number + i);
    const uids = new Random(number).shuffled(pool);
    return withUids(trial, (rank) => uids[rank]);
  });
}

/** A run that throws or cannot be finished is right about nothing. */
function heldIn({ outcomes, stop }: ChunkResult, properties: readonly PropertyDefinition[]): string[] {
  if (stop || outcomes.has(NO_EXCEPTION)) return [];
  const loops = outcomes.get(NO_LOOP.name)?.kind === "failed";
  const holds = (property: PropertyDefinition) => {
    const outcome = outcomes.get(property.name);
    // A loop that broke a liveness property would have been reported as its failure. The other kinds need an end.
    const isExcused = loops && isLiveness(property) && !property.checks.some(isAlmostSure);
    return outcome === undefined || (isExcused && outcome.kind === "unknown");
  };
  return properties.filter(holds).map(({ name }) => name);
}
