// How often a submission that is not wholly right does work. No verdict rests on these runs, only partial marks.
import { range } from "../base/arrays.ts";
import type { ChunkResult } from "../check/chunk-result.ts";
import { ChunkRunner } from "../check/chunk-runner.ts";
import { type Instance, sizesOf } from "../check/chunks.ts";
import { drawInstance } from "../check/fuzz/draw.ts";
import { type Part, plan } from "../check/plan.ts";
import { needsWitness } from "../check/verdict-of.ts";
import type { Assignment } from "../model/assignment.ts";
import { isLiveness, type PropertyDefinition } from "../model/check.ts";
import { NO_EXCEPTION, withAutomaton } from "../model/spec.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { needsEnd, type Share } from "./evidence.ts";
import { shuffledLine } from "./hard-networks.ts";
import { familyScope, randomTrial, tellingSize, trialOn, withUids } from "./trials.ts";

const NETWORKS = 40;
/** On smaller networks alone, too much works by luck. */
const UP_TO_NODES = 7;
/** In this share of them, uids may be chosen to trip code up. The rest have uids 1 to n. */
const ODD_UIDS = 0.25;
const SEED = 2;
/** A run may take this share of the sampling budget, and all of them twice that budget. */
const SHARE_A_RUN = 0.1;
const TIMES_THE_BUDGET = 2;
const MAX_EVENTS = 3000;

/** By property, and for the job. */
export function survey(assignment: Assignment, sandbox: Sandbox): Record<string, Share> {
  const { job, scope, budgets } = assignment;
  const graded = assignment.spec.properties.filter((property) => !needsWitness(property));
  const base = { ...withAutomaton(assignment.spec, sandbox.automaton), scope };
  const parts = plan({ ...base, properties: [...graded, ...(job ? [job] : [])] }, {});
  const { log } = sandbox;
  const shares = parts.flatMap((own) => {
    const part = { ...own, properties: [...new Set([...own.properties, ...(job ? [job] : [])])] };
    const names = part.properties.map(({ name }) => name);
    const spec = { ...base, properties: part.properties };
    const runner = new ChunkRunner(spec, { keepGoing: true, maxStates: MAX_EVENTS }, sandbox.host);
    const limit = sandbox.spent + budgets.sampling * TIMES_THE_BUDGET;
    const runs: string[][] = [];
    let cut = 0;
    for (const instance of sampleNetworks(assignment, part)) {
      if (sandbox.spent > limit) break;
      sandbox.begin(budgets.sampling * SHARE_A_RUN, undefined, instance.network.maxUid);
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

/** The sizes take turns, so that the share is fair even where the budget ends the survey early. */
function sampleNetworks({ randomNodes }: Assignment, part: Part): Instance[] {
  const scope = familyScope(part);
  if (scope === undefined) return range(NETWORKS).map((number) => drawInstance(part, SEED, number, 1));
  const wider = { ...scope, maxNodes: Math.max(scope.maxNodes, Math.min(UP_TO_NODES, randomNodes)) };
  const [min, max] = [Math.max(scope.minNodes, tellingSize(part)), sizesOf({ ...part, networks: wider })[1]];
  const sizes = max - min + 1;
  const hasLines = ["graphs", "digraphs"].includes(scope.family) && scope.uids === undefined && min > 2;
  return range(NETWORKS).map((number) => {
    const [n, lap] = [min + (number % sizes), Math.floor(number / sizes)];
    // Random graphs this small are so dense that asking the neighbours once often works.
    if (hasLines && lap % 2 === 1) return trialOn(shuffledLine(scope.family, n, number), part, number);
    const trial = randomTrial(part, scope, n, number);
    const isPlain = number >= NETWORKS * ODD_UIDS && scope.uids === undefined;
    return isPlain ? withUids(trial, (rank) => rank + 1) : trial;
  });
}

/** A run that throws or cannot be finished is right about nothing. */
function heldIn({ outcomes, stop }: ChunkResult, properties: readonly PropertyDefinition[]): string[] {
  if (stop || outcomes.has(NO_EXCEPTION)) return [];
  const loops = [...outcomes.values()].some(
    (outcome) => outcome.kind === "failed" && outcome.evidence.story.loopsTo !== undefined,
  );
  return properties
    .filter((property) => !outcomes.has(property.name))
    .filter((property) => !loops || isLiveness(property) || !needsEnd(property))
    .map(({ name }) => name);
}
