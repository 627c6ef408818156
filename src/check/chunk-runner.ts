import { match, P } from "ts-pattern";
import { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { type Outcome, replaces } from "../engine/properties/outcome.ts";
import type { FailingRun, RunFinding, SearchResult } from "../engine/properties/search-result.ts";
import { Guide } from "../engine/runs/guide.ts";
import { probe } from "../engine/runs/probe.ts";
import { Sampler } from "../engine/runs/sample.ts";
import type { Schedule } from "../engine/runs/scheduler.ts";
import { StateGraph } from "../engine/search/state-graph.ts";
import { decide } from "../engine/strategies/decide.ts";
import { strategiesFor } from "../engine/strategies/list.ts";
import { fullSearch, type Strategy } from "../engine/strategies/strategy.ts";
import { ChannelSystem } from "../engine/systems/channel-system.ts";
import { INTERRUPTED, LimitReached, UserError } from "../model/base/errors.ts";
import { grouped } from "../model/base/words.ts";
import type { InductionCheck, PropertyDefinition } from "../model/check.ts";
import type { Topology } from "../model/network/network.ts";
import type { UidMap } from "../model/network/relabel.ts";
import { NO_EXCEPTION, type Spec } from "../model/spec.ts";
import { recordFailure, recordStory } from "../trace/record-story.ts";
import { shortenRun } from "../trace/shrink/minimize.ts";
import type { Story } from "../trace/story.ts";
import { programOf } from "../usercode/audited-program.ts";
import type { Host } from "../usercode/host.ts";
import { withTraps } from "../usercode/traps.ts";
import type { Instance } from "./chunks.ts";
import { CostMeter } from "./cost-meter.ts";
import { explain, on } from "./explain.ts";
import { extraUids } from "./extra-uids.ts";
import { decideInduction } from "./inductions.ts";
import type { Part } from "./plan.ts";
import { type Counterexample, counterexampleOf, type Witness, witnessOf } from "./results.ts";
import { type ChunkResult, type PropertyOutcome, type Stop, Tally } from "./tally.ts";
import { exercisedIn, SENT_A_MESSAGE } from "./vacuity.ts";
import { findWitness, MAX_WITNESS_STATES } from "./witness.ts";

export interface SweepOptions {
  /** Decide each property, rather than stop at the first violation. */
  readonly keepGoing?: boolean;
  /** For one instance. */
  readonly maxStates?: number;
  /** "all" tries every numbering of ports, on every instance. */
  readonly ports?: "sample" | "all";
  /** False searches every state, under schedules too. */
  readonly reduction?: boolean;
  /** Measure messages and rounds. */
  readonly costs?: boolean;
}

/** How hard to try on each instance. */
export interface Effort {
  /** Whether a property that needs a long search may be put off. */
  readonly defers?: boolean;
  /** Where it is fewer than the user allows. */
  readonly maxStates?: number;
}

/** Checks chunks of one spec's networks. It keeps the memo from one to the next. */
export class ChunkRunner {
  /** The messages of the last single run, as far as it got. */
  lastSent = 0;
  private compiled: CompiledSpec;
  private readonly graph: StateGraph;
  private readonly sampler: Sampler;
  private readonly strategies: readonly Strategy[];
  private lastUids: { part: Part; nodes: number; maps: UidMap[] } | undefined;
  private guide: Guide | undefined;
  private examined = 0;
  private readonly meter: CostMeter | undefined;

  constructor(
    private readonly spec: Spec,
    private readonly options: SweepOptions & { findsWitnesses?: boolean; marksValues?: boolean },
    private readonly host: Host,
  ) {
    this.compiled = this.compile(true);
    this.graph = new StateGraph(host);
    this.meter = options.costs ? new CostMeter(spec, this.graph) : undefined;
    // The reductions know nothing of `until`.
    this.strategies =
      options.reduction === false || (options.costs && spec.until) ? [fullSearch] : strategiesFor(spec);
    this.sampler = new Sampler(options.keepGoing ?? false);
  }

  /** The result may be relied on only once this or a later one has been `audited`. */
  run(part: Part, instances: Iterable<Instance>, open: readonly string[], effort: Effort = {}): ChunkResult {
    const tally = new Tally(part.properties.filter(({ name }) => open.includes(name)));
    let network: Topology | undefined;
    try {
      withTraps(() => {
        for (const instance of instances) {
          network = instance.network;
          this.host.checkInterrupt();
          this.checkAndTally(instance, tally, effort);
          if (tally.stop || tally.exhausted) break;
        }
      });
    } catch (error) {
      tally.stop = this.stopFor(error, network);
    }
    this.noteExercised(tally);
    return tally.result();
  }

  /** The next guided run, which must be made before another is asked for. One that starts afresh does so on `fresh`. */
  guided(fresh: Topology, schedule: Schedule): Instance {
    if (this.guide === undefined || this.guide.isFull) this.guide = new Guide(this.compiled);
    const route = this.guide.route(fresh, schedule.seed);
    return { network: route.network, relabelled: false, schedule, route };
  }

  /** The uids that relabelling tries on this automaton alone. */
  extraUids(part: Part, nodes: number): UidMap[] {
    if (this.lastUids?.part !== part || this.lastUids.nodes !== nodes)
      this.lastUids = { part, nodes, maps: extraUids(this.compiled, part, nodes) };
    return this.lastUids.maps;
  }

  /** An impure handler turns it into an error, which also overrules the results before it. */
  audited(result: ChunkResult): ChunkResult {
    if (result.stop?.kind === "error") return result;
    try {
      withTraps(() => this.compiled.audit());
      return result;
    } catch (error) {
      return { ...result, complete: false, stop: this.stopFor(error, undefined) };
    }
  }

  /** Of the last single run. */
  lastStory(): Story | undefined {
    const { last } = this.sampler;
    return last && withTraps(() => recordStory(this.compiled, last));
  }

  private stopFor(error: unknown, network: Topology | undefined): Stop {
    if (error instanceof LimitReached) return { kind: "limit", message: on(network, error.message) };
    if (error instanceof UserError) return { kind: "error", message: explain(error, this.host, network) };
    throw error;
  }

  private checkAndTally(instance: Instance, tally: Tally, effort: Effort): void {
    const { network, relabelled } = instance;
    tally.obligations ??= [...tally.open, ...(this.meter?.properties ?? [])].flatMap((property) =>
      this.compiled.obligationsOf(property),
    );
    const { obligations } = tally;
    const result = this.searchInstance(instance, obligations, effort);
    if (this.compiled.identity.hasMissed) {
      this.renew(tally, false);
      const { route, schedule } = instance;
      this.checkAndTally(route && schedule ? this.guided(network, schedule) : instance, tally, effort);
      return;
    }
    this.lastSent = result.mostSent;
    if (result.mostSent > 0) tally.exercised.add(SENT_A_MESSAGE);
    tally.count(result, relabelled, obligations);
    tally.leftWithin ||= result.leftWithin ?? false;
    if (result.cut) tally.cutAt(this.compiled.horizonOn(network));
    for (const finding of shortestFirst(result.findings)) this.record(finding, instance, tally);
    if (result.halted) tally.stop = { kind: "violation" };
    // A limit may stop one property alone, but an interrupt leaves the whole instance unfinished.
    if (!tally.stop && result.findings.some(({ kind }) => kind === "abandoned" || kind === "deferred"))
      this.host.checkInterrupt();
    if (result.limit)
      tally.stop ??= {
        kind: "limit",
        message: on(network, result.limit + this.adviceAt(result.limit, network)),
      };
    for (const obligation of instance.route ? [] : obligations) {
      // Its domains are finite, so an induction can be made where the search found no end of states.
      if (obligation.check.kind !== "induction" || (tally.stop && tally.stop.kind !== "limit")) continue;
      const failed = decideInduction(
        this.compiled,
        instance,
        obligation as Obligation<InductionCheck>,
        tally,
      );
      if (failed && !obligation.property.expectedFalse && !this.options.keepGoing)
        tally.stop = { kind: "violation" };
    }
    if (!tally.stop) this.meter?.measure(this.compiled, network, result, tally);
    if ((++this.examined % 64 === 0 || result.states > 1000) && this.compiled.full)
      this.renew(tally, this.compiled.identity.mayRelax);
  }

  /** A cluster that resends fills its channels with copies. A student cannot choose the network, and gets no advice. */
  private adviceAt(limit: string, network: Topology): string {
    const { automaton, knows } = this.spec;
    if (
      limit === INTERRUPTED ||
      automaton.kind !== "asynchronous" ||
      !knows.includes("neighbours") ||
      programOf(automaton)
    )
      return "";
    const copies = ChannelSystem.under(this.compiled.instantiate(network, []).base).channels.mostCopies();
    if (copies <= 2 + (network.wiring.environment?.duplication ?? 0)) return "";
    return `. A channel has held ${grouped(copies)} copies of one message: if channels grow for ever, try --channels unreliable, which keeps one`;
  }

  private searchInstance(
    { network, schedule, route }: Instance,
    obligations: readonly Obligation[],
    { defers = false, expectsFailure, maxStates = Infinity }: Effort & { expectsFailure?: boolean },
  ): SearchResult {
    const { compiled, graph } = this;
    const { keepGoing = false, costs: measuresCosts = false } = this.options;
    if (schedule) return this.sampler.run(compiled, network, obligations, schedule, route);
    return decide(this.strategies, { compiled, graph, network }, obligations, {
      keepGoing,
      measuresCosts,
      defers,
      expectsFailure,
      maxStates: Math.min(maxStates, compiled.maxStates),
      probe: (asked, steps) => probe(compiled, network, asked, steps),
    });
  }

  private compile(mayRelax: boolean): CompiledSpec {
    const { maxStates, reduction, costs } = this.options;
    const compiled = new CompiledSpec(this.spec, this.host, maxStates, reduction, costs);
    compiled.identity.mayRelax = mayRelax;
    return compiled;
  }

  private renew(tally: Tally, mayRelax: boolean): void {
    this.compiled.audit();
    this.noteExercised(tally);
    this.compiled = this.compile(mayRelax);
    // The guide knows states and events by the old memo's numbers.
    this.guide = undefined;
    tally.obligations = undefined;
  }

  private noteExercised(tally: Tally): void {
    for (const key of exercisedIn(this.compiled, tally.open)) tally.exercised.add(key);
  }

  private record(finding: RunFinding, instance: Instance, tally: Tally): void {
    const property = finding.obligation?.property;
    const name = property?.name ?? NO_EXCEPTION;
    if (this.meter?.properties.some((own) => own === property)) return;
    if (!replaces(finding, tally.outcomes.get(name))) return;
    // A `reachable` is about the instances of the scope itself.
    if (finding.kind === "reached" && instance.relabelled) return;
    const { network } = instance;
    const outcome = match<Outcome<FailingRun>, PropertyOutcome>(finding)
      .with({ kind: "failed" }, ({ kind, evidence }) => ({
        kind,
        evidence: this.counterexample(evidence, finding.obligation, instance),
      }))
      .with({ kind: "reached" }, ({ kind }) => ({ kind, witness: this.witness(property, instance) }))
      .with({ kind: "errored" }, (error) => ({
        kind: "errored",
        message: explain(error, this.host, network),
      }))
      .with({ kind: "unknown" }, ({ kind, message }) => ({
        kind,
        message: on(network, message),
        ...(finding.toTrap && { trap: witnessOf(recordStory(this.compiled, finding.toTrap)) }),
      }))
      .with({ kind: P.union("abandoned", "deferred") }, ({ kind, message, nodes }) => ({
        kind,
        message: on(network, message),
        nodes,
      }))
      .exhaustive();
    tally.record(name, outcome);
  }

  private witness(property: PropertyDefinition | undefined, instance: Instance): Witness | undefined {
    if (property === undefined || !this.options.findsWitnesses) return undefined;
    return findWitness(this.compiled, property, (obligations) =>
      this.searchInstance(instance, obligations, { maxStates: MAX_WITNESS_STATES, expectsFailure: true }),
    );
  }

  private counterexample(
    { path, shortest }: FailingRun,
    obligation: Obligation | undefined,
    { relabelled, schedule }: Instance,
  ): Counterexample {
    const property = obligation?.property;
    // A random run is minimized afterwards, network and all.
    const shortened =
      shortest || schedule || obligation?.check.kind === "liveness"
        ? undefined
        : shortenRun(this.compiled, path, property);
    const story = recordFailure(this.compiled, shortened?.path ?? path, property, this.options.marksValues);
    return {
      ...counterexampleOf(story, shortest),
      relabelled,
      ...(shortened && { minimality: shortened.minimality }),
    };
  }
}

/** A property with several checks is shown by its shortest failure, which outranks an error or a limit in another. */
function shortestFirst(findings: readonly RunFinding[]): readonly RunFinding[] {
  const length = (finding: RunFinding) =>
    finding.kind === "failed" ? finding.evidence.path.moves.length : Number.MAX_SAFE_INTEGER;
  return findings.length < 2 ? findings : findings.toSorted((a, b) => length(a) - length(b));
}
