// What any echo promises. A handed-in automaton may output anything at all, hence each `?.`.
import {
  atEnd,
  eventuallyAlways,
  everyNode,
  everyNodeStep,
  invariant,
  maxMessages,
  terminates,
  type View,
} from "ringleader";
import type { Rule } from "../election.ts";

export type Output = { readonly parent: number | null; readonly size: number | null };

type Seen = View<unknown, unknown, Output>;

export const rules: readonly Rule<Output>[] = [
  everyNode(
    "the output has a parent and a size",
    ({ index, output, network }) =>
      (output?.parent === null || isPort(output?.parent, network.neighbours(index).length)) &&
      (output.size === null || Number.isInteger(output.size)),
    { expected: "{ parent, size }: a port number or null, and a whole number or null" },
  ),
  everyNodeStep(
    "the parent is the first port heard from",
    (before, after, { received }) => {
      const joins = before.output?.parent === null && after.index !== after.network.root;
      return after.output?.parent === (joins ? (received[0]?.port ?? null) : before.output?.parent);
    },
    {
      expected:
        "parent to be null until the first message comes, and then its port for good. The root has none",
    },
  ),
  everyNodeStep(
    "the wave is passed on at once",
    (before, { index, output, network }, { event, sent }) => {
      const joins = index === network.root ? event === "wake" : before.output?.parent !== output?.parent;
      const isTold = (_: number, port: number) =>
        port === output?.parent || sent.some((each) => each.port === port);
      return !joins || network.neighbours(index).every(isTold);
    },
    { expected: "a message on every port but the parent's, in the step in which a node joins the tree" },
  ),
  atEnd(
    "the parents form a spanning tree",
    (view) => subtreeOf(view.network.root ?? 0, view).length === view.network.n,
  ),
  invariant(
    "a size is that of a finished subtree",
    (view) => view.outputs.every((output, node) => output?.size === null || isFinished(node, view)),
    { expected: "size to be null until all neighbours have joined and all children have their sizes" },
  ),
  atEnd("the root learns n", knowsN),
  terminates(),
  maxMessages("at most 4m messages", ({ links }) => 4 * links),
];

export const countsAll: Rule<Output> = eventuallyAlways("the root counts the nodes", knowsN);

export const growsATree = {
  name: "gives a node a parent",
  predicate: ({ outputs }: Seen) => outputs.some((output) => Number.isInteger(output?.parent)),
};

function knowsN({ outputs, network }: Seen): boolean {
  return outputs[network.root ?? 0]?.size === network.n;
}

function isPort(value: unknown, degree: number): boolean {
  return typeof value === "number" && Number.isInteger(value) && value >= 0 && value < degree;
}

function parentOf(node: number, { outputs, network }: Seen): number | undefined {
  const port = outputs[node]?.parent;
  return typeof port === "number" ? network.neighbours(node)[port] : undefined;
}

function childrenOf(node: number, view: Seen): number[] {
  return view.network.neighbours(node).filter((other) => parentOf(other, view) === node);
}

function subtreeOf(top: number, view: Seen): number[] {
  const found = new Set([top]);
  for (const node of found) for (const child of childrenOf(node, view)) found.add(child);
  return [...found];
}

function isFinished(node: number, view: Seen): boolean {
  const { outputs, network } = view;
  const hasJoined = (other: number) => other === network.root || parentOf(other, view) !== undefined;
  const sizes = childrenOf(node, view).map((child) => outputs[child].size ?? Number.NaN);
  return (
    hasJoined(node) &&
    network.neighbours(node).every(hasJoined) &&
    outputs[node]?.size === sizes.reduce((sum, size) => sum + size, 1)
  );
}
