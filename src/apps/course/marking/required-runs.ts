// The random and stress runs. One that the budget cuts is taken up again, and is never counted as a pass.

import type { Instance } from "../../../check/chunks.ts";
import { on } from "../../../check/explain.ts";
import { counted } from "../../../model/base/words.ts";
import type { PropertyDefinition } from "../../../model/check.ts";
import { STALLED, sizeOf, type Trial, type TrialRunner } from "./trial-runner.ts";
import { messageBounds, randomTrials, stressTrials, withUids } from "./trials.ts";

/** The share of the sampling budget for the random runs, where there are stress runs too. */
const RANDOM_SHARE = 0.25;
/** A random run may spend at least one in this many of the steps left: finishing a few beats starting them all. */
const RANDOM_AT_LEAST = 6;
/** A stress run may spend this many times its share on top, while its messages add up towards a bound. */
const OVERTIME = 10;
/** The runs that were cut get this many times the sampling budget to finish. */
const RESERVE = 8;
/** The reserve is larger while too few runs have finished to say anything. */
const LAST_RESERVE = 32;
/** The reserve is given out in slices of this share of the budget, so that an endless run is noticed early. */
const SLICE = 0.25;
/** A run that has sent so many times its bound, and some more for the smallest networks, is not waited for. */
const TIMES_THE_BOUND = 4;
const SLACK = 200;

const CUT = "The budget cut runs short, so only small networks were tried to the end.";

/** `unsearched` are runs on the networks that the search did not reach. */
export function makeRequiredRuns(runner: TrialRunner, unsearched: readonly Instance[], budget: number): void {
  const { assignment, part, spec, evidence } = runner;
  const stress = stressTrials(assignment, part);
  const random = [...unsearched, ...randomTrials(assignment, part)];
  const small = shareOut(runner, random, stress.length > 0 ? budget * RANDOM_SHARE : budget, false);
  const large = shareOut(runner, stress, budget * (1 - RANDOM_SHARE) + small.left, true);
  // Under a horizon every run ends, so a large one that was cut is excused: merely counting rounds costs n² calls.
  const isExcused = (trial: Trial) => spec.horizon !== undefined && sizeOf(trial) > assignment.randomNodes;
  for (const trial of large.cut.filter(isExcused)) {
    runner.count(trial);
    if (trial.stalled) evidence.flag(trial.names, STALLED);
  }
  const owed = [...small.cut, ...large.cut.filter((trial) => !isExcused(trial))];
  finish(runner, owed, budget);
}

/** Makes each run with its share of the budget, so that no run uses up all that is left. */
function shareOut(runner: TrialRunner, instances: readonly Instance[], budget: number, isStress: boolean) {
  const cut: Trial[] = [];
  let left = budget;
  let weight = instances.reduce((sum, { network }) => sum + network.n ** 2, 0);
  for (const instance of instances) {
    if (runner.open.length === 0) break;
    const { n } = instance.network;
    const share = Math.max(left * (n ** 2 / weight), left / (isStress ? instances.length : RANDOM_AT_LEAST));
    weight -= n ** 2;
    // Cutting off a run that is busy sending would let a costly state hide a broken bound.
    const trial = runner.run(instance, share, { overtime: isStress ? OVERTIME * share : 0 });
    left -= Math.min(share, trial.spent);
    runner.learn(trial);
    if (trial.ending === "finished") runner.count(trial);
    else cut.push(trial);
  }
  return { cut, left };
}

/** Continues the runs that were cut, the smallest first, out of the reserve. */
function finish(runner: TrialRunner, cut: readonly Trial[], budget: number): void {
  const { evidence, part } = runner;
  let spent = 0;
  let sawEndlessRun = false;
  const mayGoOn = () => {
    const reserve = runner.open.some((name) => evidence.isThin(name)) ? LAST_RESERVE : RESERVE;
    return !runner.isSettled && spent < budget * (sawEndlessRun ? 1 : reserve);
  };
  for (let trial of cut.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    // An array indexed by uid makes large uids costly, and that is no fault.
    const instance = part.givens.uids ? trial.instance : withUids(trial.instance, (rank) => rank + 1);
    while (trial.ending === "cut" && !isOverlong(runner, trial, TIMES_THE_BOUND) && mayGoOn()) {
      trial = runner.run(instance, budget * SLICE);
      runner.learn(trial);
      spent += trial.spent;
      // Then a limit other than the budget stopped it, and would again.
      if (trial.spent < budget * SLICE) break;
    }
    runner.count(trial);
    if (trial.ending === "finished") continue;
    evidence.flag(trial.names, CUT);
    if (!isOverlong(runner, trial, 1)) continue;
    sawEndlessRun = true;
    markEndUnknown(runner, trial);
  }
}

/** Whether a run was cut for its length, and not for the cost of its calls. */
function isOverlong({ spec, part }: TrialRunner, { instance, sent, result }: Trial, times: number): boolean {
  if (spec.horizon !== undefined) return false;
  const { network } = instance;
  const bounds = messageBounds(part, network);
  const usual = SLACK + network.n * (network.n + network.channelCount);
  if (bounds.length === 0) return result.counts.transitions > 5 * times * usual;
  return (
    Math.max(sent, result.counts.transitions - usual) > times * Math.max(...bounds) + (times - 1) * SLACK
  );
}

function markEndUnknown({ part, evidence }: TrialRunner, { instance, sent, result }: Trial): void {
  const length = `${counted(result.counts.transitions, "step")} and ${counted(sent, "message")}`;
  const message = on(instance.network, `a run is still going after ${length}`);
  const unknown = { kind: "unknown", message } as const;
  for (const { name } of part.properties.filter(needsEnd))
    if (evidence.isNews(name, unknown)) evidence.outcomes.set(name, unknown);
}

/** Whether only a run that ends, or goes round a loop, can show that it holds. */
function needsEnd({ checks }: PropertyDefinition): boolean {
  return checks.some(
    (check) =>
      check.kind === "terminates" || check.kind === "liveness" || ("when" in check && check.when === "end"),
  );
}
