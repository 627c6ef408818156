import { LimitReached } from "../../model/base/errors.ts";
import { ABSENT, PairTable, SmallPairTable } from "../../model/base/pair-table.ts";
import { signatureOf } from "../../model/signature.ts";
import type { Transfer } from "../../model/views.ts";
import { withSortedKeys } from "../../usercode/key-order.ts";
import type { Call, Knowledge } from "../../usercode/program.ts";
import {
  type Envelope,
  type LocalState,
  type LocalStep,
  NO_MESSAGE,
  type Outbox,
  Process,
  UNKNOWN,
} from "./local-state.ts";
import { StepFactory } from "./step-factory.ts";

/** The memo of an automaton's local steps: the only way in which the engine reaches a process. */
export class StepTable extends StepFactory {
  private readonly processes = new Map<string, Process>();
  /** (state, event) to an index in `outcomes`. */
  private index = new SmallPairTable();
  /** Interns an inbox one port at a time. */
  private inboxes = new PairTable();
  private readonly outcomes: (readonly LocalStep[])[] = [];
  private readonly sortKeys: string[] = [];
  private readonly cutShort = new Map<LocalStep, Map<number | string, LocalStep>>();

  /** In rounds, to go with `Process.forget`. What is dropped no longer counts against the allowance. */
  forgetSteps(): void {
    this.index = new SmallPairTable();
    this.inboxes = new PairTable();
    this.outcomes.length = 0;
    this.cutShort.clear();
    this.allowance.restart(this.stepCount, this.characters);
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
    state.unprompted ??= this.compute(state.process, state, { handler: "wake", state: state.fullText }, []);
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
      { handler: "recover", state: crashed.fullText },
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
    const text = this.messages.fullText(message);
    if (!this.keepsOrder) return text;
    this.sortKeys[message] ??= `${withSortedKeys(text)} ${text}`;
    return this.sortKeys[message];
  }

  /** As a predicate sees them. */
  transfers(envelopes: readonly Envelope[]): Transfer<unknown>[] {
    const transfers = new Array<Transfer<unknown>>(envelopes.length);
    for (let i = 0; i < envelopes.length; i++)
      transfers[i] = { port: envelopes[i].port, message: this.messages.value(envelopes[i].message) };
    return transfers;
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
    const call: Call = {
      handler: "receive",
      state: state.fullText,
      port,
      message: this.messages.fullText(message),
    };
    return this.remember(state, event, this.compute(state.process, state, call, [{ port, message }]));
  }

  private computeRound(state: LocalState, inbox: readonly number[], path: number): readonly LocalStep[] {
    const received: Envelope[] = [];
    const texts = inbox.map((message, port) => {
      if (message === NO_MESSAGE) return null;
      received.push({ port, message });
      return this.messages.fullText(message);
    });
    const call: Call = { handler: "trans", state: state.fullText, inbox: texts };
    return this.remember(state, path, this.compute(state.process, state, call, received));
  }

  private computeOutbox(state: LocalState): Outbox {
    const { knowledge } = state.process;
    const [outcome] = this.program.run(knowledge, { handler: "msgs", state: state.fullText });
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
