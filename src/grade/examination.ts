import { LimitReached, Mistake } from "../base/errors.ts";
import type { Assignment } from "../model/assignment.ts";
import type { PropertyDefinition } from "../model/check.ts";
import { everyNodeStep, falseClaim, reachable } from "../model/properties.ts";
import { type Spec, withAutomaton } from "../model/spec.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { type Answer, type ChunkResult, replaces, settles } from "../sweep/chunk-result.ts";
import { ChunkRunner } from "../sweep/chunk-runner.ts";
import { chunksOf, type Instance, instancesOf } from "../sweep/chunks.ts";
import { minimizeStory } from "../sweep/minimize-story.ts";
import { isScope, type Part, plan } from "../sweep/plan.ts";
import type { Counterexample } from "../sweep/results.ts";
import { messagesToBreak, TELLING_NODES, trialsOf } from "./trials.ts";

/** Steps for minimizing each failure that a single run has found. */
const MINIMIZING = 6000;
/** States that one step of the search's budget pays for, so that the engine's own work is bounded too. */
const STATES_A_STEP = 50;
/** What a single run may take, however small the budget of states. */
const EVENTS_A_RUN = 50_000;
/** The share of the sampling budget for the random runs, where there are stress runs too. */
const RANDOM_SHARE = 0.25;
/** How many times its share a stress run may spend on top, while its messages add up towards a bound. */
const OVERTIME = 10;
/** A random run may have one in so many of the steps left. Finishing the small ones beats starting them all. */
const RANDOM_AT_LEAST = 6;
/** A pass needs a search up to `TELLING_NODES`, or this share of the random runs. */
const TELLING_RUNS = 0.25;
/** Short of that, the random runs are made again with so many times the sampling budget. */
const SECOND_TRY = 4;
/** And then with so many times, but only until there are enough. */
const LAST_TRY = 32;

/** What was tried against one property. */
export interface Coverage {
  /** The sizes searched in full: none if they cross. */
  searched: [min: number, max: number];
  /** Whether that is the whole of its scope. */
  whole: boolean;
  runs: number;
  largest: number;
  /** Runs that the budget cut short. */
  unfinished: number;
  judged: boolean;
  /** It took the last try, so next to nothing large was run. */
  scant: boolean;
}

/** Puts one submission through an assignment's search and single runs. A `Mistake` means that it is invalid. */
export class Examination {
  readonly answers = new Map<string, Answer>();
  readonly coverage = new Map<string, Coverage>();
  /** Properties that stand for signs of a real attempt. Each is settled when its sign is seen. */
  readonly signs: readonly PropertyDefinition[];
  private readonly spec: Spec;
  private readonly runner: ChunkRunner;
  /** For single runs, which a small budget of states must not cut short. */
  private readonly sampler: ChunkRunner;

  constructor(
    private readonly assignment: Assignment,
    private readonly sandbox: Sandbox,
  ) {
    const { spec, scope, attempt, budgets } = assignment;
    this.signs = [
      falseClaim(everyNodeStep("sends a message", (_, __, { sent }) => sent.length === 0)),
      falseClaim(
        everyNodeStep("changes an output", (before, after) => Object.is(before.output, after.output)),
      ),
      ...(attempt ? [reachable(attempt.name, attempt.predicate)] : []),
    ];
    this.spec = {
      ...withAutomaton(spec, sandbox.automaton),
      scope,
      properties: [...spec.properties, ...this.signs],
    };
    const runner = (maxStates: number) =>
      new ChunkRunner(this.spec, { keepGoing: true, maxStates }, sandbox.host);
    this.runner = runner(budgets.states);
    this.sampler = budgets.states < EVENTS_A_RUN ? runner(EVENTS_A_RUN) : this.runner;
  }

  conduct(): void {
    const parts = plan(this.spec, {});
    for (const part of parts) this.search(part, this.assignment.budgets.search / parts.length);
    for (const part of parts) this.sample(part, this.assignment.budgets.sampling / parts.length);
  }

  /** Whether the budgets ran out so soon that finding nothing says nothing. */
  isThin(name: string): boolean {
    const { whole, searched, runs } = this.of(name);
    return !whole && searched[1] < TELLING_NODES && runs < this.assignment.budgets.runs * TELLING_RUNS;
  }

  private search(part: Part, budget: number): void {
    const { sandbox } = this;
    const minNodes = isScope(part.networks) ? part.networks.minNodes : 1;
    for (const { name } of part.properties) {
      this.coverage.set(name, {
        searched: [minNodes, 0],
        whole: false,
        runs: 0,
        largest: 0,
        unfinished: 0,
        judged: false,
        scant: false,
      });
    }
    sandbox.allowance = budget;
    const shelved = new Set<string>();
    const open = () => this.openIn(part).filter((name) => !shelved.has(name));
    for (const chunk of chunksOf(part, "sample")) {
      if (open().length === 0) return;
      const run = this.runner.run(part, instancesOf(part, chunk, "sample"), open());
      const result = chunk.endsSize || run.stop || run.answers.size > 0 ? this.runner.audited(run) : run;
      this.take(result);
      for (const [name, { kind }] of result.answers) if (kind === "abandoned") shelved.add(name);
      sandbox.allowance -= result.counts.states / STATES_A_STEP;
      if (result.stop || sandbox.allowance <= 0) return;
      for (const name of chunk.endsSize ? open() : []) this.of(name).searched[1] = chunk.nodes;
    }
    for (const name of open()) this.of(name).whole = true;
  }

  private sample(part: Part, budget: number): void {
    const { random, stress } = trialsOf(this.assignment, part);
    const left = this.runAll(part, random, stress.length > 0 ? budget * RANDOM_SHARE : budget);
    for (const times of [SECOND_TRY, LAST_TRY]) {
      if (!this.hasThin(part)) break;
      const scant = times === LAST_TRY;
      // The calls made so far are remembered, so each run goes on from where it was cut.
      for (const name of this.openIn(part)) Object.assign(this.of(name), { runs: 0, unfinished: 0, scant });
      this.runAll(part, random, budget * times, scant ? "last try" : "random");
    }
    this.runAll(part, stress, budget * (1 - RANDOM_SHARE) + left, "stress");
  }

  /** No run may use up all that is left. Returns what is left of the budget. */
  private runAll(
    part: Part,
    instances: readonly Instance[],
    budget: number,
    pass: "random" | "last try" | "stress" = "random",
  ): number {
    const { sandbox } = this;
    const isStress = pass === "stress";
    let left = budget;
    let weight = instances.reduce((sum, { network }) => sum + network.n ** 2, 0);
    for (const instance of instances) {
      const open = this.openIn(part);
      if (open.length === 0 || (pass === "last try" && !this.hasThin(part))) break;
      const { n } = instance.network;
      const share = Math.max(
        left * (n ** 2 / weight),
        left / (isStress ? instances.length : RANDOM_AT_LEAST),
      );
      weight -= n ** 2;
      sandbox.allowance = share;
      // Cutting off a run that is busy sending would let a costly state hide a broken bound.
      if (isStress)
        sandbox.overtime = { messages: messagesToBreak(part, open, instance), steps: OVERTIME * share };
      const result = this.sampler.audited(this.sampler.run(part, [instance], open));
      sandbox.overtime = { messages: 0, steps: 0 };
      left -= Math.max(0, share - sandbox.allowance);
      for (const coverage of open.map((name) => this.of(name))) {
        coverage[result.stop ? "unfinished" : "runs"]++;
        if (!result.stop) coverage.largest = Math.max(coverage.largest, n);
      }
      this.take(result, (counterexample) => this.minimized(counterexample));
    }
    return Math.max(left, 0);
  }

  private take({ stop, answers, judged }: ChunkResult, refine = (found: Counterexample) => found): void {
    if (stop?.kind === "error") throw new Mistake(stop.message as string, { stack: "" });
    for (const name of judged) this.of(name).judged = true;
    for (const [name, answer] of answers) {
      if (answer.kind === "abandoned" || !replaces(answer, this.answers.get(name))) continue;
      const isShown = answer.kind === "failed" && !this.signs.some((sign) => sign.name === name);
      this.answers.set(name, isShown ? { ...answer, counterexample: refine(answer.counterexample) } : answer);
    }
  }

  private minimized(found: Counterexample): Counterexample {
    this.sandbox.allowance = MINIMIZING;
    try {
      // The small networks have been searched already.
      return minimizeStory(this.spec, found.story, { exhaustive: false }, this.sandbox.host);
    } catch (error) {
      if (error instanceof LimitReached) return found;
      throw error;
    }
  }

  private hasThin(part: Part): boolean {
    return this.openIn(part).some((name) => this.isThin(name));
  }

  private openIn({ properties }: Part): string[] {
    const names = properties.map(({ name }) => name);
    return names.filter((name) => !settles(this.answers.get(name)));
  }

  private of(name: string): Coverage {
    return this.coverage.get(name) as Coverage;
  }
}
