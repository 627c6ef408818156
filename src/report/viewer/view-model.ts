// What a page holds: a story in words, made ready to be shown from any step. The browser code shares these
// types, so this file imports nothing.

/** An index into `ViewModel.texts`. A long run says the same things many times. */
export type Text = number;

/** A value's changes, in order of step. */
export type History<Value> = [step: number, value: Value][];

export type Shape = "circle" | "square" | "diamond" | "hexagon";

export interface Look {
  readonly shape: Shape;
  /** The lines beside the node, the most telling first. */
  readonly caption: readonly string[];
  readonly status?: "leader" | "not-leader";
}

/** A node, a machine's process, or else one field of its state, whose value is then its `output`. */
export interface Actor {
  readonly name: string;
  readonly role?: string;
  /** That it is the root, and its input. */
  readonly givens: readonly string[];
  readonly state: History<Text>;
  readonly output: History<Text>;
  /** Indices into `ViewModel.looks`. */
  readonly look: History<number>;
  /** Under schedules: its first step, or one past the last. */
  wakes: number;
  /** From each crash to the restart that follows it, if any. */
  readonly down: [crash: number, restart?: number][];
  byzantine?: true;
}

export type Point = readonly [x: number, y: number];

export interface LinkLook {
  /** 1 along the link, -1 against it, 0 neither. */
  readonly points: 1 | 0 | -1;
  readonly mark?: "flipped" | "pruned";
}

export interface Link {
  readonly from: number;
  readonly to: number;
  readonly ports: readonly [atFrom: number, atTo: number];
  readonly weight?: number;
  /** Another link joins the same two nodes. */
  readonly bent: boolean;
  /** A node's channel to itself, which is no part of the network. */
  readonly own?: true;
  readonly look: History<LinkLook>;
}

export interface Message {
  readonly link: number;
  /** It travels from the link's `to` to its `from`. */
  readonly back?: true;
  readonly text: Text;
  readonly brief: Text;
  /** Steps. Round r carries a message from r - 1 to r. */
  readonly sent: number;
  received?: number;
  /** In place of `received`. A message for a crashed node is lost too. */
  lost?: number;
  /** For a duplicate: the step that made it. */
  readonly copied?: number;
  /** From a Byzantine node. */
  readonly lie?: true;
  /** Its sender crashed first. It counts as lost in that step. */
  readonly unsent?: true;
  /** The step that received it changed nothing at that node. */
  ignored?: true;
  /** After the last step, it waits to be accepted. */
  waits?: true;
}

export interface Frame {
  readonly actors: readonly number[];
  /** The name of the automaton's action that the step takes. */
  readonly action?: Text;
  /** Where a machine's processes are the actors: what the step read and wrote. */
  readonly accesses?: { readonly read: readonly Text[]; readonly wrote: readonly Text[] };
  /** Each is a sentence, then its details. */
  readonly sentences: readonly (readonly Text[])[];
}

/** A value that belongs to no node: the spec's history, or a field of a machine's state. */
export interface Global {
  readonly name: string;
  readonly value: History<Text>;
}

/** A call on a shared object, between the steps that call it and return it. */
export interface Operation {
  readonly actor: number;
  readonly from: number;
  readonly to?: number;
  readonly text: Text;
  readonly brief: Text;
}

export interface Heading {
  readonly title: string;
  readonly setting: string;
  readonly tone: "passes" | "fails" | "undecided";
  readonly verdict: string;
  /** Follows the verdict: the property that is broken, and a note on its part. */
  readonly broken?: readonly [property: string, part: string];
  readonly notes: readonly string[];
}

/** A value that matters to the failure, with the node or the `Global` that holds it. */
export interface Blamed {
  readonly owner: number | string;
  readonly text: string;
}

/**
 * By actor, the last step that led to the failure, and whether the messages still in flight did. Or else the reason
 * why that cannot be told.
 */
export type Causes = { readonly upTo: readonly number[]; readonly inFlight: boolean } | string;

export interface ViewModel {
  readonly heading: Heading;
  readonly kind: "synchronous" | "asynchronous" | "machine";
  readonly noun: string;
  /** The nodes stand on a circle. */
  readonly round: boolean;
  readonly directed: boolean;
  readonly actors: readonly Actor[];
  /** Empty for a machine that is not drawn as a network. */
  readonly places: readonly Point[];
  readonly links: readonly Link[];
  readonly messages: readonly Message[];
  readonly frames: readonly Frame[];
  readonly globals: readonly Global[];
  readonly looks: readonly Look[];
  readonly legend: readonly (readonly [Shape, meaning: string])[];
  readonly texts: readonly string[];
  readonly loopsTo?: number;
  readonly failure?: {
    readonly text: string;
    readonly guilty: readonly number[];
    readonly values: readonly Blamed[];
    readonly causes: Causes;
  };
  /** For a run that is not linearizable, with why no order fits. */
  readonly operations?: { readonly all: readonly Operation[]; readonly why: string };
}
