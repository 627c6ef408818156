import { ChunkRunner } from "../../../check/chunk-runner.ts";
import type { Instance } from "../../../check/chunks.ts";
import { minimizeStory } from "../../../check/minimize-story.ts";
import type { Part } from "../../../check/plan.ts";
import type { Counterexample } from "../../../check/results.ts";
import type { ChunkResult } from "../../../check/tally.ts";
import { needsWitness } from "../../../check/verdict-of.ts";
import { settles } from "../../../engine/properties/outcome.ts";
import type { Assignment } from "../../../model/assignment.ts";
import { LimitReached, UserError } from "../../../model/base/errors.ts";
import { NO_EXCEPTION, type Spec } from "../../../model/spec.ts";
import { nodeHost } from "../../../platform/node-host.ts";
import type { Sandbox } from "../../../platform/sandbox/sandbox.ts";
import type { Evidence } from "./evidence.ts";
import { familyScope, messageBounds, randomTrial, tellingSize } from "./trials.ts";

/** Minimizing each failure that a single run has found may take this many steps. */
const MINIMIZING = 6000;
/** A single run may have this many events, however small the budget of states. */
const EVENTS_A_RUN = 300_000;
/** The reference runs outside the sandbox, where an array as long as a larger uid could end the thread. */
const MAX_UID_FOR_REFERENCE = 2_000_000;

export const STALLED = "Some calls are so costly that a run on a large network could not be finished.";

/** One single run, and what came of it. */
export interface Trial {
  readonly instance: Instance;
  /** The properties that it was judged by. */
  readonly names: readonly string[];
  readonly result: ChunkResult;
  /** "cut" by the budget, or "exhausted" where one call needed more time or room than any may have. */
  readonly ending: "finished" | "cut" | "exhausted";
  readonly spent: number;
  readonly sent: number;
  /** Whether a call cost far more than is usual. */
  readonly stalled: boolean;
}

export const sizeOf = ({ instance }: Trial) => instance.network.n;

interface TrialOptions {
  /** The properties to judge the run by: the open ones by default. */
  readonly names?: readonly string[];
  /** Further steps, which the run earns as its messages add up towards a bound, even one that is broken already. */
  readonly overtime?: number;
}

/** Makes single runs of a submission on one part's networks, and adds what they show to the evidence. */
export class TrialRunner {
  private runner: ChunkRunner;
  /** The single run that found each outcome, unless the search did. */
  private readonly found = new Map<string, Instance | undefined>();

  constructor(
    readonly assignment: Assignment,
    /** With the submission as its automaton. */
    readonly spec: Spec,
    readonly part: Part,
    private readonly sandbox: Sandbox,
    readonly evidence: Evidence,
    private readonly onOutcome: () => void,
  ) {
    this.runner = new ChunkRunner(spec, this.options, sandbox.host);
  }

  get open(): string[] {
    return this.part.properties
      .map(({ name }) => name)
      .filter((name) => !settles(this.evidence.outcomes.get(name)));
  }

  get maxEvents(): number {
    return Math.max(this.assignment.budgets.states, EVENTS_A_RUN);
  }

  /** Whether no further run could change the score. */
  get isSettled(): boolean {
    return this.evidence.outcomes.has(NO_EXCEPTION) || this.open.length === 0;
  }

  /** Forgets the remembered calls, so that the next runs pay for every call, whichever runs were made before. */
  startAfresh(): void {
    this.sandbox.account++;
    this.runner = new ChunkRunner(this.spec, this.options, this.sandbox.host);
  }

  /** A run that was cut goes on from there when it is made again, since calls are remembered. */
  run(instance: Instance, steps: number, { names = this.open, overtime = 0 }: TrialOptions = {}): Trial {
    const { sandbox, runner, part } = this;
    const messages = overtime && Math.max(-1, ...messageBounds(part, instance.network)) + 1;
    const before = sandbox.spent;
    sandbox.begin(steps, { messages, steps: overtime }, instance.network.maxUid);
    const result = runner.audited(runner.run(part, [instance], names));
    const { exhausted, stalled, spent } = sandbox;
    if (!exhausted) refuseError(result);
    const ending = exhausted ? "exhausted" : result.stop ? "cut" : "finished";
    return { instance, names, result, ending, stalled, spent: spent - before, sent: runner.lastSent };
  }

  /** Takes the failures and witnesses of a search or a trial, which count even if it was cut afterwards. */
  learn({ result, instance }: { result: ChunkResult; instance?: Instance }): void {
    const { evidence } = this;
    refuseError(result);
    for (const name of result.evaluated) evidence.of(name).evaluated = true;
    for (const [name, outcome] of result.outcomes) {
      if (!evidence.isNews(name, outcome)) continue;
      evidence.outcomes.set(name, outcome);
      this.found.set(name, instance);
    }
    this.onOutcome();
  }

  /** Adds a run to the coverage. Call it once for each instance, after the last try. */
  count({ names, ending, instance }: Trial): void {
    const { n } = instance.network;
    for (const coverage of names.map((name) => this.evidence.of(name))) {
      coverage[ending === "finished" ? "runs" : "unfinished"]++;
      if (ending !== "finished") continue;
      coverage.largest = Math.max(coverage.largest, n);
      if (n >= tellingSize(this.part)) coverage.telling++;
    }
  }

  /**
   * Takes a run with a size or uids that the assignment does not name. A property may not be meant for those, so
   * what is found against it is dropped if the reference fails it there too.
   */
  takeExtra(trial: Trial): void {
    const { instance, result, ending, names } = trial;
    const isNews = [...result.outcomes].some(([name, outcome]) => this.evidence.isNews(name, outcome));
    const excused = isNews ? this.beyondReference(instance) : [];
    const outcomes = new Map([...result.outcomes].filter(([name]) => !excused.includes(name)));
    if (ending !== "exhausted") this.learn({ instance, result: { ...result, outcomes } });
    this.count({ ...trial, names: names.filter((name) => !excused.includes(name)) });
  }

  /** Call this after the last run, since it would pay for some of a later run's calls. */
  minimizeFailures(): void {
    const { outcomes, signs } = this.evidence;
    for (const [name, outcome] of outcomes) {
      const instance = this.found.get(name);
      if (instance && outcome.kind === "failed" && !signs.includes(name))
        outcomes.set(name, { ...outcome, evidence: this.minimized(outcome.evidence, instance) });
    }
  }

  /** The properties that the reference fails on this instance, though it keeps them within the scope. */
  private beyondReference(instance: Instance): string[] {
    const { part, assignment } = this;
    const scope = familyScope(part);
    if (scope === undefined || instance.network.maxUid > MAX_UID_FOR_REFERENCE) return [];
    const reference = new ChunkRunner(assignment.spec, this.options, nodeHost());
    const names = part.properties.filter((property) => !needsWitness(property)).map(({ name }) => name);
    const failedOn = (each: Instance) => {
      const { outcomes, stop } = reference.run(part, [each], names);
      return names.filter((name) => stop || outcomes.has(NO_EXCEPTION) || outcomes.has(name));
    };
    // A kit's stand-in for the reference sends nothing. It excuses nothing, so that a kit is never the kinder.
    const failedInScope = failedOn(randomTrial(part, scope, scope.maxNodes, 0));
    if (reference.lastSent === 0) return [];
    const failed = failedOn(instance).filter((name) => !failedInScope.includes(name));
    return failed.length > 0 ? [...failed, NO_EXCEPTION] : [];
  }

  private get options() {
    return { keepGoing: true, maxStates: this.maxEvents };
  }

  private minimized(found: Counterexample, { network }: Instance): Counterexample {
    this.sandbox.begin(MINIMIZING, undefined, network.maxUid);
    try {
      // It need not search the small networks, since they have been searched already.
      return minimizeStory(this.spec, found.story, { exhaustive: false }, this.sandbox.host);
    } catch (error) {
      if (error instanceof LimitReached) return found;
      throw error;
    }
  }
}

/** An error means that the submission is invalid. */
export function refuseError({ stop }: ChunkResult): void {
  if (stop?.kind === "error") throw new UserError(stop.message as string, { stack: "" });
}
