// All that the rest of the engine may know of an automaton on a network. Nothing outside this folder asks which
// class it has.
import type { Topology } from "../../model/network/network.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import type { PickedFault } from "./fault-picks.ts";
import type { Envelope, LocalState, Process } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import type { Move } from "./moves.ts";
import type { System } from "./system.ts";

export interface BaseSystem extends System {
  /** Whether each step is a round, in which all nodes move. */
  readonly lockstep: boolean;
  /** Absent from a machine, whose one slot is its whole state. */
  readonly nodes?: Nodes;
  /** Present where a scheduler chooses which event comes next. */
  readonly sources?: EventSources;
  /** The canonical text of what a node's slot holds, or a machine's. */
  text(slot: number, id: number): string;
  /** The same as a frozen value. */
  value(slot: number, id: number): unknown;
  /** The id of a state that need not be reachable, or what its `output` threw. */
  intern(slot: number, text: string, awake: boolean): number | Thrown;
  /** `state` is the one before the move. */
  decode(state: Int32Array, move: Move): ReplayStep;
  /** The move that takes this step, or nothing if its action is not enabled in this state. */
  encode(state: Int32Array, step: ReplayStep): Move | undefined;
  /** The fault that a pick decides on, where it is not a handler's own choice. */
  faultOfPick?(key: number): PickedFault | undefined;
  /** For a run that starts now. Call the result after each step, and the memo keeps only the run's latest states. */
  forgetting?(): (state: Int32Array) => void;
  /** Present where the spec keeps a history. */
  readonly history?: { text(state: Int32Array): string; value(state: Int32Array): unknown };
}

export interface Nodes {
  readonly table: StepTable;
  /** The network, and each node's channel to itself where it has one. Channels are numbered as here. */
  readonly wires: Topology;
  readonly processes: readonly Process[];
  local(state: Int32Array, node: number): LocalState;
  /** The ids of a channel's messages, oldest first. */
  inFlight(state: Int32Array, channel: number): number[];
  /** What a node will send in the next round. Under schedules, nothing. */
  sending(local: LocalState): readonly Envelope[];
}

/** Events come from sources, which are numbered: first each node itself, and then each channel. */
export interface EventSources {
  readonly count: number;
  /** Whether a node may stay asleep for ever. */
  readonly wakingIsOptional: boolean;
  /** The node at which an event happens. A source's number is also that of its first event. */
  actor(event: number): number;
  /** A source's enabled events that a run must come to, but for those that wait until all else is done. */
  due(state: Int32Array, source: number): number[];
  /** The faults and optional actions that can happen there now. Absent where there never are any. */
  optional?(state: Int32Array, source: number): number[];
  /** Whether an optional event would give a network at rest something to do. */
  revives?(event: number): boolean;
  /** The sources that an event may have enabled, given the slots that it changed. */
  enabledBy(event: number, changed: readonly number[]): number[];
}
