import type { Automaton } from "../../model/automaton.ts";
import { ValueTable } from "../../model/value/value-table.ts";
import type { Host } from "../../usercode/host.ts";
import { withSortedKeys } from "../../usercode/key-order.ts";
import type { Call, Caller, CallResult, Knowledge, Thrown, Which } from "../../usercode/program.ts";
import { handlerName } from "../../usercode/program.ts";
import { Allowance } from "./allowance.ts";
import { type Envelope, LocalState, type LocalStep, NO_MESSAGE, type Process } from "./local-state.ts";
import { FEW_OUTCOMES, MANY_OUTCOMES, ManyOutcomes } from "./many-outcomes.ts";
import type { Pick } from "./system.ts";

/**
 * Calls handlers, and turns what they give into local steps and interned states. A list of more than `FEW_OUTCOMES` has
 * only a call's first outcomes, so it must go through `all` or `one`.
 */
export class StepFactory {
  readonly messages = new ValueTable();
  readonly outputs = new ValueTable();
  /** The handlers that have run, each with whether it has ever changed a state or sent a message. */
  readonly activity = new Map<string, boolean>();
  private readonly sortedOutputs: string[] = [];
  private stateCount = 0;
  protected stepCount = 0;
  private stateCharacters = 0;
  protected readonly allowance: Allowance;
  private readonly unfinished = new Map<readonly LocalStep[], ManyOutcomes>();

  constructor(
    protected readonly automaton: Automaton,
    protected readonly program: Caller,
    private readonly host: Host,
    /** Whether values keep the order of their keys. */
    readonly keepsOrder = false,
  ) {
    this.allowance = new Allowance(host, automaton.kind === "synchronous");
  }

  /** Roughly what the table holds. */
  get bytes(): number {
    return this.stepCount * 500 + this.characters * 4;
  }

  protected get characters(): number {
    return this.stateCharacters + this.messages.characters + this.outputs.characters;
  }

  /** An output's text with its keys sorted, which is the same for equal outputs. */
  outputText(output: number): string {
    const text = this.outputs.text(output);
    if (!this.keepsOrder) return text;
    this.sortedOutputs[output] ??= withSortedKeys(text);
    return this.sortedOutputs[output];
  }

  changesOutput(before: LocalState | undefined, after: LocalState | undefined): boolean {
    if (before === undefined || after === undefined) return before !== after;
    return before.output !== after.output && this.outputText(before.output) !== this.outputText(after.output);
  }

  /** Starts the count for a new instance. */
  renewAllowance(maxStates: number, nodesAndChannels: number): void {
    this.allowance.renew(this.stepCount, this.characters, maxStates, nodesAndChannels);
  }

  get steps(): number {
    return this.stepCount;
  }

  /** The whole of a call's outcomes, given the first few. */
  all(steps: readonly LocalStep[]): readonly LocalStep[] {
    return steps.length > FEW_OUTCOMES ? (this.unfinished.get(steps)?.all() ?? steps) : steps;
  }

  /** The outcome that `pick` decides on. */
  one(steps: readonly LocalStep[], node: number, pick: Pick): LocalStep {
    if (steps.length === 1) return steps[0];
    const unfinished = steps.length > FEW_OUTCOMES && pick.isBlind ? this.unfinished.get(steps) : undefined;
    if (unfinished) return unfinished.at(pick(node, MANY_OUTCOMES));
    const all = this.all(steps);
    return all[pick(node, all.length)];
  }

  protected silenced(state: LocalState, fault: "crashed" | "byzantine"): LocalState {
    const { process, fullText, awake, output } = state;
    const copy = this.addState(process, fullText, awake, output, fault);
    copy.original = state;
    copy.enabledActions = 0;
    copy.outbox = {
      sent: [],
      byPort: new Array(process.knowledge.outDegree).fill(NO_MESSAGE),
      thrown: undefined,
    };
    return copy;
  }

  protected compute(
    process: Process,
    before: LocalState | undefined,
    call: Call,
    received: Envelope[],
  ): LocalStep[] {
    // The call is this method's own. Copying it would take as long as a small handler.
    (call as { most?: number }).most = FEW_OUTCOMES + 1;
    const outcomes = this.program.run(process.knowledge, call);
    if (outcomes.length === 1) return [this.stepOf(process, before, call, received, outcomes[0])];
    const stepOf = (outcome: CallResult) => this.stepOf(process, before, call, received, outcome);
    const run = (which: Which, from = 0) =>
      this.program
        .run(process.knowledge, { ...call, most: undefined, ...which })
        .slice(from)
        .map(stepOf);
    const first = outcomes.map(stepOf);
    if (first.length > FEW_OUTCOMES) this.unfinished.set(first, new ManyOutcomes(first, run));
    return first;
  }

  protected stepOf(
    process: Process,
    before: LocalState | undefined,
    call: Call,
    received: Envelope[],
    outcome: CallResult,
  ): LocalStep {
    this.allowance.check(this.stepCount, this.characters);
    this.noteActivity(
      process.knowledge,
      handlerName(call),
      outcome.value !== before?.fullText || outcome.sends.length > 0,
    );
    // A node that crashed before it woke has still to wake.
    const awake = before ? before.awake || call.handler !== "recover" : !process.signature.wakes;
    const result = outcome.thrown ?? this.localState(process, outcome.value, awake);
    return {
      serial: this.stepCount++,
      before,
      after: result instanceof LocalState ? result : undefined,
      received,
      sent: (call.handler === "trans" && before?.outbox?.sent) || this.envelopes(outcome),
      choices: outcome.choices,
      oneIn: outcome.oneIn,
      handler: call.handler,
      action: "action" in call ? call.action : undefined,
      thrown: result instanceof LocalState ? undefined : result,
    };
  }

  protected noteActivity({ role }: Knowledge, handler: string, acted: boolean): void {
    const key = "roles" in this.automaton ? `${role}'s ${handler}` : handler;
    if (!this.activity.get(key)) this.activity.set(key, acted);
  }

  protected envelopes({ sends }: CallResult): Envelope[] {
    if (sends.some(([, text]) => text.length > 10_000)) this.host.checkMemory(0);
    const envelopes = sends.map(([port, text]) => ({ port, message: this.messages.intern(text) }));
    return envelopes.length < 2 ? envelopes : envelopes.sort((a, b) => a.port - b.port);
  }

  localState(process: Process, text: string, awake: boolean): LocalState | Thrown {
    const states = awake ? process.awake : process.asleep;
    const known = states.get(text);
    if (known) return known;
    this.allowance.checkGrowth(process, text.length);
    const [{ value, thrown }] = this.program.run(process.knowledge, { handler: "output", state: text });
    if (thrown) return thrown;
    const state = this.addState(process, text, awake, this.outputs.intern(value));
    states.set(text, state);
    this.stateCharacters += text.length;
    if (text.length > 10_000) this.host.checkMemory(0);
    return state;
  }

  private addState(
    process: Process,
    text: string,
    awake: boolean,
    output: number,
    fault?: "crashed" | "byzantine",
  ): LocalState {
    const [id, shown] = [process.states.length, this.outputs.value(output)];
    const state = new LocalState(
      process,
      id,
      this.stateCount++,
      text,
      awake,
      output,
      shown,
      fault === "crashed",
      fault === "byzantine",
    );
    process.states.push(state);
    return state;
  }
}
