import type { Action, Faults } from "../engine/systems/action.ts";
import type { Automaton } from "../model/automaton.ts";
import type { Wiring } from "../model/network/network.ts";
import type { Json } from "../model/value/decode.ts";

// A run in the algorithm's own terms, as plain JSON. Nodes are indices into `network.uids`.

export interface Carried {
  readonly port: number;
  readonly message: Json;
}

/** What one node did in one step. */
export interface NodeStep {
  readonly node: number;
  readonly received?: readonly Carried[];
  /** Which of the node's outcomes this was, if not the first, and the options that make it up. */
  readonly outcome?: number;
  readonly chose?: readonly string[];
  /** The places in `chose` of those that came from `flip`. */
  readonly flipped?: readonly number[];
  readonly sent?: readonly Carried[];
  /** The state and the output are each recorded only if they changed. */
  readonly state?: Json;
  readonly output?: Json;
}

export type Step =
  | {
      readonly event: Exclude<Action["kind"], "machine">;
      /** For an event that is one of the automaton's actions. */
      readonly name?: string;
      /**
       * What each node did. Where no handler runs, it has only the node that a fault strikes or that the message was
       * for.
       */
      readonly actions: readonly NodeStep[];
      /** The message that is lost or duplicated, with the in-port of that node. */
      readonly struck?: Carried;
      /** In an unordered channel: the message's place, if it is not the first, when they are sorted by their text. */
      readonly place?: number;
      readonly faults?: Faults;
      /** In a round: what Byzantine nodes sent. */
      readonly lies?: readonly { readonly channel: number; readonly message: Json }[];
      /** The spec's history, if it changed. */
      readonly history?: Json;
    }
  | {
      readonly event: "machine";
      readonly label: string;
      readonly outcome?: number;
      readonly state?: Json;
      /** The rest is for an action: its item, unless that is an object, and what it did, in words. */
      readonly process?: string;
      readonly chose?: readonly string[];
      readonly flipped?: readonly number[];
      readonly read?: readonly string[];
      readonly wrote?: readonly string[];
    };

/** For `linearizable`: an operation, from the step that called it to the one in which it returned, if it did. */
export interface Interval {
  readonly node: number;
  readonly call: Json;
  readonly from: number;
  readonly result?: Json;
  readonly to?: number;
}

export const STANDINGS = ["reachable", "unreachable", "unreachable within the horizon", "unknown"] as const;

/** Under schedules, what a state has besides the nodes' own: who has yet to wake, and each channel's messages. */
export interface Pending {
  readonly asleep: readonly number[];
  readonly inFlight: readonly (readonly Json[])[];
}

/** Marks a counterexample to induction, whose first step is any state of the domain and not a start. */
export interface Premise {
  readonly before: (typeof STANDINGS)[number];
  /** For a simulation: the other automaton's states, by node. */
  readonly other?: readonly Json[];
  /**
   * Only under schedules. The first step also lists the messages in flight as sent, so that it plays like any other.
   */
  readonly pending?: Pending;
  readonly otherPending?: Pending;
}

/** A value that matters to a failure: a node's, a channel's, or else part of the history or of a machine's state. */
export interface Value {
  readonly node?: number;
  readonly channel?: number;
  /** The keys that lead to it, as the predicate would read it: `["output", "term"]`. */
  readonly path: readonly (string | number)[];
  readonly value: Json;
}

export interface Ending {
  readonly property: string;
  /** Of an `allOf`: the part that failed, and the nested `allOf`s around it, innermost first. */
  readonly part?: string;
  readonly within?: readonly string[];
  /** The guilty nodes, where the property names them or they hold one of the `values`. */
  readonly nodes: readonly number[];
  /** For a predicate of the whole network or of a machine: the values that were shown to make it false. */
  readonly values?: readonly Value[];
  /** Where the failure shows. */
  readonly at: "state" | "step" | "end" | "horizon" | "loop" | "exception";
  readonly detail?: string;
  /** For an exception: the user's file, line and column. */
  readonly where?: string;
  readonly induction?: Premise;
  readonly operations?: readonly Interval[];
}

export interface Story {
  readonly kind: Automaton["kind"];
  readonly network: Omit<Wiring, "inputs"> & {
    readonly inputs?: readonly Json[];
    /** Whether each node also has a channel to itself. Those are numbered after the others. */
    readonly selfChannels?: true;
    /** Under schedules: the nodes that have no `wake`. */
    readonly awake?: readonly number[];
    /**
     * Under schedules with restarts: the nodes that have a `recover`, and whose messages stay in flight while they may yet
     * restart. Version 1 of the format lacks it, and in its runs every message for a node that is down is dropped at once.
     */
    readonly recovering?: readonly number[];
  };
  /** The first is the start. */
  readonly steps: readonly Step[];
  /** The last step leads back to the state after this one. */
  readonly loopsTo?: number;
  /** After the last step: the messages that `accepts` refuses, and those behind them on a FIFO channel. */
  readonly waiting?: readonly { readonly channel: number; readonly message: Json }[];
  /** Absent from a run that passes. */
  readonly failure?: Ending;
}

/** The number of rounds or events, with a loop counted once. */
export function lengthOf(story: Story): number {
  return story.steps.length - 1;
}

/** Whether a node is awake before any event, as it can be in a counterexample to induction. */
export function startsAwake({ kind, failure, network }: Story, node: number): boolean {
  return (
    kind !== "asynchronous" ||
    network.awake?.includes(node) ||
    failure?.induction?.pending?.asleep.includes(node) === false
  );
}

/** What a result repeats of its story's failure: the failing part of an `allOf`, and the values that matter. */
export function partIn({ failure }: Story): Pick<Ending, "part" | "within" | "values"> {
  const { part, within, values } = failure ?? {};
  return { ...(part !== undefined && { part }), ...(within && { within }), ...(values && { values }) };
}
