import { LimitReached } from "../base/errors.ts";
import { ABSENT, PairTable } from "../base/pair-table.ts";
import { SmallPairTable } from "../base/small-pair-table.ts";
import { grouped } from "../base/words.ts";
import type { Transfer } from "../model/views.ts";
import { ValueTable } from "../value/value-table.ts";
import type { Host } from "./host.ts";
import { withSortedKeys } from "./key-order.ts";
import {
  type Envelope,
  LocalState,
  type LocalStep,
  NO_MESSAGE,
  type Outbox,
  Process,
} from "./local-state.ts";
import type { Call, CallResult, Knowledge, Program, Thrown } from "./program.ts";

/** What one instance may add to the table. A model that needs more nearly always grows for ever. */
const MAX_STEPS = 1_000_000;
const CHARACTERS_A_STEP = 100;
/**
 * A list that gains an entry a step costs the square of its length, so the limits above would take half a minute to
 * reach. This limits how often a node's state may be longer than ever before, once it has `LONG_STATE` characters.
 */
const MAX_GROWTHS = 2000;
const LONG_STATE = 1000;

/** The memo of an automaton's local steps: the only way in which the engine reaches a process. */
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
  private allowance = { steps: 0, characters: 0, stated: 0, growths: 0 };
  private readonly growth = new Map<Process, { longest: number; times: number }>();

  constructor(
    private readonly program: Program,
    private readonly startsAwake: boolean,
    private readonly host: Host,
    /** Whether states and messages keep the order of their keys. Outputs are equal without it. */
    readonly keepsOrder = false,
  ) {}

  /** Roughly what the table holds. */
  get bytes(): number {
    return this.stepCount * 500 + this.characters * 4;
  }

  private get characters(): number {
    return this.stateCharacters + this.messages.characters + this.outputs.characters;
  }

  /** Starts the count for a new instance. A user who asks for more states gets as many steps. */
  renewAllowance(maxStates: number, nodesAndChannels: number): void {
    const stated = Number.isFinite(maxStates) ? Math.max(MAX_STEPS, maxStates) : MAX_STEPS;
    this.allowance = {
      steps: this.stepCount + stated,
      characters: this.characters + stated * CHARACTERS_A_STEP,
      stated,
      growths: stated > MAX_STEPS ? Infinity : MAX_GROWTHS + 4 * nodesAndChannels,
    };
  }

  process(key: string, knowledge: () => Knowledge): Process {
    let process = this.processes.get(key);
    if (process === undefined) {
      process = new Process(knowledge());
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
    const known = this.index.get(state.serial, message * state.process.knowledge.inDegree + port);
    return known === ABSENT ? this.computeReceive(state, port, message) : this.outcomes[known];
  }

  crash(state: LocalState): LocalState {
    if (state.crashedState) return state.crashedState;
    const { process, text, awake, output } = state;
    state.crashedState = this.addState(process, text, awake, output, true);
    state.crashedState.shownInOrder = state.shownInOrder;
    state.crashedState.outbox = {
      sent: [],
      byPort: new Array(process.knowledge.outDegree).fill(NO_MESSAGE),
      thrown: undefined,
    };
    return state.crashedState;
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

  private computeReceive(state: LocalState, port: number, message: number): readonly LocalStep[] {
    const event = envelopeKey(message, port, state.process.knowledge.inDegree);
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
    this.noteActivity("msgs", sent.length > 0);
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
    return this.program.run(process.knowledge, call).map((outcome) => {
      this.checkRoom();
      this.noteActivity(call.handler, outcome.value !== before?.text || outcome.sends.length > 0);
      const awake = before !== undefined || this.startsAwake;
      const result = outcome.thrown ?? this.localState(process, outcome.value, awake);
      return {
        serial: this.stepCount++,
        before,
        after: result instanceof LocalState ? result : undefined,
        received,
        sent: before?.outbox?.sent ?? this.envelopes(outcome),
        choices: outcome.choices,
        thrown: result instanceof LocalState ? undefined : result,
      };
    });
  }

  private noteActivity(handler: string, acted: boolean): void {
    if (!this.activity.get(handler)) this.activity.set(handler, acted);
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
    if (text.length > LONG_STATE) this.checkGrowth(process, text.length);
    const [{ value, thrown }] = this.program.run(process.knowledge, { handler: "output", state: text });
    if (thrown) return thrown;
    const output = this.keepsOrder ? withSortedKeys(value) : value;
    const state = this.addState(process, text, awake, this.outputs.intern(output), false);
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
    crashed: boolean,
  ): LocalState {
    const [id, shown] = [process.states.length, this.outputs.value(output)];
    const state = new LocalState(process, id, this.stateCount++, text, awake, output, shown, crashed);
    process.states.push(state);
    return state;
  }

  private checkRoom(): void {
    if (this.stepCount % 256 === 255) this.host.checkMemory(0);
    const { steps, characters, stated } = this.allowance;
    if (this.stepCount < steps && this.characters < characters) return;
    const amount =
      this.stepCount < steps
        ? `the nodes' distinct states fill ${grouped(stated * CHARACTERS_A_STEP)} characters`
        : `the nodes took ${grouped(stated)} distinct steps`;
    throw this.growsForEver(amount);
  }

  private checkGrowth(process: Process, length: number): void {
    const { longest, times } = this.growth.get(process) ?? { longest: 0, times: 0 };
    if (length <= longest) return;
    if (times >= this.allowance.growths) {
      const grown = `has grown ${grouped(times)} times, to ${grouped(length)} characters`;
      throw this.growsForEver(`the state of node ${process.knowledge.uid} ${grown}`);
    }
    this.growth.set(process, { longest: length, times: times + 1 });
    this.host.onGrowth?.(length);
  }

  private growsForEver(amount: string): LimitReached {
    const remedy = this.startsAwake ? "Give the spec a horizon, or" : "If not,";
    return new LimitReached(`${amount}. Does a counter or list grow for ever? ${remedy} raise --max-states`);
  }
}

/** Tells a node's ports and messages apart. Nodes of different degrees may share keys: the state is in the key too. */
function envelopeKey(message: number, port: number, inDegree: number): number {
  const key = message * inDegree + port;
  if (key >= 2 ** 31) throw new LimitReached("too many distinct messages for a node with so many ports");
  return key;
}
