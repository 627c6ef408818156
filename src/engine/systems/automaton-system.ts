// What the rest of the engine knows of an automaton on a network, whether it runs in rounds, under schedules or as a machine.
import { InternalError } from "../../model/base/errors.ts";
import type { Topology } from "../../model/network/network.ts";
import type { Choice, Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import type { PickedFault } from "./fault-picks.ts";
import type { LocalState, Process } from "./local-state.ts";
import type { Move } from "./moves.ts";
import type { Place } from "./split-state.ts";
import type { StepTable } from "./step-table.ts";
import type { System } from "./system.ts";

export interface BaseSystem extends System {
  /** Whether each step is a round, in which all nodes move. */
  readonly lockstep: boolean;
  /** Absent from a machine. */
  readonly nodes?: Nodes;
  /** Present for a machine that has actions. Any other machine's one slot is its whole state. */
  readonly memory?: SharedMemory;
  /** Present where a scheduler chooses which event comes next. */
  readonly sources?: EventSources;
  /** The canonical text of what a node's slot holds, or a machine's. */
  text(slot: number, id: number): string;
  /** The same, as a frozen value. */
  value(slot: number, id: number): unknown;
  /** Gives any local state an id, reachable or not, for an induction. If its `output` throws, it gives that instead. */
  intern(slot: number, text: string, awake: boolean): number | Thrown;
  /** A move as data. `state` is the one before the move. */
  decode(state: Int32Array, move: Move): ReplayStep;
  /** The move that takes this step, or nothing if its action is not enabled in this state. */
  encode(state: Int32Array, step: ReplayStep): Move | undefined;
  /** The fault that a pick decides on, where it is not a handler's own choice. */
  faultOfPick?(key: number): PickedFault | undefined;
  /** Gives a function to call after each step of a run that starts now. It drops the run's old states from the memo. */
  forgetting?(): (state: Int32Array) => void;
  /** Is called when a predicate reads the channels. */
  readonly onChannelsRead?: () => void;
  /** Present where the spec keeps a history. */
  readonly history?: { text(state: Int32Array): string; value(state: Int32Array): unknown };
}

export interface SharedMemory {
  readonly root: Place;
  /** The state that the slots make up, frozen. */
  whole(state: Int32Array): unknown;
  wholeText(state: Int32Array): string;
  /** Whose step a move is, and what it chooses, reads and writes, as far as that is known. */
  describe(
    state: Int32Array,
    move: Move,
    show: (value: unknown) => string,
  ): { process?: string; choices?: readonly Choice[]; read?: string[]; wrote?: string[] };
}

export interface Nodes {
  readonly table: StepTable;
  /** The network, and each node's channel to itself where it has one. Channels are numbered as here. */
  readonly wires: Topology;
  readonly processes: readonly Process[];
  local(state: Int32Array, node: number): LocalState;
  /** The ids of a channel's messages, oldest first. */
  inFlight(state: Int32Array, channel: number): number[];
}

/** For code that is only ever given processes. */
export function nodesOf({ nodes }: BaseSystem): Nodes {
  if (nodes === undefined) throw new InternalError("a machine has no nodes");
  return nodes;
}

/** Events come from sources, which are numbered: first each node itself, and then each channel. */
export interface EventSources {
  readonly count: number;
  /** Whether a node may stay asleep for ever. */
  readonly wakingIsOptional: boolean;
  /** The node at which an event happens. A source's number is also that of its first event. */
  actor(event: number): number;
  /** A source's enabled events that are owed. Actions that wait for idleness are left out. */
  due(state: Int32Array, source: number): number[];
  /** The faults and optional actions that can happen there now. */
  optional(state: Int32Array, source: number): number[];
  /** Whether an optional event would give a network at rest something to do. */
  revives(event: number): boolean;
  /** The sources that an event may have enabled, given the slots that it changed. */
  enabledBy(event: number, changed: readonly number[]): number[];
}
