import type { Topology } from "../../model/network/network.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { LocalStep } from "./local-state.ts";

/** The event that makes a start state out of a vector of zeros. */
export const START = -1;

/** The only other event of rounds and of machines. */
export const NEXT = 0;

/** Stands for the node in a machine's picks and exceptions. */
export const NO_NODE = -1;

/** For an event that a fair run may put off for ever. */
export const UNFAIR = -1;

/** A bit to go with a set of redundant events: the step changed channels, but no node. */
export const SAME_NODES = 1 << 30;

/** In place of a set of waiting events. Any negative number will do. */
export const UNTOLD = -1;

/** In place of hints, for a transition that need never happen. Only `fire` has to say so. */
export const OPTIONAL = -1;

/** The same, for one that also changes nothing. It is no edge, so it closes no cycle. */
export const STUTTER = -2;

/** Decides among a node's outcomes. It is asked only where there are several. */
export interface Pick {
  (node: number, count: number): number;
  /** Whether it follows one run, and so can do without the true count. */
  isBlind?: boolean;
}

/** Takes successors, each as the slots in which it differs from the state being expanded. */
export interface Sink {
  begin(): void;
  set(slot: number, value: number): void;
  took(node: number, step: LocalStep): void;
  /**
   * `hints` are the successor's redundant events and `SAME_NODES`, should this be the edge that first reaches it.
   * `waiting` is then given back to `expand` too, which it spares a look at every slot.
   */
  end(messages: number, hints?: number, waiting?: number): void;
  /** In place of a successor. */
  threw(node: number, thrown: Thrown, step?: LocalStep): void;
}

/** An automaton on a network. A state is a vector of small non-negative integers. */
export interface System {
  readonly network: Topology;
  readonly slots: number;
  /** Every value that this slot has had is below it. */
  bound(slot: number): number;
  /**
   * Every outcome of every enabled event. The events in the bit set `redundant` are known to lead only to
   * states that a breadth-first search already has, so their outcomes may be left out and counted instead.
   */
  expand(state: Int32Array, sink: Sink, redundant: number, waiting?: number): number;
  /** The enabled events: none where the run ends. */
  events(state: Int32Array): number[];
  /** Where some events need not happen: whether a run may stop here. */
  mayEnd?(state: Int32Array): boolean;
  /** What the event serves, which a fair run cannot leave waiting; or `UNFAIR`. Absent where every run is fair. */
  fairnessOf?(event: number): number;
  /** Whether an enabled event need never happen. Absent where every event must. */
  isOptional?(state: Int32Array, event: number): boolean;
  /** Whether the spec's `within` cuts runs here. Such a state has no events, and is no end. */
  isOutside?(state: Int32Array): boolean;
  /** One outcome of one enabled event. The sink may write into `state`. */
  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void;
}

export function endsIn(system: System, state: Int32Array): boolean {
  return system.mayEnd?.(state) ?? system.events(state).length === 0;
}
