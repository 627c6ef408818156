import { outputText } from "../../engine/properties/matcher.ts";
import type { Json } from "../../model/value/decode.ts";
import { compact, networkOf, recordStep } from "../../trace/record-step.ts";
import type { Pending, Premise, Step, Story } from "../../trace/story.ts";
import { pendingIn } from "./channels.ts";
import type { Advance, Claim, Point } from "./claim.ts";
import type { Side } from "./side.ts";

/** A step that breaks the claim, as a story that opens in the state before it. With no `from`, a start does. */
export function recordViolation(
  claim: Claim,
  from: Point | undefined,
  { played, violation }: Advance,
  before: Premise["before"],
): Story {
  const { own, kind, obligation } = claim;
  const step = recordStep(own.system, from?.own ?? new Int32Array(1), played);
  return {
    kind,
    network: networkOf(own.system),
    steps: from ? [opening(own, from.own), step] : [step],
    failure: compact({
      property: obligation.property.name,
      nodes: violation?.nodes ?? [],
      at: from ? "step" : "state",
      detail: violation?.detail,
      induction: { before, ...(from && restOf(claim, from)) },
    }),
  };
}

/** What tells one counterexample's first point from another's, across processes and versions of the code. */
export function openingOf({ steps: [first, second], failure }: Story): string | undefined {
  if (second === undefined) return undefined;
  const own = first.event === "machine" ? [first.state] : first.actions.map(({ state }) => state);
  return textOf(own, failure?.induction ?? {});
}

/** The same for a point. */
export function openingAt(claim: Claim, point: Point): string {
  return textOf(statesOf(claim.own, point.own), restOf(claim, point));
}

type Rest = Omit<Premise, "before">;

function textOf(own: readonly unknown[], { other, pending, otherPending }: Rest): string {
  return JSON.stringify([own, other, pending, otherPending]);
}

/** All of a point but the automaton's own states. */
function restOf({ own, other }: Claim, point: Point): Rest {
  return compact({
    other: other && point.other && statesOf(other, point.other),
    pending: pendingOf(own, point.own),
    otherPending: other && point.other && pendingOf(other, point.other),
  });
}

function statesOf(side: Side, state: Int32Array): Json[] {
  return side.slots.map((slot) => JSON.parse(side.system.text(slot, state[slot])));
}

function pendingOf({ system }: Side, state: Int32Array): Pending | undefined {
  return system.sources && system.nodes ? pendingIn(system.network, system.nodes, state) : undefined;
}

function opening(side: Side, vector: Int32Array): Step {
  const states = statesOf(side, vector);
  if (!side.system.nodes) return { event: "machine", label: "start", state: states[0] };
  const inFlight = pendingOf(side, vector)?.inFlight ?? [];
  const actions = states.map((state, node) => {
    const output = JSON.parse(outputText(side.system, node, vector[node]) as string);
    const sent = side.system.network.outgoing[node].flatMap((channel, port) =>
      (inFlight[channel] ?? []).map((message) => ({ port, message })),
    );
    return { node, ...(sent.length > 0 && { sent }), state, output };
  });
  return { event: "start", actions };
}
