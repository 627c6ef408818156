import type { Topology } from "../network/network.ts";
import type { Action } from "../semantics/action.ts";
import type { BaseSystem, Nodes } from "../semantics/automaton-system.ts";
import type { Envelope, LocalStep } from "../semantics/local-state.ts";
import type { Played } from "../semantics/moves.ts";
import { NO_NODE } from "../semantics/system.ts";
import type { Json } from "../value/decode.ts";
import { encode } from "../value/encode.ts";
import type { Carried, NodeStep, Step, Story } from "./story.ts";

export function networkOf({ wiring: { inputs, ...wiring } }: Topology): Story["network"] {
  return inputs ? { ...wiring, inputs: JSON.parse(encode(inputs, "inputs")) } : wiring;
}

type Parse = (text: string) => Json;

/** `before` is the state before the move. */
export function recordStep(
  system: BaseSystem,
  before: Int32Array,
  { move, effect }: Played,
  parse: Parse = JSON.parse,
): Step {
  const { action, outcomes } = system.decode(before, move);
  const { failure } = effect;
  const { nodes, network } = system;
  if (nodes === undefined || action.kind === "machine") {
    const label = failure ? "" : (labelOf(action) ?? "start");
    const state = failure ? undefined : parse(system.text(0, effect.state[0]));
    return compact({ event: "machine", label, outcome: outcomes.get(NO_NODE), state });
  }
  const record = (node: number, step: LocalStep) =>
    recordNodeStep(nodes, node, step, outcomes.get(node), parse);
  const actions = failure?.step
    ? [...outcomesBefore(failure.node, outcomes), record(failure.node, failure.step)]
    : effect.steps.map(({ node, step }) => record(node, step));
  if (action.kind === "start") return { event: "start", actions };
  if (action.kind === "round") {
    const active = actions.filter((each) => failure || Object.keys(each).length > 1);
    const faults = Object.keys(action.faults).length > 0 ? action.faults : undefined;
    return compact({ event: "round", actions: active, faults });
  }
  // Where no handler runs, the step must still name its node, and its message if it has one.
  const isFault = actions.length === 0;
  const step = { event: action.kind, actions: isFault ? [{ node: action.node }] : actions };
  if (!("channel" in action)) return step;
  const { channel, place } = action;
  const message = () => parse(nodes.table.messages.text(nodes.inFlight(before, channel)[place]));
  const struck = isFault ? { port: network.channels[channel].inPort, message: message() } : undefined;
  return compact({ ...step, struck, place: place || undefined });
}

function labelOf(action: Action): string | undefined {
  return "label" in action ? action.label : undefined;
}

/** Of the nodes that move together, the first to throw is reported. With other outcomes, an earlier one might. */
function outcomesBefore(thrower: number, outcomes: ReadonlyMap<number, number>): NodeStep[] {
  return [...outcomes].filter(([node]) => node < thrower).map(([node, outcome]) => ({ node, outcome }));
}

function recordNodeStep(
  { table }: Nodes,
  node: number,
  step: LocalStep,
  outcome: number | undefined,
  parse: Parse,
): NodeStep {
  const { before, after, choices } = step;
  const carried = (envelopes: readonly Envelope[]): Carried[] | undefined =>
    envelopes.length === 0
      ? undefined
      : envelopes.map(({ port, message }) => ({ port, message: parse(table.messages.text(message)) }));
  return compact({
    node,
    received: carried(step.received),
    outcome,
    chose: choices.length > 0 ? choices : undefined,
    sent: carried(step.sent),
    state: after && after.text !== before?.text ? parse(after.text) : undefined,
    output: after && after.output !== before?.output ? parse(table.outputs.text(after.output)) : undefined,
  });
}

/** Without its undefined fields, so that it equals its own JSON. */
export function compact<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}
