import { decodeFrozen } from "../value/decode.ts";
import type { Knowledge, Thrown } from "./program.ts";

export const NO_MESSAGE = -1;

/** A message id on a port. */
export interface Envelope {
  readonly port: number;
  readonly message: number;
}

/** One node's state. */
export class LocalState {
  /** Memoized: the outcomes of waking; in rounds, those of an empty inbox and what `msgs` gives. */
  unprompted: readonly LocalStep[] | undefined;
  outbox: Outbox | undefined;
  /** The same after a crash. */
  crashedState: LocalState | undefined;
  /** The output with its keys in the order that the handler gave, where that is another. */
  shownInOrder: unknown;
  private decoded: unknown;

  constructor(
    readonly process: Process,
    /** Counts within the process, so that it packs into few bits. */
    readonly id: number,
    /** Counts within the table. */
    readonly serial: number,
    readonly text: string,
    readonly awake: boolean,
    /** The output's id, and its value. */
    readonly output: number,
    readonly shown: unknown,
    readonly crashed = false,
  ) {}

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
  readonly choices: readonly string[];
  readonly thrown: Thrown | undefined;
}

export function doesNothing(step: LocalStep): boolean {
  return step.after === step.before && step.sent.length === 0;
}

/** Every node, in any network, that knows the same things. */
export class Process {
  readonly states: LocalState[] = [];
  readonly awake = new Map<string, LocalState>();
  readonly asleep = new Map<string, LocalState>();
  starts: readonly LocalStep[] | undefined;

  constructor(readonly knowledge: Knowledge) {}
}
