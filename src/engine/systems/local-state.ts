import type { Signature } from "../../model/signature.ts";
import { decodeFrozen } from "../../model/value/decode.ts";
import type { Call, Choice, Knowledge, Thrown } from "../../usercode/program.ts";

export const NO_MESSAGE = -1;
export const UNKNOWN = -1;

/** A message id on a port. */
export interface Envelope {
  readonly port: number;
  readonly message: number;
}

/** One node's state. */
export class LocalState {
  // The step table keeps here whatever depends on the state alone, which saves it a look-up.
  /** The outcomes of waking, of recovering if it has crashed, or of a round in which nothing arrives. */
  unprompted: readonly LocalStep[] | undefined;
  outbox: Outbox | undefined;
  /** The actions that are enabled, as bits, and the outcomes of each. */
  enabledActions = UNKNOWN;
  actions: (readonly LocalStep[] | undefined)[] | undefined;
  /** The same state at a node that has crashed, and at one that is Byzantine. */
  crashedState: LocalState | undefined;
  byzantineState: LocalState | undefined;
  /** In a crashed or Byzantine state: the live one that it was made from. */
  original: LocalState | undefined;
  /** Its place in its process's list of states. That is a small number, so it packs into few bits. */
  readonly id: number;
  private decoded: unknown;

  constructor(
    readonly process: Process,
    /** Its number among the states of all processes. */
    readonly serial: number,
    readonly text: string,
    readonly awake: boolean,
    /** The output's id, and its value. */
    readonly output: number,
    readonly shown: unknown,
    readonly crashed = false,
    readonly byzantine = false,
  ) {
    this.id = process.states.push(this) - 1;
  }

  /** The same state at a node that runs no handlers and sends nothing. */
  silenced(fault: "crashed" | "byzantine", serial: number): LocalState {
    const { process, text, awake, output, shown } = this;
    const crashed = fault === "crashed";
    const copy = new LocalState(process, serial, text, awake, output, shown, crashed, !crashed);
    const byPort = new Array<number>(process.knowledge.outDegree).fill(NO_MESSAGE);
    copy.original = this;
    copy.enabledActions = 0;
    copy.outbox = { sent: [], byPort, thrown: undefined };
    return copy;
  }

  /** Whether the node runs its handlers. */
  get live(): boolean {
    return !this.crashed && !this.byzantine;
  }

  get waitsToWake(): boolean {
    return !this.awake && this.live;
  }

  get value(): unknown {
    this.decoded ??= decodeFrozen(this.text);
    return this.decoded;
  }
}

export interface Outbox {
  readonly sent: readonly Envelope[];
  readonly byPort: readonly number[];
  readonly thrown: Thrown | undefined;
}

/** One outcome of one event at one node. */
export interface LocalStep {
  readonly serial: number;
  /** Absent for `start`. */
  readonly before: LocalState | undefined;
  /** Absent where a handler threw. */
  readonly after: LocalState | undefined;
  readonly received: readonly Envelope[];
  /** By port, and on each port in sending order. */
  readonly sent: readonly Envelope[];
  readonly choices: readonly Choice[];
  readonly handler: Call["handler"];
  readonly action: string | undefined;
  readonly thrown: Thrown | undefined;
}

export function doesNothing(step: LocalStep): boolean {
  return step.after === step.before && step.sent.length === 0;
}

/** Stands for every node, in any network, that knows the same things. Such nodes share their states and steps. */
export class Process {
  readonly states: LocalState[] = [];
  readonly awake = new Map<string, LocalState>();
  readonly asleep = new Map<string, LocalState>();
  starts: readonly LocalStep[] | undefined;

  /** How many in-ports it has, counting the one on which a node hears from itself, whether or not it has one. */
  readonly ports: number;

  constructor(
    readonly knowledge: Knowledge,
    readonly signature: Signature,
  ) {
    this.ports = knowledge.inDegree + 1;
  }

  /** In rounds: drops the states from the id `from` on, but for `kept`, and all steps. Ids are not used again. */
  forget(from: number, kept: LocalState): void {
    this.starts = undefined;
    for (const state of this.awake.values()) {
      for (const each of [state, state.crashedState, state.byzantineState])
        if (each) each.unprompted = undefined;
      if (state.id < from || state === kept || state.crashedState || state.byzantineState) continue;
      this.awake.delete(state.text);
      // With `delete`, V8 would turn the array into a dictionary.
      (this.states as unknown[])[state.id] = undefined;
    }
  }
}
