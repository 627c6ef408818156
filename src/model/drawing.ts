import { requireFunction } from "./validate.ts";
import type { MachineView, NodeOf, NodeView } from "./views.ts";

export const NODE_SHAPES = ["circle", "square", "diamond", "hexagon"] as const;
export const LINK_HINTS = ["in", "out", "flipped-in", "flipped-out", "pruned"] as const;

export type NodeShape = (typeof NODE_SHAPES)[number];
export type LinkHint = (typeof LINK_HINTS)[number];

/** How the viewer draws one node. */
export interface Hints {
  readonly shape?: NodeShape;
  /** What the shape stands for, in the legend. */
  readonly legend?: string;
  /** A few words beside the node, in place of its output. It may have several lines. */
  readonly label?: string;
  /** By out-port. Where a link's two ends disagree, the later change wins. */
  readonly links?: readonly (LinkHint | undefined)[];
  /** Marks the node at the last step of a run that fails. A machine's properties cannot name a node themselves. */
  readonly guilty?: boolean;
}

export interface DrawnNode<State = unknown, Output = unknown, Role extends string = string> {
  readonly uid: number;
  readonly state: State;
  readonly output: Output;
  /** Empty outside a cluster that has roles. */
  readonly role: Role;
}

/** One node of the network that a machine runs on. */
export interface DrawnMachineNode<State = unknown> {
  readonly uid: number;
  readonly index: number;
  /** The uid behind each out-port. */
  readonly neighbours: readonly number[];
  /** The machine's whole state, and the one before the step, if any. */
  readonly state: State;
  readonly before: State | undefined;
  /** At the last step of a run that fails: the property's name. */
  readonly broken: string | undefined;
}

type DrawFrom<Node> = (node: Node) => Hints | undefined;

export type Draw<State = unknown, Output = unknown> = DrawFrom<DrawnNode<State, Output>>;
export type MachineDraw<State = unknown> = DrawFrom<DrawnMachineNode<State>>;
/** How a page names a message. With no answer, the page shows the value. */
export type DrawMessage<Message = unknown> = (message: Message) => string | undefined;

/**
 * One function, or a list whose hints are merged. In a list, those that read only outputs also serve another automaton.
 */
export type Drawing<Node = DrawnNode | DrawnMachineNode> = DrawFrom<Node> | readonly DrawFrom<Node>[];

/** With roles it is a union, so that `role` tells TypeScript the type of the state. */
type Drawn<Node> = Node extends NodeView ? DrawnNode<Node["state"], Node["output"], Node["role"]> : never;

export type DrawingOf<Seen> =
  Seen extends MachineView<infer State> ? Drawing<DrawnMachineNode<State>> : Drawing<Drawn<NodeOf<Seen>>>;

export function drawsOf(drawing: Drawing | undefined): readonly DrawFrom<DrawnNode | DrawnMachineNode>[] {
  return drawing === undefined ? [] : [drawing].flat();
}

export function checkDrawing(drawing: Drawing | undefined): void {
  for (const draw of drawsOf(drawing)) requireFunction(draw, "draw");
}

const READ_THE_STATE = Symbol("read the state");

/** Another automaton's states mean something else, so a function that reads one gives no hints. */
export function fromOutputsAlone(drawing: Drawing): Drawing {
  const refuse = () => {
    throw READ_THE_STATE;
  };
  const hidden = { state: { get: refuse, enumerable: true }, before: { get: refuse } };
  return drawsOf(drawing).map((draw) => (node) => {
    try {
      return draw(Object.defineProperties({ ...node }, hidden));
    } catch (thrown) {
      if (thrown === READ_THE_STATE) return undefined;
      throw thrown;
    }
  });
}
