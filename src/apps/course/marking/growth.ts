// Runs on networks that double in size, which every property is judged by. A worse order of growth may break a bound
// on messages only at sizes too costly for everyone to run, so only a submission that is heading past one goes further.
import { counted } from "../../../model/base/words.ts";
import type { Topology } from "../../../model/network/network.ts";
import type { Scope } from "../../../model/scope.ts";
import { STALLED, sizeOf, type Trial, type TrialRunner } from "./trial-runner.ts";
import { fits, messageBounds, type Series, type Shape, seriesOf, trialOn } from "./trials.ts";

/** Growth is projected up to this size. */
const MAX_NODES = 4096;
/** A bound may be tight, so a projection must pass it by this factor. */
const MARGIN = 1.25;
/** Doubling goes on while a run sends fewer messages than this. The next run aims straight at breaking the bound. */
const CHEAP = 2500;
/** The sizes to aim at lie this factor apart, and are multiples of `STRIDE` so that a shape's pattern fits them. */
const STEP = 1.04;
const STRIDE = 8;
/** No run with more messages, or a tenth as many channels, could be finished. */
const MAX_MESSAGES = 250_000;
/** What all the measuring runs may spend, and what following up one bound may, in multiples of the budget. */
const MEASURING = 10;
const FOLLOWING = 60;
/** A projection needs this many runs. */
const POINTS = 3;
/** With fewer steps than this, the assignment has turned measuring off. */
const MIN_TO_MEASURE = 10_000;

const UNMEASURED = "Its calls are too costly to see how its messages grow with the network.";

/** Finished runs on one shape, each on twice as many nodes as the last. */
interface Measured extends Series {
  readonly trials: readonly Trial[];
}

/** Runs each series of the scope's family. With `only`, it runs just those series, and judges just that property. */
export function measureGrowth(
  runner: TrialRunner,
  scope: Scope,
  budget: number,
  only?: { series: Series[]; name: string },
): Measured[] {
  let left = budget * MEASURING;
  return (only?.series ?? seriesOf(scope.family)).map((series, place) => {
    const trials: Trial[] = [];
    for (const n of series.sizes.filter((size) => fits(scope, size))) {
      const steps = trials.length < POINTS ? left / 2 : Math.min(left, budget) / 2;
      if (runner.isSettled) break;
      // Where calls are this costly already, the next run would only be cut.
      const isHopeless = 3 * (trials.at(-1)?.spent ?? 0) > steps;
      const trial = isHopeless
        ? undefined
        : run(runner, series.shape(n), steps, only ? [only.name] : runner.open);
      left -= trial?.spent ?? 0;
      if (trial?.ending !== "finished") {
        const isUnmeasured = !only && place === 0 && trials.length < POINTS && steps >= MIN_TO_MEASURE;
        if (isUnmeasured) runner.evidence.flag(openBounds(runner), UNMEASURED);
        break;
      }
      trials.push(trial);
    }
    return { ...series, trials };
  });
}

/** Tries to break each bound that the measured runs are heading past. Each has runs and a budget of its own. */
export function strainBounds(runner: TrialRunner, scope: Scope, measured: Measured[], budget: number): void {
  for (const name of openBounds(runner)) {
    const suspects = measured.filter(({ trials }) => isAtRisk(runner, trials, name));
    if (suspects.length === 0) continue;
    runner.startAfresh();
    const series = suspects.flatMap(({ variants = [], sizes }) =>
      variants.map((shape) => ({ shape, sizes })),
    );
    suspects.push(...measureGrowth(runner, scope, budget, { series, name }));
    // The shape with the steepest growth goes first, since it breaks the bound soonest.
    const steepness = ({ trials }: Measured) => projected(trials, MAX_NODES);
    let left = budget * FOLLOWING;
    for (const suspect of suspects.sort((a, b) => steepness(b) - steepness(a)))
      left -= follow(runner, scope, suspect, name, left);
  }
}

/** Runs larger networks until the bound breaks or is no longer at risk. Returns the steps that it took. */
function follow(runner: TrialRunner, scope: Scope, suspect: Measured, name: string, budget: number): number {
  const [shape, trials] = [suspect.shape, [...suspect.trials]];
  let spent = 0;
  while (isAtRisk(runner, trials, name)) {
    const last = trials[trials.length - 1];
    const doubles = last.sent < CHEAP;
    const n = doubles ? 2 * sizeOf(last) : breakingSize(runner, shape, trials, name);
    if (n !== undefined && !fits(scope, n)) break;
    const trial = n === undefined ? undefined : run(runner, shape(n), (budget - spent) / 2, [name]);
    spent += trial?.spent ?? 0;
    // A bound that the run broke is settled, or else the reference breaks it too at this size.
    if (trial?.result.outcomes.has(name)) break;
    if (doubles && trial?.ending === "finished") {
      trials.push(trial);
      continue;
    }
    // A run that sent far less than was projected shows that the growth has levelled off.
    const levelled = trial?.ending === "finished" && trial.sent < projected(trials, sizeOf(trial)) / MARGIN;
    const caveat = `Up to ${counted(sizeOf(last), "node")}, its messages grow faster than their bound, though no run broke it.`;
    if (!levelled) runner.evidence.flag([name], caveat);
    break;
  }
  return spent;
}

function run(runner: TrialRunner, network: Topology, steps: number, names: string[]): Trial {
  const trial = runner.run(trialOn(network, runner.part, network.n), steps, { names, overtime: steps });
  if (trial.ending === "exhausted" || (trial.ending === "cut" && trial.stalled))
    runner.evidence.flag(names, STALLED);
  runner.takeExtra(trial);
  return trial;
}

/** The least size at which the projection passes the bound, if a run of that size could be finished. */
function breakingSize({ part }: TrialRunner, shape: Shape, trials: Trial[], name: string) {
  const next = (n: number) => Math.ceil((n * STEP) / STRIDE) * STRIDE;
  for (let n = next(sizeOf(trials[trials.length - 1])); n <= MAX_NODES; n = next(n)) {
    const [network, messages] = [shape(n), projected(trials, n)];
    if (messages > MAX_MESSAGES || network.channelCount > MAX_MESSAGES / 10) break;
    if (messages > STEP * Math.max(...messageBounds(part, network, name))) return n;
  }
  return undefined;
}

function openBounds({ part, open, isSettled }: TrialRunner): string[] {
  const bounds = part.properties.filter(({ checks }) => checks.some(({ kind }) => kind === "messages"));
  return isSettled ? [] : bounds.map(({ name }) => name).filter((name) => open.includes(name));
}

/** Whether the runs are heading past a bound that has held so far. */
function isAtRisk(runner: TrialRunner, trials: readonly Trial[], name: string): boolean {
  const bound = ({ instance }: Trial) => Math.min(...messageBounds(runner.part, instance.network, name));
  const isHeadingPast = projected(trials, MAX_NODES) > MARGIN * projected(trials, MAX_NODES, bound);
  return isHeadingPast && openBounds(runner).includes(name);
}

/**
 * A count on `n` nodes, from its last three values, or 0 if there are fewer. With each doubling, the count for each
 * node rises by the same amount under n log n, and by twice the last rise under n².
 */
function projected(trials: readonly Trial[], n: number, count = ({ sent }: Trial) => sent): number {
  if (trials.length < POINTS) return 0;
  const [first, second, third] = trials.slice(-POINTS).map((trial) => count(trial) / sizeOf(trial));
  const rise = Math.max(0, third - second);
  const factor = second > first ? Math.min(4, rise / (second - first)) : 2;
  const doublings = Math.log2(n / sizeOf(trials[trials.length - 1]));
  const rises = Math.abs(factor - 1) < 1e-6 ? doublings : (factor * (factor ** doublings - 1)) / (factor - 1);
  return n * (third + rise * rises);
}
