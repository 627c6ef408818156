import type { Topology } from "../../model/network/network.ts";
import type { Choice, Thrown } from "../../usercode/program.ts";
import type { LocalStep } from "./local-state.ts";

/** The event that makes a start state out of a vector of zeros. */
export const START = -1;

/** The only other event of rounds and of machines. */
export const NEXT = 0;

/** Stands for the node in a machine's picks and exceptions. */
export const NO_NODE = -1;

/** What `fairnessOf` gives for an event that a fair run may put off for ever. */
export const UNFAIR = -1;

/** On a fair-loss link each message of each channel is a group of its own, with a number below `UNFAIR`. */
export function isMessage(group: number): boolean {
  return group < UNFAIR;
}

// Each transition comes with a number, its hints. In a search it is the successor's sleep set, as bits, with
// `SAME_NODES` if that applies. The two negative values take the place of all that.

/** The transition changed channels, but no node. */
export const SAME_NODES = 1 << 30;

/** The transition need never happen. `fire` must say so, and `expand` may. */
export const OPTIONAL = -1;

/** The transition is optional and also changes nothing. It is no edge, so it closes no cycle. */
export const STUTTER = -2;

/** Stands for a set of waiting events that is not known. Any negative number means the same. */
export const UNTOLD = -1;

/** Decides among a node's outcomes, or whether a fault strikes. It is asked only where there are several options. */
export interface Pick {
  (node: number, count: number): number;
  /** Whether it follows just one run, and so can do without the true count of a call's outcomes. */
  isBlind?: boolean;
}

/** Takes successors, each as the slots in which it differs from the state being expanded. */
export interface Sink {
  begin(): void;
  set(slot: number, value: number): void;
  /** The transition includes this step of this node. */
  took(node: number, step: LocalStep): void;
  /** What a machine's action chose and flipped. A node's step has its own list. */
  chose?(choices: readonly Choice[]): void;
  /**
   * `messages` is how many the transition sends. A search keeps the `hints` and `waiting` of the edge that first reaches
   * a state, and gives them back to `expand`. Knowing which events are waiting spares that a look at every slot.
   */
  end(messages: number, hints?: number, waiting?: number): void;
  /** A handler threw, so there is no successor. */
  threw(node: number, thrown: Thrown, step?: LocalStep): void;
}

/** A slot's place in the words of a packed state. */
export interface Field {
  readonly word: number;
  readonly shift: number;
  readonly mask: number;
}

/** The state that a search has come to, as the search stores it. */
export interface PackedState {
  /** By slot. It is another array whenever the layout changes. */
  readonly fields: readonly Field[];
  readonly words: Int32Array;
  /** The same state as slots. Unpacking it takes longer than most look-ups. */
  readonly state: Int32Array;
}

/** A search's own sink, which also takes successors packed. */
export interface PackedSink extends Sink, PackedState {
  /** Set by a system that sees that a run cannot end here. */
  goesOn: boolean;
  /** A whole transition that sends nothing. The words of `flips` from `at` on have the bits that it changes. */
  flip(flips: Int32Array, at: number, hints: number, waiting: number): void;
}

/** What liveness must know of an unreliable network, where a state does not show what is still on its way. */
export interface FairLoss {
  /** The groups of the messages that a step sends. */
  sentBy(node: number, step: LocalStep): readonly number[];
  /** A copy of the state, in which all that was sent has been lost. */
  readonly emptied: (state: Int32Array) => Int32Array;
}

/** An automaton on a network. A state is a vector of small non-negative integers. */
export interface System {
  readonly network: Topology;
  readonly slots: number;
  /** Every value that this slot has had is below it. */
  bound(slot: number): number;
  /** Whether each `bound` already leaves as much room to spare as its slot needs. */
  readonly isTight?: boolean;
  /**
   * Gives the sink every outcome of every enabled event. The events in `sleepSet` lead only to states that a
   * breadth-first search already has, so their outcomes may be left out. Returns how many were.
   */
  expand(state: Int32Array, sink: Sink, sleepSet: number, waiting?: number): number;
  /** A search calls this in place of `expand`, and then unpacks a state only if it is asked to. */
  readonly expandPacked?: (sink: PackedSink, sleepSet: number, waiting: number) => number;
  /** The enabled events. A run ends where there are none. */
  events(state: Int32Array): number[];
  /** Whether a run may stop here. Without this method, it may only where no event is enabled. */
  mayEnd?(state: Int32Array): boolean;
  /** An enabled event's group, or `UNFAIR`. A fair run leaves no group enabled for ever without taking it. */
  fairnessOf?(event: number, state: Int32Array): number;
  /** Whether a fair run must take the group even if it is only enabled again and again. */
  isStrong?(group: number): boolean;
  /** Present on an unreliable network. */
  readonly fairLoss?: FairLoss;
  /** Whether an enabled event need never happen. Absent where every event must. */
  isOptional?(state: Int32Array, event: number): boolean;
  /** Whether the spec's `within` cuts runs here. Such a state has no events, and is no end. */
  isOutside?(state: Int32Array): boolean;
  /** Gives the sink one outcome of one enabled event. The sink may write into `state`. */
  fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void;
}

export function endsIn(system: System, state: Int32Array): boolean {
  return system.mayEnd?.(state) ?? system.events(state).length === 0;
}
