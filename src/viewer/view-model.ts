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

/** A node, or one field of a machine's state, whose value is then its `output`. */
export interface Actor {
  readonly name: string;
  /** That it is the root, and its input. */
  readonly givens: readonly string[];
  readonly state: History<Text>;
  readonly output: History<Text>;
  /** Indices into `ViewModel.looks`. */
  readonly look: History<number>;
  /** Under schedules: its first step, or one past the last. */
  wakes: number;
  crashes?: number;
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
}

export interface Frame {
  readonly actors: readonly number[];
  /** Each is a sentence, then its details. */
  readonly sentences: readonly (readonly Text[])[];
}

export interface ViewModel {
  readonly kind: "synchronous" | "asynchronous" | "machine";
  readonly noun: string;
  readonly ring: boolean;
  readonly directed: boolean;
  readonly actors: readonly Actor[];
  readonly places: readonly Point[];
  readonly links: readonly Link[];
  readonly messages: readonly Message[];
  readonly frames: readonly Frame[];
  readonly looks: readonly Look[];
  readonly legend: readonly (readonly [Shape, meaning: string])[];
  readonly texts: readonly string[];
  readonly loopsTo?: number;
  readonly failure?: { readonly text: string; readonly guilty: readonly number[] };
}
