import { LimitReached } from "../base/errors.ts";
import { ABSENT, PairTable } from "../base/pair-table.ts";
import { SmallPairTable } from "../base/small-pair-table.ts";
import type { Automaton } from "../model/automaton.ts";
import { signatureOf } from "../model/signature.ts";
import type { Transfer } from "../model/views.ts";
import { ValueTable } from "../value/value-table.ts";
import { Allowance } from "./allowance.ts";
import type { Host } from "./host.ts";
import { withSortedKeys } from "./key-order.ts";
import {
  type Envelope,
  LocalState,
  type LocalStep,
  NO_MESSAGE,
  type Outbox,
  Process,
  UNKNOWN,
} from "./local-state.ts";
import { FEW_OUTCOMES, MANY_OUTCOMES, ManyOutcomes } from "./many-outcomes.ts";
import type { Call, CallResult, Knowledge, Program, Thrown, Which } from "./program.ts";
import { handlerName } from "./program.ts";
import type { Pick } from "./system.ts";

/**
 * The memo of an automaton's local steps: the only way in which the engine reaches a process. A list of more than
 * `FEW_OUTCOMES` has only a call's first outcomes, so it must go through `all` or `one`.
 */
export class StepTable {
  readonly messages = new ValueTable();
  readonly outputs = new ValueTable();
  /** The handlers that have run, each with whether it has ever changed a state or sent a message. */
  readonly activity = new Map<string, boolean>();
  private readonly processes = new Map<string, Process>();
  /** (state, event) to an index in `outcomes`. */
  private readonly index = new SmallPairTable();
  /** Interns an inbox one port at a time. */
  private readonly inboxes = new PairTable();
  private readonly outcomes: (readonly LocalStep[])[] = [];
  private readonly sortKeys: string[] = [];
  private stateCount = 0;
  private stepCount = 0;
  private stateCharacters = 0;
  private readonly allowance: Allowance;
  private readonly unfinished = new Map<readonly LocalStep[], ManyOutcomes>();
  private readonly cutShort = new Map<LocalStep, Map<number | string, LocalStep>>();

  constructor(
    private readonly automaton: Automaton,
    private readonly program: Program,
    private readonly host: Host,
    /** Whether states and messages keep the order of their keys. Outputs are equal without it. */
    readonly keepsOrder = false,
  ) {
    this.allowance = new Allowance(host, automaton.kind === "synchronous");
  }

  /** Roughly what the table holds. */
  get bytes(): number {
    return this.stepCount * 500 + this.characters * 4;
  }

  private get characters(): number {
    return this.stateCharacters + this.messages.characters + this.outputs.characters;
  }

  /** Starts the count for a new instance. */
  renewAllowance(maxStates: number, nodesAndChannels: number): void {
    this.allowance.renew(this.stepCount, this.characters, maxStates, nodesAndChannels);
  }

  process(key: string, knowledge: () => Knowledge): Process {
    let process = this.processes.get(key);
    if (process === undefined) {
      const known = knowledge();
      process = new Process(known, signatureOf(this.automaton, known.role));
      this.processes.set(key, process);
    }
    return process;
  }

  start(process: Process): readonly LocalStep[] {
    process.starts ??= this.compute(process, undefined, { handler: "start" }, []);
    return process.starts;
  }

  wake(state: LocalState): readonly LocalStep[] {
    state.unprompted ??= this.compute(state.process, state, { handler: "wake", state: state.text }, []);
    return state.unprompted;
  }

  receive(state: LocalState, port: number, message: number): readonly LocalStep[] {
    const known = this.index.get(state.serial, message * state.process.ports + port);
    return known === ABSENT ? this.computeReceive(state, port, message) : this.outcomes[known];
  }

  /** As bits, in the order of the signature. One whose `when` throws counts as enabled, and throws when it is taken. */
  enabledActions(state: LocalState): number {
    return state.enabledActions === UNKNOWN ? this.computeEnabled(state) : state.enabledActions;
  }

  /** The action must be enabled. */
  act(state: LocalState, index: number): readonly LocalStep[] {
    state.actions ??= [];
    state.actions[index] ??= this.compute(state.process, state, actionCall("run", state, index), []);
    return state.actions[index];
  }

  recover(crashed: LocalState): readonly LocalStep[] {
    crashed.unprompted ??= this.compute(
      crashed.process,
      crashed,
      { handler: "recover", state: crashed.text },
      [],
    );
    return crashed.unprompted;
  }

  crash(state: LocalState): LocalState {
    state.crashedState ??= this.silenced(state, "crashed");
    return state.crashedState;
  }

  corrupt(state: LocalState): LocalState {
    state.byzantineState ??= this.silenced(state, "byzantine");
    return state.byzantineState;
  }

  /** Under schedules: every outcome of the handler that took `step`, in this state and with this message. */
  outcomesLike(
    { handler, action }: LocalStep,
    state: LocalState,
    received: Envelope | undefined,
  ): readonly LocalStep[] {
    if (received) return this.all(this.receive(state, received.port, received.message));
    if (action === undefined) return this.all(handler === "wake" ? this.wake(state) : this.recover(state));
    return this.all(
      this.act(
        state,
        state.process.signature.actions.findIndex(({ name }) => name === action),
      ),
    );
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

  /** The start of a Byzantine node. It has a state and an output, so that predicates need no special case. */
  byzantineStart(process: Process): LocalStep {
    const [first] = this.start(process);
    if (first.after === undefined) return first;
    return { ...first, after: this.corrupt(first.after), choices: [], oneIn: 1 };
  }

  /** The step with a crash inside it. `unsent` has the places in `sent` of the messages that do not go out. */
  crashDuring(step: LocalStep, unsent: readonly number[]): LocalStep {
    const known = this.cutShort.get(step) ?? new Map<number | string, LocalStep>();
    const key =
      step.sent.length < 31 ? unsent.reduce((bits, place) => bits | (1 << place), 0) : unsent.join();
    if (!known.has(key)) {
      this.allowance.check(this.stepCount, this.characters);
      const sent = step.sent.filter((_, place) => !unsent.includes(place));
      known.set(key, {
        ...step,
        serial: this.stepCount++,
        after: this.crash(step.after as LocalState),
        sent,
      });
      this.cutShort.set(step, known);
    }
    return known.get(key) as LocalStep;
  }

  outbox(state: LocalState): Outbox {
    state.outbox ??= this.computeOutbox(state);
    return state.outbox;
  }

  /** What an unordered channel is sorted by. A message's place does not hang on whether the order of keys is kept. */
  sortKey(message: number): string {
    const text = this.messages.text(message);
    if (!this.keepsOrder) return text;
    this.sortKeys[message] ??= `${withSortedKeys(text)} ${text}`;
    return this.sortKeys[message];
  }

  /** As a predicate sees them. */
  transfers(envelopes: readonly Envelope[]): Transfer<unknown>[] {
    return envelopes.map(({ port, message }) => ({ port, message: this.messages.value(message) }));
  }

  /** `inbox` holds a message id for each in-port, and may be longer. */
  round(state: LocalState, inbox: readonly number[]): readonly LocalStep[] {
    const { inDegree } = state.process.knowledge;
    let path = 0;
    for (let port = 0; port < inDegree; port++) {
      if (inbox[port] === NO_MESSAGE) continue;
      const from = path;
      const envelope = envelopeKey(inbox[port], port, inDegree);
      path = this.inboxes.get(from, envelope);
      if (path === ABSENT) {
        path = this.inboxes.size + 1;
        this.inboxes.add(from, envelope, path);
      }
    }
    if (path === 0) {
      state.unprompted ??= this.computeRound(state, inbox.slice(0, inDegree), path);
      return state.unprompted;
    }
    const known = this.index.get(state.serial, path);
    return known === ABSENT ? this.computeRound(state, inbox.slice(0, inDegree), path) : this.outcomes[known];
  }

  private silenced(state: LocalState, fault: "crashed" | "byzantine"): LocalState {
    const { process, text, awake, output } = state;
    const copy = this.addState(process, text, awake, output, fault);
    copy.original = state;
    copy.shownInOrder = state.shownInOrder;
    copy.enabledActions = 0;
    copy.outbox = {
      sent: [],
      byPort: new Array(process.knowledge.outDegree).fill(NO_MESSAGE),
      thrown: undefined,
    };
    return copy;
  }

  private computeEnabled(state: LocalState): number {
    const { knowledge, signature } = state.process;
    let enabled = 0;
    for (let index = 0; state.awake && index < signature.actions.length; index++) {
      const call = actionCall("when", state, index);
      const [outcome] = this.program.run(knowledge, call);
      if (outcome.value !== "false") enabled |= 1 << index;
      if (outcome.thrown === undefined) continue;
      state.actions ??= [];
      state.actions[index] = [this.stepOf(state.process, state, call, [], outcome)];
    }
    state.enabledActions = enabled;
    return enabled;
  }

  private computeReceive(state: LocalState, port: number, message: number): readonly LocalStep[] {
    const event = envelopeKey(message, port, state.process.ports);
    const call: Call = { handler: "receive", state: state.text, port, message: this.messages.text(message) };
    return this.remember(state, event, this.compute(state.process, state, call, [{ port, message }]));
  }

  private computeRound(state: LocalState, inbox: readonly number[], path: number): readonly LocalStep[] {
    const texts = inbox.map((message) => (message === NO_MESSAGE ? null : this.messages.text(message)));
    const received = inbox.flatMap((message, port) => (message === NO_MESSAGE ? [] : [{ port, message }]));
    const call: Call = { handler: "trans", state: state.text, inbox: texts };
    return this.remember(state, path, this.compute(state.process, state, call, received));
  }

  private computeOutbox(state: LocalState): Outbox {
    const { knowledge } = state.process;
    const [outcome] = this.program.run(knowledge, { handler: "msgs", state: state.text });
    const sent = this.envelopes(outcome);
    this.noteActivity(knowledge, "msgs", sent.length > 0);
    const byPort = new Array<number>(knowledge.outDegree).fill(NO_MESSAGE);
    for (const { port, message } of sent) byPort[port] = message;
    return { sent, byPort, thrown: outcome.thrown };
  }

  private remember(state: LocalState, event: number, steps: readonly LocalStep[]): readonly LocalStep[] {
    this.index.add(state.serial, event, this.outcomes.push(steps) - 1);
    return steps;
  }

  private compute(
    process: Process,
    before: LocalState | undefined,
    call: Call,
    received: Envelope[],
  ): LocalStep[] {
    const run = (which: Which, from = 0) =>
      this.program
        .run(process.knowledge, { ...call, ...which })
        .slice(from)
        .map((outcome) => this.stepOf(process, before, call, received, outcome));
    const first = run({ most: FEW_OUTCOMES + 1 });
    if (first.length > FEW_OUTCOMES) this.unfinished.set(first, new ManyOutcomes(first, run));
    return first;
  }

  private stepOf(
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
      outcome.value !== before?.text || outcome.sends.length > 0,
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

  private noteActivity({ role }: Knowledge, handler: string, acted: boolean): void {
    const key = "roles" in this.automaton ? `${role}'s ${handler}` : handler;
    if (!this.activity.get(key)) this.activity.set(key, acted);
  }

  private envelopes({ sends }: CallResult): Envelope[] {
    if (sends.some(([, text]) => text.length > 10_000)) this.host.checkMemory(0);
    return sends
      .map(([port, text]) => ({ port, message: this.messages.intern(text) }))
      .sort((a, b) => a.port - b.port);
  }

  localState(process: Process, text: string, awake: boolean): LocalState | Thrown {
    const states = awake ? process.awake : process.asleep;
    const known = states.get(text);
    if (known) return known;
    this.allowance.checkGrowth(process, text.length);
    const [{ value, thrown }] = this.program.run(process.knowledge, { handler: "output", state: text });
    if (thrown) return thrown;
    const output = this.keepsOrder ? withSortedKeys(value) : value;
    const state = this.addState(process, text, awake, this.outputs.intern(output));
    if (output !== value) state.shownInOrder = this.outputs.value(this.outputs.intern(value));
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

function actionCall(handler: "when" | "run", { text, process }: LocalState, index: number): Call {
  return { handler, state: text, action: process.signature.actions[index].name };
}

/** Tells a node's ports and messages apart. Nodes of different degrees may share keys: the state is in the key too. */
function envelopeKey(message: number, port: number, inDegree: number): number {
  const key = message * inDegree + port;
  if (key >= 2 ** 31) throw new LimitReached("too many distinct messages for a node with so many ports");
  return key;
}
