import type { Automaton } from "../../model/automaton.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { ABSENT, PairTable, SmallPairTable } from "../../model/base/pair-table.ts";
import { signatureOf } from "../../model/signature.ts";
import { ValueTable } from "../../model/value/value-table.ts";
import type { Transfer } from "../../model/views.ts";
import type { Host } from "../../usercode/host.ts";
import { withSortedKeys } from "../../usercode/key-order.ts";
import type { Call, Caller, CallResult, Knowledge, Thrown, Which } from "../../usercode/program.ts";
import { handlerName } from "../../usercode/program.ts";
import { Allowance } from "./allowance.ts";
import type { Envelope, LocalStep, Outbox } from "./local-state.ts";
import { LocalState, NO_MESSAGE, Process, UNKNOWN } from "./local-state.ts";
import { FEW_OUTCOMES, MANY_OUTCOMES, ManyOutcomes } from "./many-outcomes.ts";
import type { Pick } from "./system.ts";

type Steps = readonly LocalStep[];

/** A text longer than this is worth a look at how much memory is left. */
const LONG_TEXT = 10_000;

/**
 * The memo of an automaton's local steps, and the only way in which the engine reaches a process. On a miss it calls the
 * handler, and interns the states, messages and outputs that it gives.
 *
 * A list of more than `FEW_OUTCOMES` steps has only a call's first outcomes, so it must go through `all` or `one`.
 */
export class StepTable {
  readonly messages = new ValueTable();
  readonly outputs = new ValueTable();
  /** The handlers that have run, each with whether it has ever changed a state or sent a message. */
  readonly activity = new Map<string, boolean>();
  /** How many steps have been made. It is also the next one's serial. */
  steps = 0;
  private states = 0;
  private stateCharacters = 0;
  private readonly allowance: Allowance;
  private readonly processes = new Map<string, Process>();
  /** For a local state and what it receives, the place in `outcomes` of the steps that follow. */
  private index = new SmallPairTable();
  private readonly outcomes: Steps[] = [];
  /** For a local state and a message on a port, 1 if it is accepted and 0 if not. */
  private readonly acceptance = new PairTable();
  /** A trie that gives each inbox of a round a number, one port at a time. */
  private inboxes = new PairTable();
  private readonly unfinished = new Map<Steps, ManyOutcomes>();
  private readonly cutShort = new Map<LocalStep, Map<number | string, LocalStep>>();
  private readonly sortedOutputs: string[] = [];
  private readonly sortKeys: string[] = [];

  constructor(
    private readonly automaton: Automaton,
    private readonly caller: Caller,
    private readonly host: Host,
    /** Whether values keep the order of their keys. */
    readonly keepsOrder: boolean,
  ) {
    this.allowance = new Allowance(host, automaton.kind === "synchronous");
  }

  /** Roughly what the table holds. */
  get bytes(): number {
    return this.steps * 500 + this.characters * 4;
  }

  /** Starts the count for a new instance. */
  renewAllowance(maxStates: number, nodesAndChannels: number): void {
    this.allowance.renew(this.steps, this.characters, maxStates, nodesAndChannels);
  }

  /** Call it after `Process.forget`. What is dropped no longer counts against the allowance. */
  forgetSteps(): void {
    this.index = new SmallPairTable();
    this.inboxes = new PairTable();
    this.outcomes.length = 0;
    this.cutShort.clear();
    this.allowance.restart(this.steps, this.characters);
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

  start(process: Process): Steps {
    process.starts ??= this.call(process, undefined, { handler: "start" });
    return process.starts;
  }

  wake(state: LocalState): Steps {
    state.unprompted ??= this.call(state.process, state, { handler: "wake", state: state.text });
    return state.unprompted;
  }

  recover(state: LocalState): Steps {
    state.unprompted ??= this.call(state.process, state, { handler: "recover", state: state.text });
    return state.unprompted;
  }

  /** A message for which `accepts` throws is accepted, and throws when it is received. */
  accepts(state: LocalState, port: number, message: number): boolean {
    if (!state.process.signature.mayRefuse) return true;
    const key = envelopeKey(message, port, state.process.ports);
    const known = this.acceptance.get(state.serial, key);
    return known === ABSENT ? this.callAccepts(state, { port, message }, key) : known === 1;
  }

  /** A message that is not accepted has no outcomes. */
  receive(state: LocalState, port: number, message: number): Steps {
    const known = this.index.get(state.serial, message * state.process.ports + port);
    return known === ABSENT ? this.callReceive(state, port, message) : this.outcomes[known];
  }

  /** The enabled actions as bits, in the signature's order. One whose `when` throws is enabled, and throws when taken. */
  enabledActions(state: LocalState): number {
    return state.enabledActions === UNKNOWN ? this.callWhens(state) : state.enabledActions;
  }

  /** The action must be enabled. */
  act(state: LocalState, index: number): Steps {
    state.actions ??= [];
    state.actions[index] ??= this.call(state.process, state, actionCall("run", state, index));
    return state.actions[index];
  }

  /** What a node sends in the next round. */
  outbox(state: LocalState): Outbox {
    state.outbox ??= this.callMsgs(state);
    return state.outbox;
  }

  /** `inbox` holds a message id for each in-port, and may be longer. */
  round(state: LocalState, inbox: readonly number[]): Steps {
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
      state.unprompted ??= this.callTrans(state, inbox.slice(0, inDegree), path);
      return state.unprompted;
    }
    const known = this.index.get(state.serial, path);
    return known === ABSENT ? this.callTrans(state, inbox.slice(0, inDegree), path) : this.outcomes[known];
  }

  /** The whole of a call's outcomes, given the first few. */
  all(steps: Steps): Steps {
    return steps.length > FEW_OUTCOMES ? (this.unfinished.get(steps)?.all() ?? steps) : steps;
  }

  /** The outcome that `pick` decides on. */
  one(steps: Steps, node: number, pick: Pick): LocalStep {
    if (steps.length === 1) return steps[0];
    const unfinished = steps.length > FEW_OUTCOMES && pick.isBlind ? this.unfinished.get(steps) : undefined;
    if (unfinished) return unfinished.at(pick(node, MANY_OUTCOMES));
    const all = this.all(steps);
    return all[pick(node, all.length)];
  }

  /** Under schedules: every outcome of the handler that took `step`, but in this state and with this message. */
  outcomesLike({ handler, action }: LocalStep, state: LocalState, received: Envelope | undefined): Steps {
    if (received) return this.all(this.receive(state, received.port, received.message));
    if (action === undefined) return this.all(handler === "wake" ? this.wake(state) : this.recover(state));
    const index = state.process.signature.actions.findIndex(({ name }) => name === action);
    return this.all(this.act(state, index));
  }

  /** The interned state with this text, or what its `output` threw. */
  localState(process: Process, text: string, awake: boolean): LocalState | Thrown {
    const states = awake ? process.awake : process.asleep;
    const known = states.get(text);
    if (known) return known;
    this.allowance.checkGrowth(process, text.length);
    const [{ value, thrown }] = this.caller.run(process.knowledge, { handler: "output", state: text });
    if (thrown) return thrown;
    const output = this.outputs.intern(value);
    const state = new LocalState(process, this.states++, text, awake, output, this.outputs.value(output));
    states.set(text, state);
    this.stateCharacters += text.length;
    if (text.length > LONG_TEXT) this.host.checkMemory(0);
    return state;
  }

  crash(state: LocalState): LocalState {
    state.crashedState ??= state.silenced("crashed", this.states++);
    return state.crashedState;
  }

  corrupt(state: LocalState): LocalState {
    state.byzantineState ??= state.silenced("byzantine", this.states++);
    return state.byzantineState;
  }

  /** The start of a Byzantine node. It has a state and an output, so that predicates need no special case. */
  byzantineStart(process: Process): LocalStep {
    const [first] = this.start(process);
    if (first.after === undefined) return first;
    return { ...first, after: this.corrupt(first.after), choices: [] };
  }

  /** The step with a crash inside it. `unsent` has the places in `sent` of the messages that do not go out. */
  crashDuring(step: LocalStep, unsent: readonly number[]): LocalStep {
    const known = this.cutShort.get(step) ?? new Map<number | string, LocalStep>();
    const key =
      step.sent.length < 31 ? unsent.reduce((bits, place) => bits | (1 << place), 0) : unsent.join();
    let cut = known.get(key);
    if (cut === undefined) {
      this.allowance.check(this.steps, this.characters);
      const sent = step.sent.filter((_, place) => !unsent.includes(place));
      cut = { ...step, serial: this.steps++, after: this.crash(step.after as LocalState), sent };
      this.cutShort.set(step, known.set(key, cut));
    }
    return cut;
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

  /** What an unordered channel is sorted by. Files store a message's place, so it must not depend on `keepsOrder`. */
  sortKey(message: number): string {
    const text = this.messages.text(message);
    if (!this.keepsOrder) return text;
    this.sortKeys[message] ??= `${withSortedKeys(text)} ${text}`;
    return this.sortKeys[message];
  }

  /** Messages as a predicate sees them. */
  transfers(envelopes: readonly Envelope[]): Transfer<unknown>[] {
    // A sweep with an `everyNodeStep` spends a twentieth of its time here, and `map` is slower.
    const transfers = new Array<Transfer<unknown>>(envelopes.length);
    for (let i = 0; i < envelopes.length; i++)
      transfers[i] = { port: envelopes[i].port, message: this.messages.value(envelopes[i].message) };
    return transfers;
  }

  private get characters(): number {
    return this.stateCharacters + this.messages.characters + this.outputs.characters;
  }

  private callAccepts(state: LocalState, envelope: Envelope, key: number): boolean {
    const { process } = state;
    const message = this.messages.text(envelope.message);
    const call: Call = { handler: "accepts", state: state.text, port: envelope.port, message };
    const [outcome] = this.caller.run(process.knowledge, call);
    const isRefused = outcome.value === "false";
    this.noteActivity(process.knowledge, "accepts", isRefused);
    if (outcome.thrown) this.remember(state, key, [this.stepOf(process, state, call, [envelope], outcome)]);
    this.acceptance.add(state.serial, key, Number(!isRefused));
    return !isRefused;
  }

  private callReceive(state: LocalState, port: number, message: number): Steps {
    const key = envelopeKey(message, port, state.process.ports);
    if (!this.accepts(state, port, message)) return this.remember(state, key, []);
    // If `accepts` has just thrown, that is the receipt's outcome.
    const thrown = this.index.get(state.serial, key);
    if (thrown !== ABSENT) return this.outcomes[thrown];
    const text = this.messages.text(message);
    const call: Call = { handler: "receive", state: state.text, port, message: text };
    return this.remember(state, key, this.call(state.process, state, call, [{ port, message }]));
  }

  private callTrans(state: LocalState, inbox: readonly number[], key: number): Steps {
    const received: Envelope[] = [];
    const texts = inbox.map((message, port) => {
      if (message === NO_MESSAGE) return null;
      received.push({ port, message });
      return this.messages.text(message);
    });
    const call: Call = { handler: "trans", state: state.text, inbox: texts };
    return this.remember(state, key, this.call(state.process, state, call, received));
  }

  private callMsgs(state: LocalState): Outbox {
    const { knowledge } = state.process;
    const [outcome] = this.caller.run(knowledge, { handler: "msgs", state: state.text });
    const sent = this.envelopes(outcome);
    this.noteActivity(knowledge, "msgs", sent.length > 0);
    const byPort = new Array<number>(knowledge.outDegree).fill(NO_MESSAGE);
    for (const { port, message } of sent) byPort[port] = message;
    return { sent, byPort, thrown: outcome.thrown };
  }

  private callWhens(state: LocalState): number {
    const { knowledge, signature } = state.process;
    let enabled = 0;
    for (let index = 0; state.awake && index < signature.actions.length; index++) {
      const call = actionCall("when", state, index);
      const [outcome] = this.caller.run(knowledge, call);
      if (outcome.value !== "false") enabled |= 1 << index;
      if (outcome.thrown === undefined) continue;
      state.actions ??= [];
      state.actions[index] = [this.stepOf(state.process, state, call, [], outcome)];
    }
    state.enabledActions = enabled;
    return enabled;
  }

  private remember(state: LocalState, key: number, steps: Steps): Steps {
    this.index.add(state.serial, key, this.outcomes.push(steps) - 1);
    return steps;
  }

  /** Calls a handler that takes a step, and gives its first outcomes. */
  private call(
    process: Process,
    before: LocalState | undefined,
    call: Call,
    received: Envelope[] = [],
  ): Steps {
    // No one else has this object, so it is edited in place. Copying it would take as long as a small handler.
    (call as { most?: number }).most = FEW_OUTCOMES + 1;
    const outcomes = this.caller.run(process.knowledge, call);
    if (outcomes.length === 1) return [this.stepOf(process, before, call, received, outcomes[0])];
    const stepOf = (outcome: CallResult) => this.stepOf(process, before, call, received, outcome);
    const again = (which: Which, from = 0) =>
      this.caller
        .run(process.knowledge, { ...call, most: undefined, ...which })
        .slice(from)
        .map(stepOf);
    const first = outcomes.map(stepOf);
    if (first.length > FEW_OUTCOMES) this.unfinished.set(first, new ManyOutcomes(first, again));
    return first;
  }

  private stepOf(
    process: Process,
    before: LocalState | undefined,
    call: Call,
    received: Envelope[],
    outcome: CallResult,
  ): LocalStep {
    this.allowance.check(this.steps, this.characters);
    const acted = outcome.value !== before?.text || outcome.sends.length > 0;
    this.noteActivity(process.knowledge, handlerName(call), acted);
    // A node that crashed before it woke has still to wake.
    const awake = before ? before.awake || call.handler !== "recover" : !process.signature.wakes;
    const result = outcome.thrown ?? this.localState(process, outcome.value, awake);
    return {
      serial: this.steps++,
      before,
      after: result instanceof LocalState ? result : undefined,
      received,
      sent: (call.handler === "trans" && before?.outbox?.sent) || this.envelopes(outcome),
      choices: outcome.choices,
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
    if (sends.some(([, text]) => text.length > LONG_TEXT)) this.host.checkMemory(0);
    const envelopes = sends.map(([port, text]) => ({ port, message: this.messages.intern(text) }));
    return envelopes.length < 2 ? envelopes : envelopes.sort((a, b) => a.port - b.port);
  }
}

function actionCall(handler: "when" | "run", { text, process }: LocalState, index: number): Call {
  return { handler, state: text, action: process.signature.actions[index].name };
}

/** One number for a message on a port. Nodes of different degrees may share keys, since the state is in the index too. */
export function envelopeKey(message: number, port: number, inDegree: number): number {
  const key = message * inDegree + port;
  if (key >= 2 ** 31) throw new LimitReached("too many distinct messages for a node with so many ports");
  return key;
}
