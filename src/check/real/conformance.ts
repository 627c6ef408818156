// Tests an implementation on each local step of the model, and then on long random runs.
import { CompiledSpec } from "../../engine/properties/compiled-spec.ts";
import { Driver } from "../../engine/runs/driver.ts";
import { PLAIN } from "../../engine/runs/scheduler.ts";
import { replaySteps } from "../../engine/systems/moves.ts";
import { describeThrown, stackOf, UserError } from "../../model/base/errors.ts";
import { counted, grouped } from "../../model/base/words.ts";
import type { Spec } from "../../model/spec.ts";
import type { Verdict } from "../../model/verdict.ts";
import type { Host } from "../../usercode/host.ts";
import { withTraps } from "../../usercode/traps.ts";
import { drawInstance } from "../arbitraries.ts";
import { instancesIn } from "../chunks.ts";
import { on } from "../explain.ts";
import { describePart, type Part, plan, type Selection } from "../plan.ts";
import { describeEvent, describeOutcome, fits, type Happening } from "./happening.ts";
import {
  type ConformanceEvent,
  eventOf,
  type Implementation,
  NeverSettled,
  NodeUnderTest,
  Waiter,
} from "./implementation.ts";
import { type Sequence, type Step, StepSearch, sequencesIn } from "./local-steps.ts";

export interface ConformanceSettings {
  /** How many states are searched for steps: 200,000 by default. */
  readonly maxStates?: number;
  /** How many random runs follow: 100 by default. */
  readonly runs?: number;
  /** 1 by default. */
  readonly seed?: number;
  /** How many milliseconds one call of the implementation may take to settle: 2,000 by default. */
  readonly patience?: number;
}

export interface ConformanceResult {
  readonly name: string;
  readonly verdict: Verdict;
  /** What was covered, or the failure step by step. */
  readonly message: string;
  /** The model's local steps, and how many of them the implementation was seen to take. */
  readonly steps?: number;
  readonly covered?: number;
  /** Whether those are all the steps in the scope. */
  readonly complete?: boolean;
  readonly failure?: Failure;
}

interface Failure {
  /** The node's uid. A machine has none. */
  readonly node?: number;
  /** It fails on the last of these, or in `create` if there are none. */
  readonly events: readonly ConformanceEvent[];
  readonly expected: readonly string[];
  readonly actual: string;
}

type Found = { failure: Failure; message: string; isSlow: boolean };

/** The limits on the steps of the first random run and of the last. Between them the limit grows by a constant factor. */
const [FEWEST_STEPS, MOST_STEPS] = [30, 1000];
/** Choices that are never observed can double the states that the implementation may be in, at every step. */
const MAX_CANDIDATES = 200;
const MOST_SHOWN = 8;

export class Conformance {
  private readonly part: Part;
  private readonly compiled: CompiledSpec;
  private readonly search: StepSearch;
  private readonly runs: { compiled: CompiledSpec; driver: Driver; sequences: (Sequence | undefined)[] }[] =
    [];
  private readonly covered = new Set<Step>();
  /** The steps whose event was given in a state that the implementation may have been in, and those held back there. */
  private readonly tried = new Set<Step>();
  private readonly withheld = new Map<Step, Sequence>();
  /** The first send that came after the last event of its sequence. */
  private late: Found | undefined;
  private sendsAhead = false;
  private events = 0;

  /** Does the model's part of the work. Call it under `withTraps`. */
  constructor(
    spec: Spec,
    private readonly options: Selection & ConformanceSettings,
    private readonly host: Host,
  ) {
    const { maxStates = 200_000, runs = 100, seed = 1 } = options;
    [this.part] = plan(spec, { ...options, properties: [] });
    this.compiled = new CompiledSpec(spec, host, maxStates);
    this.search = new StepSearch(maxStates, host);
    for (const network of instancesIn(this.part)) {
      const { base, horizon } = this.compiled.instantiate(network, []);
      this.search.add(base, horizon);
      if (!this.search.complete) break;
    }
    if (this.search.shortest.size === 0)
      throw new UserError(`there is nothing to test on ${describePart(this.part)}`);
    for (let number = 0; number < runs; number++) {
      // Hidden state may take more steps to show than the spec's bounds allow.
      const compiled = (runs - number) % 2 === 0 ? this.compiled : this.compiled.unbounded();
      const { network, schedule = PLAIN } = drawInstance(this.part, seed, number, runs);
      const driver = new Driver(compiled, network, [], () => false);
      driver.finish(schedule, FEWEST_STEPS * (MOST_STEPS / FEWEST_STEPS) ** ((number + 1) / runs));
      this.runs.push({ compiled, driver, sequences: sequencesIn(driver.run.model.base, driver.run.moves) });
    }
    this.compiled.audit();
  }

  async test(implementation: Implementation, isTimerPending: () => boolean): Promise<ConformanceResult> {
    const { patience = 2000 } = this.options;
    const waiter = new Waiter(patience);
    const attempt = (sequence?: Sequence) =>
      sequence &&
      this.attempt(sequence, new NodeUnderTest(implementation, waiter, sequence.steps.system, sequence.node));
    let found: Found | undefined;
    try {
      found = await this.firstFailure(attempt);
      await waiter.waitWhile(() => !found && !this.late && isTimerPending());
      found ??= this.late;
    } finally {
      waiter.close();
    }
    withTraps(() => this.compiled.audit());
    const { shortest, complete } = this.search;
    const { name } = this.compiled.spec;
    const counts = { name, steps: shortest.size, covered: this.covered.size, complete };
    if (found) return { ...counts, verdict: "violated", message: found.message, failure: found.failure };
    const doubt = isTimerPending()
      ? `a timer is still pending ${patience} ms after the last event, and may yet send. Clear it in dispose, or raise patience`
      : this.untested();
    if (doubt) return { ...counts, verdict: "inconclusive", message: doubt };
    const message = [
      `it conforms on ${grouped(counts.covered)} of the ${counted(counts.steps, "local step")} on ${describePart(this.part)}`,
      complete ? "" : ", as far as maxStates let the search go",
      `, and in ${counted(this.runs.length, "random run")} (${counted(this.events, "event")} in all)`,
    ];
    return { ...counts, verdict: "sampled", message: message.join("") };
  }

  /** Tells of a step that the implementation may take, but that was never tested. */
  private untested(): string | undefined {
    for (const [step, { steps, node }] of this.withheld) {
      if (this.tried.has(step) || !this.search.shortest.has(step)) continue;
      const event = describeEvent(steps.happening(node, step, false));
      return on(
        steps.system.network,
        `it was not tested where node ${steps.system.network.uids[node]} ${event}, since that follows a choice which cannot be observed. Make the choice with node.choose or node.flip, or show it in the output`,
      );
    }
    return undefined;
  }

  private async firstFailure(attempt: (sequence?: Sequence) => Promise<Found | undefined> | undefined) {
    const { shortest, pairs } = this.search;
    // The shortest come first, so a failure among these needs no shrinking.
    const planned = [...new Set([...shortest.values(), ...pairs])];
    for (const sequence of planned.sort((a, b) => a.length - b.length)) {
      const found = await attempt(sequence);
      if (found) return found;
    }
    for (const { compiled, driver, sequences } of this.runs) {
      for (const [node, sequence] of sequences.entries()) {
        let found = await attempt(sequence);
        if (found === undefined) continue;
        // Steps are cut from the whole run, and not from the node's part, so that what is left is still a real run's.
        let steps = withTraps(() => replaySteps(driver.run.model.base, driver.run.moves));
        for (let size = steps.length >> 1; size > 0 && !found.isSlow; ) {
          const length = steps.length;
          for (let end = length; end > 1 && !found.isSlow; end = Math.min(end - size, steps.length)) {
            const fewer = withTraps(() => {
              const again = new Driver(compiled, driver.path.network, [], () => false);
              for (const step of steps.toSpliced(Math.max(1, end - size), Math.min(size, end - 1)))
                if (!again.stopped) again.follow(step);
              const { model, moves } = again.run;
              return { steps: replaySteps(model.base, moves), sequences: sequencesIn(model.base, moves) };
            });
            const still = await attempt(fewer.sequences[node]);
            if (still && still.failure.events.length <= found.failure.events.length)
              [found, steps] = [still, fewer.steps];
          }
          if (steps.length === length) size = size > 8 ? size >> 1 : size - 1;
        }
        return found;
      }
    }
    return undefined;
  }

  private async attempt(sequence: Sequence, tested: NodeUnderTest): Promise<Found | undefined> {
    const { steps, node } = sequence;
    const { system } = steps;
    const planned: Step[] = [];
    for (let each: Sequence | undefined = sequence; each; each = each.before) planned.push(each.last);
    const given: Happening[] = [];
    // Where the model chooses, these are the states that agree with all that the implementation has done.
    let candidates: (object | undefined)[] = [undefined];
    let state: object | undefined;
    try {
      for (const step of planned.reverse()) {
        const isOnPlan = candidates.includes(state);
        state = step.after;
        if (candidates.length > MAX_CANDIDATES) {
          if (isOnPlan) this.withheld.set(step, sequence);
          continue;
        }
        const byCandidate = candidates.map((from) => steps.alike(step, from));
        const outcomes = byCandidate.flat();
        // One that has made its own choices gets an event only if a run brings it there, and no candidate rules it out.
        const isReal = isOnPlan || outcomes.some((each) => !system.nodes || this.search.shortest.has(each));
        const isEnabled = (isOnPlan && tested.isSteered) || byCandidate.every(({ length }) => length > 0);
        if (isOnPlan && !isEnabled) this.withheld.set(step, sequence);
        if (!isReal || !isEnabled) continue;
        for (const each of outcomes) this.tried.add(each);
        given.push(steps.happening(node, step, false));
        this.events++;
        const actual = await tested.take(given[given.length - 1], step);
        this.sendsAhead ||=
          system.lockstep && given.length === 1 && "sent" in actual && Boolean(actual.sent?.length);
        const expected = outcomes.map((each) => steps.happening(node, each, this.sendsAhead));
        const matching = outcomes.filter((_, at) => "event" in actual && fits(actual, expected[at], system));
        if (matching.length === 0) return this.found(sequence, given, expected, actual);
        const taken = matching.find((each) => matching.length === 1 || (tested.isSteered && each === step));
        if (taken && this.search.shortest.has(taken)) this.covered.add(taken);
        candidates = [...new Set(matching.map(({ after }) => after))];
        if (candidates.length > MAX_CANDIDATES && taken) candidates = [taken.after];
      }
      return undefined;
    } finally {
      const failed = "it sends later, from work that apply did not await and dispose did not stop";
      const onSend = () => (this.late ??= this.found(sequence, given, [], { failed, error: new Error() }));
      await tested
        .dispose(onSend)
        .catch((error) => Promise.reject(new UserError(`dispose failed: ${describeThrown(error)}`)));
    }
  }

  private found(
    { steps: { system }, node }: Sequence,
    given: readonly Happening[],
    outcomes: readonly Happening[],
    did: Awaited<ReturnType<NodeUnderTest["take"]>>,
  ): Found {
    const uid = system.nodes && system.network.uids[node];
    const error = "error" in did ? did.error : undefined;
    const where = error instanceof NeverSettled ? undefined : this.host.locate({ stack: stackOf(error) });
    const actual = "error" in did ? did.failed + (where ? ` (${where})` : "") : describeOutcome(did);
    const expected = [...new Set(outcomes.map(describeOutcome))];
    const who = uid === undefined ? "the machine" : `node ${uid}`;
    const lines = [
      on(system.network, `${who} differs from the model after ${counted(given.length - 1, "event")}`),
      ...given.map((each, at) => `  ${at}. ${describeEvent(each)}`),
      ...expected.slice(0, MOST_SHOWN).map((each, at) => `  ${at === 0 ? "expected:" : "      or:"} ${each}`),
      `    actual: ${actual}`,
    ];
    const failure = { node: uid, events: given.slice(1).map(eventOf), expected, actual };
    return { failure, message: lines.join("\n"), isSlow: error instanceof NeverSettled };
  }
}
