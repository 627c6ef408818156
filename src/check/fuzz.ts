import { SCHEDULE_KINDS, type Schedule } from "../engine/runs/scheduler.ts";
import { LimitReached, UserError } from "../model/base/errors.ts";
import { Random } from "../model/base/random.ts";
import { counted, grouped } from "../model/base/words.ts";
import { isLiveness } from "../model/check.ts";
import type { Topology } from "../model/network/network.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { decodeFrozen } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import { worst } from "../model/verdict.ts";
import type { Story } from "../trace/story.ts";
import type { Host } from "../usercode/host.ts";
import { drawInstance, refuseHugeNetworks } from "./arbitraries.ts";
import { ChunkRunner, type SweepOptions } from "./chunk-runner.ts";
import { type Instance, sizesOf } from "./chunks.ts";
import { type MinimizeOptions, minimizeStory } from "./minimize-story.ts";
import type { PartCheck } from "./part-check.ts";
import { isScope, NO_NETWORK, type Part, plan, type Selection } from "./plan.ts";
import type { PropertyResult, SpecResult } from "./results.ts";
import { describeSearched, SpecCheck } from "./spec-check.ts";

const DEFAULT_MAX_NODES = 100;
const DEFAULT_MAX_COMPLETE = 20;
/** A machine lists every successor of a state, and their number can grow exponentially with the network. */
const DEFAULT_MAX_FOR_MACHINE = 10;

/** The first runs are blind. They are all that is made by default, except on a fixed cluster or a machine with no scope. */
const BLIND_RUNS = 100;
/** There the default effort is counted in steps, so that a seed gives the same result on any computer. */
const DEFAULT_STEPS = 1_500_000;
/** Starting a run takes about as long as this many steps. */
const STEPS_CHARGED_PER_RUN = 10;
const SMALL_CLUSTER = 5;
const LOOP_SEARCH_STATES = 20_000;
/** Later runs are guided, in batches. A blind run comes between two batches while those have this share of the steps. */
const BATCH = 200;
const GUIDED_SHARE = 0.8;
/** On a larger network nearly every step reaches something new, so that is no guide. */
const MAX_GUIDED_NODES = 10;

export interface Sampling extends Selection, Pick<SweepOptions, "keepGoing" | "maxStates"> {
  /** Without it, the effort is the default one. */
  readonly runs?: number;
  readonly seed: number;
  /** The schedule of every run, in place of a random one. */
  readonly schedule?: Schedule;
  /** Each node's input on the spec's own scope, in place of random ones. */
  readonly nodeInputs?: readonly unknown[];
  /** It is told before each run how many are done, their share of the effort, its size, and why the count started again. */
  readonly onRun?: (done: number, share: number, nodes: number, purpose?: string) => void;
}

/** Random runs on random networks, judged by the same properties as a search. */
export class Fuzz extends SpecCheck {
  /** The run on the spec's own scope, whether or not it failed, if `run` was told to record it. */
  story: Story | undefined;
  /** The length of each run that was given up before its end. */
  private readonly cutRuns: number[] = [];
  /** The guided runs on the spec's own scope. */
  private guided = { runs: 0, steps: 0 };
  private searchedForLoops = false;

  constructor(
    spec: Spec,
    private readonly options: Sampling,
    private readonly host: Host,
  ) {
    super(spec, options, "sampled", sizeBeyondTheScope(spec, options));
    for (const { part } of this.passes) {
      if (isScope(part.networks)) refuseHugeNetworks(part.networks, sizesOf(part)[1]);
    }
  }

  run({ records = false } = {}): void {
    for (const pass of this.passes) {
      try {
        // A runner shortens its runs after an endless one. Each part gets its own, so that one scope cannot affect
        // another.
        const runner = new ChunkRunner(this.spec, this.options, this.host);
        this.sample(pass, runner);
        if (records && pass === this.passes[0] && pass.tally.stop?.kind !== "error") this.record(runner);
        pass.finish();
      } catch (error) {
        if (!(error instanceof LimitReached)) throw error;
        pass.finish(error.message);
      }
      if (pass.endsTheSpec) return;
    }
  }

  /** Whether every run on the spec's own scope reached its end or the horizon. */
  get ended(): boolean {
    return this.passes[0].tally.complete;
  }

  private sample(pass: PartCheck, runner: ChunkRunner): void {
    const { part, tally } = pass;
    const { seed, schedule } = this.options;
    const effort = this.options.runs === undefined ? defaultSteps(part) : 0;
    const { runs = effort > 0 ? Infinity : BLIND_RUNS } = this.options;
    const guided = { runs: 0, steps: 0 };
    if (pass === this.passes[0]) this.guided = guided;
    const share = () => {
      const { instances, transitions } = tally.counts;
      const spent = transitions + STEPS_CHARGED_PER_RUN * instances;
      return effort > 0 ? Math.min(instances / BLIND_RUNS, spent / effort) : instances / runs;
    };
    const make = (nodes: number, instances: Iterable<Instance>) => {
      this.options.onRun?.(tally.counts.instances, share(), nodes, this.purposeOf(pass));
      const result = runner.audited(runner.run(part, instances, pass.open));
      // A run that an interrupt has stopped is not counted, unless it has found something.
      if (result.stop?.kind === "limit" && result.outcomes.size === 0) this.host.checkInterrupt();
      pass.merge({ nodes, endsSize: false }, result);
      return result;
    };
    const goesOn = () => !pass.empty && !pass.over && share() < 1;
    while (goesOn()) {
      const drawn = drawInstance(part, seed, tally.counts.instances, runs, this.host.checkMemory);
      const network =
        pass === this.passes[0] ? withInputs(drawn.network, this.options.nodeInputs) : drawn.network;
      const guides = isGuided(part) && tally.counts.instances >= BLIND_RUNS;
      if (effort > 0 && tally.counts.instances === BLIND_RUNS) this.searchForLoops(pass, runner, network);
      if (pass.over) return;
      if (!guides || guided.steps >= GUIDED_SHARE * tally.counts.transitions) {
        const result = make(network.n, [{ ...drawn, network, schedule: schedule ?? drawn.schedule }]);
        if (!result.complete && !result.stop && !result.exhausted)
          this.cutRuns.push(result.counts.transitions);
      }
      if (!guides || !goesOn()) continue;
      const done = tally.counts.instances;
      const batch = guidedRuns(runner, network, new Random(seed, done), Math.min(BATCH, runs - done));
      const { counts } = make(network.n, batch);
      guided.runs += counts.instances;
      guided.steps += counts.transitions;
    }
  }

  /**
   * A run shows a loop only by going all the way round it, and nothing on the way is new to the guide. So the default
   * effort includes a short search for the liveness properties. Only a failure is kept, since it is a real run.
   */
  private searchForLoops(pass: PartCheck, runner: ChunkRunner, network: Topology): void {
    const names = pass.tally.open.filter(isLiveness).map(({ name }) => name);
    if (names.length === 0) return;
    this.searchedForLoops ||= pass === this.passes[0];
    const { outcomes, stop } = runner.audited(
      runner.run(pass.part, [{ network, relabelled: false }], names, { maxStates: LOOP_SEARCH_STATES }),
    );
    for (const [name, outcome] of outcomes) if (outcome.kind === "failed") pass.tally.record(name, outcome);
    if (stop?.kind !== "limit") pass.tally.stop = stop;
  }

  private record(runner: ChunkRunner): void {
    const story = runner.lastStory();
    // A limit may have stopped the run before its start was complete.
    if (story?.steps.length) this.story = story;
  }

  protected override coverage(): string[] {
    const { cutRuns } = this;
    const [{ part, sizes, tally }] = this.passes;
    // Random runs may never draw the scope's largest size.
    const largest = sizes.at(-1)?.nodes ?? Infinity;
    const upTo = largest < sizesOf(part)[1] ? ` of up to ${counted(largest, "node")}` : "";
    const runs = counted(tally.counts.instances, "run") + upTo;
    const steps = counted(tally.counts.transitions, "step");
    const tried =
      this.guided.runs > 0 ? [runs, `${grouped(this.guided.runs)} of them guided`, steps] : [runs];
    if (this.searchedForLoops) tried.push(`up to ${grouped(LOOP_SEARCH_STATES)} states searched for loops`);
    if (cutRuns.length === 0) return tried;
    const shortest = cutRuns.reduce((a, b) => Math.min(a, b));
    return [...tried, `${grouped(cutRuns.length)} cut short, after ${counted(shortest, "step")} or more`];
  }

  override result(): SpecResult {
    return { ...super.result(), seed: this.options.seed };
  }
}

function withInputs(network: Topology, inputs: readonly unknown[] | undefined): Topology {
  if (inputs === undefined) return network;
  if (inputs.length === network.n)
    return network.with({ inputs: decodeFrozen(encode(inputs, "inputs", true)) as unknown[] });
  const given = counted(inputs.length, "input");
  throw new UserError(`--node-inputs gives ${given}, but the network has ${counted(network.n, "node")}`);
}

function* guidedRuns(
  runner: ChunkRunner,
  fresh: Topology,
  random: Random,
  count: number,
): Generator<Instance> {
  for (let run = 0; run < count; run++) {
    const kind = SCHEDULE_KINDS[random.below(SCHEDULE_KINDS.length)];
    yield runner.guided(fresh, { kind, seed: random.below(2 ** 31) });
  }
}

/** One run can learn from another only if they have the same nodes and links. */
function isGuided(part: Part): boolean {
  const [min, max] = sizesOf(part);
  return min === max && max <= MAX_GUIDED_NODES && (!isScope(part.networks) || !!part.networks.cluster);
}

/** The steps that a part gets by default, or 0 where it gets only its blind runs. */
function defaultSteps(part: Part): number {
  if (part.networks === NO_NETWORK) return DEFAULT_STEPS;
  if (!isScope(part.networks) || !isGuided(part)) return 0;
  // A guided step looks at every channel, so it costs more on a larger cluster.
  return Math.round(DEFAULT_STEPS * Math.min(1, (SMALL_CLUSTER / part.networks.maxNodes) ** 2));
}

/** How large random networks may grow, unless the options give the size or the spec has no networks that could grow. */
function sizeBeyondTheScope(spec: Spec, selection: Selection): number | undefined {
  const { nodes, maxNodes, graph, ring, network, family } = selection;
  const isSized = [nodes, maxNodes, graph, ring, network].some((option) => option !== undefined);
  if (isSized || (family === undefined && (!spec.scope || spec.scope.cluster))) return undefined;
  const isComplete = (family ?? spec.scope?.family) === "complete graphs";
  const forProcesses = isComplete ? DEFAULT_MAX_COMPLETE : DEFAULT_MAX_NODES;
  const byDefault = spec.automaton.kind === "machine" ? DEFAULT_MAX_FOR_MACHINE : forProcesses;
  return Math.max(byDefault, spec.scope?.maxNodes ?? 0);
}

export function fuzzAndMinimize(
  spec: Spec,
  options: Sampling & MinimizeOptions & { readonly minimize?: boolean },
  host: Host,
): SpecResult {
  const work = new Fuzz(spec, options, host);
  work.run();
  if (options.minimize === false) return work.result();
  const result = withSmallLoops(spec, work.result(), options, host);
  const properties = result.properties.map((property): PropertyResult => {
    let { counterexample } = property;
    try {
      counterexample &&= minimizeStory(spec, counterexample.story, options, host);
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
    }
    return counterexample ? { ...property, counterexample } : property;
  });
  return { ...result, properties, seconds: work.result().seconds };
}

const SMALL_RUNS = 30;
const SMALL_SIZES = 3;

/**
 * Tries an undecided `terminates` again on small networks. Where messages multiply, an endless run never comes back to
 * a state, so it proves nothing. The same bug often closes a loop on the spec's smallest networks, which runs of one
 * given size never try.
 */
function withSmallLoops(spec: Spec, result: SpecResult, sampling: Sampling, host: Host): SpecResult {
  const { nodes, keepGoing } = sampling;
  const isOpen = result.verdict === "inconclusive" || (result.verdict === "violated" && keepGoing);
  if (nodes === undefined || !isOpen || spec.horizon !== undefined) return result;
  const properties = result.properties.map((open): PropertyResult => {
    const property = propertiesOf(spec).find(({ name }) => name === open.name);
    if (open.verdict !== "inconclusive" || !property?.checks.some(({ kind }) => kind === "terminates"))
      return open;
    const { minNodes = 1 } = property.scope ?? spec.scope ?? {};
    if (minNodes >= nodes) return open;
    const maxNodes = Math.min(minNodes + SMALL_SIZES, nodes) - 1;
    const small = new Fuzz(
      spec,
      { ...sampling, nodes: undefined, maxNodes, runs: SMALL_RUNS, properties: [open.name] },
      host,
    );
    small.run();
    const [{ verdict, counterexample }] = small.result().properties;
    if (counterexample === undefined) return open;
    return { ...open, verdict, counterexample, message: `${open.message}, so smaller networks were tried` };
  });
  // The result has a message only if a limit stopped the runs.
  const verdict = worst([
    ...properties.map(({ verdict }) => verdict),
    result.message ? "inconclusive" : "sampled",
  ]);
  if (properties.every((property, at) => property === result.properties[at])) return result;
  // The loop is not on the size that was asked for, so the headline must take in the smaller ones.
  const [upToThatSize] = plan(spec, { ...sampling, nodes: undefined, maxNodes: nodes, isSampled: true });
  return { ...result, verdict, properties, scope: describeSearched(upToThatSize) };
}
