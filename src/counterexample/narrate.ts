import type { Topology } from "../network/network.ts";
import { ChannelSystem } from "../semantics/channel-system.ts";
import { faultAt } from "../semantics/faulty-rounds.ts";
import type { LocalStep, Parcel } from "../semantics/local-state.ts";
import { MachineSystem } from "../semantics/machine-system.ts";
import type { Move, Played } from "../semantics/moves.ts";
import type { ProcessSystem } from "../semantics/process-system.ts";
import type { BaseSystem } from "../semantics/semantics.ts";
import { NO_NODE, START } from "../semantics/system.ts";
import { happeningOf } from "../semantics/unreliable-channels.ts";
import type { Json } from "../value/decode.ts";
import { encode } from "../value/encode.ts";
import type { Action, Carried, RoundFaults, Step, Story } from "./story.ts";

export function networkOf({ wiring: { inputs, ...wiring } }: Topology): Story["network"] {
  return inputs ? { ...wiring, inputs: JSON.parse(encode(inputs, "inputs")) } : wiring;
}

type Parse = (text: string) => Json;

/** `before` is the state before the move. */
export function narrate(
  system: BaseSystem,
  before: Int32Array,
  { move, effect }: Played,
  parse: Parse = JSON.parse,
): Step {
  if (system instanceof MachineSystem) {
    const outcome = move.picks?.get(NO_NODE);
    const label = system.labels(before, move.event)[outcome ?? 0] ?? "";
    const state = effect.failure ? undefined : parse(system.states.text(effect.state[0]));
    return compact({ event: "machine", label, outcome, state });
  }
  const { failure } = effect;
  const actions = failure?.step
    ? [
        ...picksBefore(failure.node, move),
        actionOf(parse, system, failure.node, failure.step, move.picks?.get(failure.node)),
      ]
    : effect.steps.map(({ node, step }) => actionOf(parse, system, node, step, move.picks?.get(node)));
  if (move.event === START) return { event: "start", actions };
  if (system instanceof ChannelSystem) return eventIn(parse, system, before, move.event, actions);
  const active = actions.filter((action) => failure || Object.keys(action).length > 1);
  return compact({ event: "round", actions: active, faults: faultsIn(system.network, move) });
}

function eventIn(
  parse: Parse,
  system: ChannelSystem,
  before: Int32Array,
  event: number,
  actions: Action[],
): Step {
  const { network, table } = system;
  const { slot, act, place } = happeningOf(network, event);
  const placed = place > 0 ? { place } : {};
  if (act === "take") return { event: slot < network.n ? "wake" : "receive", actions, ...placed };
  const victim = [{ node: system.actor(event) }];
  if (act === "crash") return { event: act, actions: victim };
  const message = parse(table.messages.text(system.inFlight(before, slot - network.n)[place]));
  return {
    event: act,
    actions: victim,
    struck: { port: network.channels[slot - network.n].inPort, message },
    ...placed,
  };
}

function faultsIn(network: Topology, { picks }: Move): RoundFaults | undefined {
  const found = [...(picks?.keys() ?? [])].flatMap((key) => faultAt(network, key) ?? []);
  const indices = (fault: string) => found.filter((each) => each.fault === fault).map(({ index }) => index);
  return found.length === 0
    ? undefined
    : Object.fromEntries(found.map(({ fault }) => [fault, indices(fault)]));
}

/** Of the nodes that move together, the first to throw is reported. With other outcomes, an earlier one might. */
function picksBefore(thrower: number, { picks }: Move): Action[] {
  return [...(picks ?? [])].filter(([node]) => node < thrower).map(([node, outcome]) => ({ node, outcome }));
}

function actionOf(
  parse: Parse,
  { table }: ProcessSystem,
  node: number,
  step: LocalStep,
  outcome: number | undefined,
): Action {
  const { before, after, choices } = step;
  const carried = (parcels: readonly Parcel[]): Carried[] | undefined =>
    parcels.length === 0
      ? undefined
      : parcels.map(({ port, message }) => ({ port, message: parse(table.messages.text(message)) }));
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
