// Puts bounds on messages to the sizes at which a worse order of growth breaks them. Those are too costly for everyone
// to run, so small sizes are measured first, and only a submission that is heading past a bound goes further.
import { counted } from "../base/words.ts";
import type { Scope } from "../model/scope.ts";
import type { Topology } from "../network/network.ts";
import { type Shape, seriesOf } from "./hard-networks.ts";
import { STALLED } from "./required-runs.ts";
import type { Trial, TrialRunner } from "./trial-runner.ts";
import { familyScope, fits, messageBounds, trialOn } from "./trials.ts";

/** How far ahead growth is projected. */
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
/** In multiples of the budget: for all the runs that measure, and for following up all the suspects. */
const MEASURING = 10;
const FOLLOWING = 60;
/** The runs that a projection needs. */
const POINTS = 3;
/** With fewer steps than this, the assignment has turned measuring off. */
const MIN_TO_MEASURE = 10_000;

const UNMEASURED = "Its calls are too costly to see how its messages grow with the network.";

/** Finished runs on one shape, each on twice as many nodes as the last. */
interface Measured {
  readonly shape: Shape;
  readonly trials: Trial[];
}

export function strainBounds(runner: TrialRunner, budget: number): void {
  const scope = familyScope(runner.part);
  if (scope === undefined) return;
  const series = seriesOf(scope.family);
  let measuring = budget * MEASURING;
  const measured = (shape: Shape, sizes: readonly number[]): Measured => {
    const trials: Trial[] = [];
    for (const n of sizes.filter((size) => fits(scope, size))) {
      const steps = trials.length < POINTS ? measuring / 2 : Math.min(measuring, budget) / 2;
      if (openBounds(runner).length === 0) break;
      // Where calls are this costly already, the next run would only be cut.
      const isHopeless = 3 * (trials.at(-1)?.spent ?? 0) > steps;
      const trial = isHopeless ? undefined : run(runner, shape(n), steps, runner.open);
      measuring -= trial?.spent ?? 0;
      if (trial?.ending === "finished") {
        trials.push(trial);
        continue;
      }
      const isUnmeasured =
        shape === series[0].shape && trials.length < POINTS && (isHopeless || trial !== undefined);
      if (isUnmeasured && steps >= MIN_TO_MEASURE) runner.evidence.flag(openBounds(runner), UNMEASURED);
      break;
    }
    return { shape, trials };
  };
  const suspects = series.flatMap(({ shape, sizes, variants = [] }) => {
    const first = measured(shape, sizes);
    return atRisk(runner, first).length === 0
      ? []
      : [first, ...variants.map((each) => measured(each, sizes))];
  });
  // The steepest breaks the bound soonest.
  const steepness = ({ trials }: Measured) => projected(trials, MAX_NODES);
  let left = budget * FOLLOWING;
  for (const suspect of suspects.toSorted((a, b) => steepness(b) - steepness(a)))
    left -= follow(runner, scope, suspect, left);
}

/** Runs larger networks until the bounds break or are no longer at risk. Returns the steps that it took. */
function follow(runner: TrialRunner, scope: Scope, suspect: Measured, budget: number): number {
  const { shape, trials } = suspect;
  let spent = 0;
  for (let names = atRisk(runner, suspect); names.length > 0; names = atRisk(runner, suspect)) {
    const last = trials[trials.length - 1];
    const doubles = last.sent < CHEAP;
    const n = doubles ? 2 * sizeOf(last) : breakingSize(runner, suspect, names);
    if (n !== undefined && !fits(scope, n)) break;
    const trial = n === undefined ? undefined : run(runner, shape(n), (budget - spent) / 2, names);
    if (n !== undefined && trial === undefined) break;
    spent += trial?.spent ?? 0;
    if (doubles && trial?.ending === "finished") {
      trials.push(trial);
      continue;
    }
    // A run that sent far less than was projected shows that the growth has levelled off.
    const levelled = trial?.ending === "finished" && trial.sent < projected(trials, sizeOf(trial)) / MARGIN;
    const caveat = `Up to ${counted(sizeOf(last), "node")}, its messages grow faster than their bound, though no run broke it.`;
    if (!levelled) runner.evidence.flag(names, caveat);
    break;
  }
  return spent;
}

/** Nothing if the network is beyond what the assignment is meant for. */
function run(runner: TrialRunner, network: Topology, steps: number, names: string[]): Trial | undefined {
  const trial = runner.run(trialOn(network, runner.part, network.n), steps, { names, overtime: steps });
  if (trial.ending === "exhausted" || (trial.ending === "cut" && trial.stalled))
    runner.evidence.flag(names, STALLED);
  return runner.takeExtra(trial) ? trial : undefined;
}

function breakingSize(
  { part }: TrialRunner,
  { shape, trials }: Measured,
  names: string[],
): number | undefined {
  const next = (n: number) => Math.ceil((n * STEP) / STRIDE) * STRIDE;
  for (let n = next(sizeOf(trials[trials.length - 1])); n <= MAX_NODES; n = next(n)) {
    const [network, messages] = [shape(n), projected(trials, n)];
    if (messages > MAX_MESSAGES || network.channelCount > MAX_MESSAGES / 10) break;
    if (messages > STEP * Math.max(...messageBounds(part, names, network))) return n;
  }
  return undefined;
}

function openBounds({ part, open, isSettled }: TrialRunner): string[] {
  const bounds = part.properties.filter(({ checks }) => checks.some(({ kind }) => kind === "messages"));
  return isSettled ? [] : bounds.map(({ name }) => name).filter((name) => open.includes(name));
}

/** The bounds that the runs are heading past. */
function atRisk(runner: TrialRunner, { trials }: Measured): string[] {
  return openBounds(runner).filter((name) => {
    const bound = ({ instance }: Trial) => Math.min(...messageBounds(runner.part, [name], instance.network));
    return projected(trials, MAX_NODES) > MARGIN * projected(trials, MAX_NODES, bound);
  });
}

const sizeOf = ({ instance }: Trial) => instance.network.n;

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
