// What any FloodSet promises. A handed-in automaton may output anything at all, hence each `?.`.
import {
  allOf,
  atEnd,
  everyNode,
  everyNodeByRound,
  everyNodeStep,
  invariant,
  maxMessages,
  step,
  type View,
} from "ringleader";
import type { Rule } from "../election.ts";

export type Output = { readonly known: readonly number[]; readonly decision: number | null };

type Seen = View<unknown, unknown, Output>;

export const CRASHES = 2;
const DEADLINE = CRASHES + 1;

export const rules: readonly Rule<Output>[] = [
  everyNode(
    "the output has known values and a decision",
    ({ output }) =>
      Array.isArray(output?.known) &&
      [...output.known, output.decision ?? 0].every(isBit) &&
      output.decision !== undefined,
    { expected: "{ known, decision }: an array of 0s and 1s, and 0, 1 or null" },
  ),
  allOf("known values spread in each round", [
    everyNode(
      "a node starts with its own input",
      ({ index, output, round, network }) =>
        round > 0 || (knownIn(output).length === 1 && knownIn(output)[0] === network.inputs?.[index]),
    ),
    everyNode("no value is made up", ({ output, network }) =>
      knownIn(output).every((value) => network.inputs?.includes(value)),
    ),
    step("the living learn all that the living knew", spreads),
  ]),
  step(
    "it works while nobody has crashed",
    (_: Seen, after: Seen) =>
      after.crashed.includes(true) ||
      (knowsEachInput(after) &&
        decisionsIn(after).size <= 1 &&
        after.outputs.every((output) => isValid(output, after.network.inputs))),
    { expected: "every node to know every input after one round, and all decisions to be the same input" },
  ),
  invariant("agreement", (view) => decisionsIn(view).size <= 1, {
    expected: "no two nodes to decide differently, even if one has crashed since",
  }),
  everyNode("validity", ({ output, network }) => isValid(output, network.inputs), {
    expected: "a decision that is some node's input",
  }),
  everyNodeStep(
    "a decision is final",
    (before, after) => !isBit(before.output?.decision) || after.output?.decision === before.output.decision,
  ),
  everyNodeByRound(
    "the living decide by round 3",
    DEADLINE,
    ({ output, crashed }) => crashed || isBit(output?.decision),
    {
      expected: "a decision of 0 or 1",
    },
  ),
  maxMessages("at most 3n(n-1) messages", ({ n }) => DEADLINE * n * (n - 1)),
];

export const agrees: Rule<Output> = atEnd("the living agree on an input", (view) => {
  const { outputs, crashed, network } = view;
  const isRight = (output: Output, node: number) =>
    crashed[node] || network.inputs?.includes(output?.decision);
  return decisionsIn(view).size <= 1 && outputs.every(isRight);
});

export const agreesOrFloods = {
  name: "agrees on or spreads one of two inputs",
  predicate: (view: Seen) =>
    new Set(view.network.inputs).size > 1 &&
    (view.outputs.some((output) => knownIn(output).length > 1) ||
      (decisionsIn(view).size === 1 && view.outputs.every((output) => isBit(output?.decision)))),
};

function spreads(before: Seen, after: Seen): boolean {
  const living = [...after.outputs.keys()].filter((node) => !after.crashed[node]);
  const values = living.flatMap((node) => knownIn(before.outputs[node]));
  const knowsAll = (node: number) => values.every((value) => knownIn(after.outputs[node]).includes(value));
  return after.round > DEADLINE || living.every(knowsAll);
}

function knowsEachInput({ outputs, network, round }: Seen): boolean {
  const knowsAll = (output: Output) =>
    network.inputs?.every((input) => knownIn(output).includes(Number(input)));
  return round > DEADLINE || outputs.every(knowsAll);
}

function isValid(output: Output, inputs?: readonly unknown[]): boolean {
  return !isBit(output?.decision) || inputs?.includes(output.decision) === true;
}

function isBit(value: unknown): boolean {
  return value === 0 || value === 1;
}

function knownIn(output: Output): readonly number[] {
  return Array.isArray(output?.known) ? output.known : [];
}

function decisionsIn({ outputs }: Seen): Set<unknown> {
  return new Set(outputs.map((output) => output?.decision).filter(isBit));
}
