import type { Schedule } from "../engine/runs/scheduler.ts";
import { LimitReached } from "../model/base/errors.ts";
import { counted, grouped } from "../model/base/words.ts";
import { propertiesOf, type Spec } from "../model/spec.ts";
import { worst } from "../model/verdict.ts";
import type { Story } from "../trace/story.ts";
import type { Host } from "../usercode/host.ts";
import { drawInstance, refuseHugeNetworks } from "./arbitraries.ts";
import { ChunkRunner, type SweepOptions } from "./chunk-runner.ts";
import { sizesOf } from "./chunks.ts";
import { type MinimizeOptions, minimizeStory } from "./minimize-story.ts";
import type { PartCheck } from "./part-check.ts";
import { isScope, plan, type Selection } from "./plan.ts";
import type { PropertyResult, SpecResult } from "./results.ts";
import { describeSearched, SpecCheck } from "./spec-check.ts";

const DEFAULT_MAX_NODES = 100;
const DEFAULT_MAX_COMPLETE = 20;
/** A machine lists every successor of a state, and their number can grow exponentially with the network. */
const DEFAULT_MAX_FOR_MACHINE = 10;

export interface Sampling extends Selection, Pick<SweepOptions, "keepGoing" | "maxStates"> {
  readonly runs: number;
  readonly seed: number;
  /** The schedule of every run, in place of a random one. */
  readonly schedule?: Schedule;
  /** It is told before each run how many are done, the run's size, and why the count has started again. */
  readonly onRun?: (done: number, nodes: number, purpose?: string) => void;
}

/** Random runs on random networks, judged by the same properties as a search. */
export class Fuzz extends SpecCheck {
  /** The run on the spec's own scope, whether or not it failed, if `run` was told to record it. */
  story: Story | undefined;
  /** The length of each run that was given up before its end. */
  private readonly cutRuns: number[] = [];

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
    const { seed, runs, schedule } = this.options;
    for (let number = 0; number < runs && !pass.empty && !pass.over; number++) {
      const drawn = drawInstance(pass.part, seed, number, runs, this.host.checkMemory);
      const instance = { ...drawn, schedule: schedule ?? drawn.schedule };
      this.options.onRun?.(number, instance.network.n, this.purposeOf(pass));
      const result = runner.audited(runner.run(pass.part, [instance], pass.open));
      // A run that an interrupt has stopped is not counted, unless it has found something.
      if (result.stop?.kind === "limit" && result.outcomes.size === 0) this.host.checkInterrupt();
      pass.merge({ nodes: instance.network.n, endsSize: false }, result);
      if (!result.complete && !result.stop && !result.exhausted) this.cutRuns.push(result.counts.transitions);
    }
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
    if (cutRuns.length === 0) return [runs];
    const shortest = cutRuns.reduce((a, b) => Math.min(a, b));
    return [runs, `${grouped(cutRuns.length)} cut short, after ${counted(shortest, "step")} or more`];
  }

  override result(): SpecResult {
    return { ...super.result(), seed: this.options.seed };
  }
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

export const DEFAULT_RUNS = 100;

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
  const [upToThatSize] = plan(spec, { ...sampling, nodes: undefined, maxNodes: nodes });
  return { ...result, verdict, properties, scope: describeSearched(upToThatSize) };
}
