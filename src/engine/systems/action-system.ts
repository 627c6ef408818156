import type { MachineTools } from "../../model/automaton.ts";
import { sameNumbers } from "../../model/base/arrays.ts";
import type { Topology } from "../../model/network/network.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import type { Audit } from "../../usercode/audit.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import { ActionExpander } from "./action-expander.ts";
import type { BaseSystem, SharedMemory } from "./automaton-system.ts";
import { Learned, mayLearnReads, traced } from "./learned-reads.ts";
import {
  type ActionCalls,
  type Change,
  type Handler,
  NO_CHOICES,
  type Step,
  wordsFor,
} from "./machine-actions.ts";
import { type Move, NO_PICKS } from "./moves.ts";
import { Place, type Splitting, written } from "./split-state.ts";
import {
  NO_NODE,
  OPTIONAL,
  type PackedSink,
  type Pick,
  type Sink,
  START,
  type System,
  UNFAIR,
} from "./system.ts";

/** A step, with what has been learned of its handlers on this network. */
export class Known {
  readonly each: Learned<readonly Known[]>;
  readonly when: Learned<boolean>;
  readonly run: Learned<readonly Change[]>;
  /** For an action: its steps, where they do not depend on the state. */
  fixed: readonly Known[] | undefined;
  readonly hasGuard: boolean;
  /** An action whose `each` is a function is a step only where that throws. */
  readonly guard: "each" | "when";

  constructor(
    readonly step: Step,
    root: Place,
  ) {
    [this.each, this.when, this.run] = [
      new Learned(root, true),
      new Learned(root, true),
      new Learned(root, true),
    ];
    this.guard = typeof step.action.each === "function" && step.label === step.name ? "each" : "when";
    this.hasGuard = step.action[this.guard] !== undefined;
  }
}

/** A machine that has actions. Each step is an event, and most are looked up by what they read, with no call. */
export class ActionSystem implements BaseSystem, SharedMemory {
  readonly slots: number;
  readonly lockstep = false;
  readonly memory = this;
  readonly isTight = true;
  readonly isOptional: System["isOptional"];
  readonly root: Place;
  private readonly starts: ReturnType<ActionCalls["starts"]>;
  private readonly tools: MachineTools;
  private readonly known: Known[] = [];
  readonly actions: Known[];
  private readonly learns: boolean;
  private expander: ActionExpander | undefined;
  private fired: { event: number; state: Int32Array; changes: readonly Change[] } | undefined;

  /** Without `isUnordered` the state has one slot, which is what an induction and a simulation's other side expect. */
  constructor(
    private readonly calls: ActionCalls,
    readonly network: Topology,
    private readonly audit: Audit,
    isUnordered: Splitting["isUnordered"] | undefined,
  ) {
    const starts = calls.starts(network);
    const wordsOf = (answer: typeof starts) => ("states" in answer ? `${answer.states}` : answer.message);
    const again = () => wordsOf(calls.starts(network));
    audit.record(() => ({
      place: "in start",
      handler: calls.handlers.start,
      fingerprint: wordsOf(starts),
      again,
    }));
    this.starts = starts;
    const model = isUnordered && "states" in starts ? decode(starts.states[0]) : undefined;
    this.root = new Place(model, {
      keepsOrder: calls.order === "kept",
      isUnordered: isUnordered ?? (() => false),
    });
    this.slots = this.root.end;
    this.learns = this.slots > 1 && mayLearnReads(calls.code);
    this.tools = calls.toolsOn(network);
    this.actions = calls.actions.map(({ event }) => this.knownAt(event));
    for (const action of this.actions) {
      const { each } = action.step.action;
      if (each === undefined) action.fixed = [action];
      else if (typeof each !== "function")
        action.fixed = calls.stepsFor(action.step, each).map(({ event }) => this.knownAt(event));
    }
    if (calls.actions.some(({ action }) => action.optional))
      this.isOptional = (_, event) => calls.steps[event].action.optional === true;
  }

  bound(slot: number): number {
    return this.root.bound(slot);
  }

  expand(state: Int32Array, sink: Sink): number {
    for (const action of this.actions) this.emitEach(this.stepsOf(action, state), state, sink, 0);
    return 0;
  }

  readonly expandPacked = (sink: PackedSink, sleepSet: number, waiting: number): number => {
    this.expander ??= new ActionExpander(this);
    return this.expander.expand(sink, sleepSet, waiting);
  };

  emitEach(steps: readonly Known[], state: Int32Array, sink: Sink, hints: number): void {
    for (let i = 0; i < steps.length; i++) {
      const changes = this.changesOf(steps[i], state);
      for (let c = 0; c < changes.length; c++) emit(changes[c], state, sink, hints);
    }
  }

  events(state: Int32Array): number[] {
    const events: number[] = [];
    for (const action of this.actions)
      for (const known of this.stepsOf(action, state))
        if (this.guardOf(known, state)) events.push(known.step.event);
    return events;
  }

  mayEnd(state: Int32Array): boolean {
    const isEnabled = (known: Known) => this.guardOf(known, state) !== false;
    return this.actions.every(
      (each) => each.step.action.optional || !this.stepsOf(each, state).some(isEnabled),
    );
  }

  fairnessOf(event: number): number {
    return this.calls.steps[event].action.optional ? UNFAIR : event;
  }

  isStrong(group: number): boolean {
    return this.calls.steps[group]?.action.fair === "strong";
  }

  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const one = <T>(all: readonly T[]) => all[all.length > 1 ? pick(NO_NODE, all.length) : 0];
    const { starts } = this;
    if (event !== START) {
      const change = one(this.outcomesOf(event, state));
      sink.chose?.(change.choices);
      emit(change, state, sink, this.isOptional?.(state, event) ? OPTIONAL : 0);
    } else if ("states" in starts) {
      const start = this.vectorOf(one(starts.states));
      sink.begin();
      for (const [slot, value] of start.entries()) sink.set(slot, value);
      sink.end(starts.messages[0]);
    } else sink.threw(NO_NODE, starts);
  }

  whole(state: Int32Array): unknown {
    return this.root.read(state, true);
  }

  wholeText(state: Int32Array): string {
    return encode(this.whole(state), "state", this.calls.order === "kept");
  }

  text(_: number, id: number): string {
    return this.wholeText(Int32Array.of(id));
  }

  value(_: number, id: number): unknown {
    return this.whole(Int32Array.of(id));
  }

  intern(_: number, text: string): number {
    return this.vectorOf(text)[0];
  }

  decode(_: Int32Array, { event, picks = NO_PICKS }: Move): ReplayStep {
    const label = this.calls.steps[event]?.label;
    return { action: event === START ? { kind: "start" } : { kind: "machine", label }, outcomes: picks };
  }

  encode(state: Int32Array, { action, outcomes: picks }: ReplayStep): Move | undefined {
    if (action.kind === "start") return { event: START, picks };
    const label = action.kind === "machine" && action.label;
    const event = this.events(state).find((each) => this.calls.steps[each].label === label);
    return event === undefined ? undefined : { event, picks };
  }

  describe(state: Int32Array, { event, picks }: Move, show: (value: unknown) => string) {
    if (event === START) return {};
    const { root, calls, tools } = this;
    const known = this.knownAt(event);
    const { step } = known;
    if (this.guardOf(known, state) !== true) return { process: step.process };
    const ran = calls.run(step, root, state, tools)[picks?.get(NO_NODE) ?? 0];
    const told = { process: step.process, choices: ran.choices };
    const accesses =
      this.learns &&
      !ran.thrown &&
      traced(state, (own) => {
        if (known.hasGuard) calls.trace(step, "when", root, tools, own);
        calls.trace(step, "run", root, tools, own, ran);
        return true;
      });
    return accesses ? { ...told, ...accesses.inWords(root, written(state, ran.writes), show) } : told;
  }

  /** An event is fired once for each of its outcomes, and a call that has not been learned works them all out. */
  private outcomesOf(event: number, state: Int32Array): readonly Change[] {
    if (this.fired?.event === event && sameNumbers(this.fired.state, state)) return this.fired.changes;
    const changes = this.changesOf(this.knownAt(event), state);
    if (changes.length > 1) this.fired = { event, state: state.slice(), changes };
    return changes;
  }

  private vectorOf(text: string): Int32Array {
    const zeros = new Int32Array(this.slots);
    return written(zeros, this.root.writesFor(decode(text), zeros));
  }

  private knownAt(event: number): Known {
    this.known[event] ??= new Known(this.calls.steps[event], this.root);
    return this.known[event];
  }

  stepsOf(action: Known, state: Int32Array): readonly Known[] {
    return action.fixed ?? action.each.find(state) ?? this.callEach(action, state);
  }

  guardOf(known: Known, state: Int32Array): boolean | Thrown {
    return !known.hasGuard || (known.when.find(state) ?? this.callGuard(known, state));
  }

  changesOf(known: Known, state: Int32Array): readonly Change[] {
    const guard = this.guardOf(known, state);
    if (guard === false) return DISABLED;
    return guard === true
      ? (known.run.find(state) ?? this.callRun(known, state))
      : [{ writes: [], thrown: guard, choices: NO_CHOICES, script: undefined }];
  }

  private callEach(action: Known, state: Int32Array): readonly Known[] {
    const answer = this.ask(action.step, "each", state);
    if (!Array.isArray(answer)) return [action];
    const steps = answer.map(({ event }) => this.knownAt(event));
    if (this.learns && action.each.wantsLesson())
      this.learn(action.each, action.step, "each", state, answer, steps);
    return steps;
  }

  private callGuard({ step, guard, when }: Known, state: Int32Array): boolean | Thrown {
    const answer = this.ask(step, guard, state) as boolean | Thrown;
    if (typeof answer === "boolean" && this.learns && when.wantsLesson())
      this.learn(when, step, "when", state, answer, answer);
    return answer;
  }

  // V8 allocates what a method's closures capture at every call, so the rare work that needs one is in other methods.

  private ask(step: Step, handler: "each" | "when", state: Int32Array): Answer {
    const answer = this.calls.ask(step, handler, this.whole(state), this.tools);
    if (!this.audit.passesOver()) this.recordForAudit(step, handler, state.slice(), answer);
    return answer;
  }

  private callRun({ step, run }: Known, state: Int32Array): readonly Change[] {
    const outcomes = this.calls.run(step, this.root, state, this.tools);
    if (!this.audit.passesOver()) this.recordForAudit(step, "run", state.slice(), outcomes);
    return this.learns && run.wantsLesson() ? this.learnRun(run, step, state, outcomes) : outcomes;
  }

  private recordForAudit(step: Step, handler: Handler, state: Int32Array, answer: Answer | Change[]): void {
    const { calls, root, tools } = this;
    const again = () =>
      handler === "run"
        ? calls.run(step, root, state, tools)
        : calls.ask(step, handler, root.read(state, true), tools);
    this.audit.record(() => ({
      place: `in ${step.name}.${handler}`,
      handler: step.action[handler],
      fingerprint: wordsFor(answer),
      again: () => wordsFor(again()),
    }));
  }

  private learn<T>(
    memo: Learned<T>,
    step: Step,
    handler: Handler,
    state: Int32Array,
    answer: unknown,
    result: T,
  ): void {
    const { calls, root, tools } = this;
    memo.learn(
      state,
      result,
      (accesses) =>
        calls.trace(step, handler, root, tools, accesses) === wordsFor(answer) &&
        calls.identity.mayGeneralise(calls.code),
    );
  }

  private learnRun(memo: Known["run"], step: Step, state: Int32Array, outcomes: Change[]): readonly Change[] {
    const { calls, root, tools } = this;
    if (outcomes.some(({ thrown }) => thrown)) return outcomes;
    const general: Change[] = [];
    const isLearned = memo.learn(state, general, (accesses) =>
      outcomes.every((ran) => {
        accesses.writes.clear();
        calls.trace(step, "run", root, tools, accesses, ran);
        const after = written(state, ran.writes);
        const writes = accesses.writesOf(after);
        general.push({ writes, thrown: undefined, choices: ran.choices, script: undefined });
        return sameNumbers(written(state, writes), after) && calls.identity.mayGeneralise(calls.code);
      }),
    );
    return isLearned ? general : outcomes;
  }
}

type Answer = ReturnType<ActionCalls["ask"]>;

const DISABLED: readonly Change[] = [];

/** No slot is written twice, so it does not matter whether the sink writes into `state`. */
function emit({ writes, thrown }: Change, state: Int32Array, sink: Sink, hints: number): void {
  if (thrown !== undefined) {
    sink.threw(NO_NODE, thrown);
    return;
  }
  sink.begin();
  for (let i = 0; i < writes.length; i += 3)
    sink.set(writes[i], (state[writes[i]] & ~writes[i + 1]) | writes[i + 2]);
  sink.end(0, hints);
}
