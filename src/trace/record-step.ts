import type { Action } from "../engine/systems/action.ts";
import type { BaseSystem, Nodes } from "../engine/systems/automaton-system.ts";
import type { Envelope, LocalStep } from "../engine/systems/local-state.ts";
import type { Played } from "../engine/systems/moves.ts";
import { NO_NODE } from "../engine/systems/system.ts";
import { LimitReached } from "../model/base/errors.ts";
import { fromJson, type Json } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";
import { show } from "../model/value/show.ts";
import type { Parse } from "../usercode/field-order.ts";
import type { Host } from "../usercode/host.ts";
import type { Choice } from "../usercode/program.ts";
import type { Carried, NodeStep, Step, Story } from "./story.ts";

export function networkOf({ network, nodes, lockstep }: BaseSystem): Story["network"] {
  const { inputs, ...wiring } = network.wiring;
  const signatures = lockstep ? [] : (nodes?.processes.map(({ signature }) => signature) ?? []);
  const awake = signatures.flatMap(({ wakes }, node) => (wakes ? [] : [node]));
  const recovering = signatures.flatMap(({ recovers }, node) => (recovers ? [node] : []));
  return {
    ...wiring,
    ...(inputs && { inputs: JSON.parse(encode(inputs, "inputs", true)) }),
    ...(nodes && nodes.wires !== network && { selfChannels: true }),
    ...(awake.length > 0 && { awake }),
    ...(recovering.length > 0 && wiring.environment?.restarts ? { recovering } : {}),
  };
}

/** Writes down one move that has been played. `before` is the state before the move. */
export function recordStep(
  system: BaseSystem,
  before: Int32Array,
  { move, effect }: Played,
  parse: Parse,
): Step {
  const { action, outcomes } = system.decode(before, move);
  const { failure } = effect;
  const { nodes } = system;
  if (nodes === undefined || action.kind === "machine") {
    const { memory } = system;
    const inOrder = (value: unknown) => show(fromJson(parse(encode(value, "state", true))));
    const { choices = [], ...told } = memory?.describe(before, move, inOrder) ?? {};
    const label = labelOf(action) ?? (failure ? "" : "start");
    const state = failure
      ? undefined
      : parse(memory?.wholeText(effect.state) ?? system.text(0, effect.state[0]));
    return compact({
      event: "machine",
      label,
      outcome: outcomes.get(NO_NODE),
      state,
      ...told,
      ...recordChoices(choices),
    });
  }
  const record = (node: number, step: LocalStep) =>
    recordNodeStep(nodes, node, step, outcomes.get(node), parse);
  const actions = failure?.step
    ? [...outcomesBefore(failure.node, outcomes), record(failure.node, failure.step)]
    : effect.steps.map(({ node, step }) => record(node, step));
  const [historyBefore, historyAfter] = [before, effect.state].map((state) => system.history?.text(state));
  const hasHistory =
    historyAfter !== undefined && (action.kind === "start" || historyAfter !== historyBefore);
  const step = {
    event: action.kind,
    actions,
    faults: action.faults,
    history: hasHistory ? parse(historyAfter) : undefined,
  };
  if (action.kind === "start") return compact(step);
  if (action.kind === "round") {
    const isActive = (each: NodeStep) =>
      failure || Object.keys(each).length > 1 || action.faults?.restarted?.includes(each.node);
    const lies = action.lies?.map(({ channel, message }) => ({ channel, message: parse(message) }));
    return compact({ ...step, actions: actions.filter(isActive), lies });
  }
  // Where no handler runs, the step must still name its node, and its message if it has one.
  const isBare = actions.length === 0;
  const named = {
    ...step,
    actions: isBare ? [{ node: action.node }] : actions,
    name: "name" in action ? action.name : undefined,
  };
  if (!("place" in action)) return compact(named);
  const { channel, place } = action;
  const message = () => parse(nodes.table.messages.text(nodes.inFlight(before, channel)[place]));
  const struck = isBare ? { port: nodes.wires.channels[channel].inPort, message: message() } : undefined;
  return compact({ ...named, struck, place: place || undefined });
}

/**
 * In a round, only the first node that throws is reported. The choices of the nodes before it are recorded too, because
 * with other choices one of them might throw first.
 */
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
    ...recordChoices(choices),
    sent: carried(step.sent),
    state: after && after.text !== before?.text ? parse(after.text) : undefined,
    output:
      after && table.changesOutput(before, after) ? parse(table.outputText(after.output), true) : undefined,
  });
}

function recordChoices(choices: readonly Choice[]): Pick<NodeStep, "chose" | "flipped"> {
  const flipped = choices.flatMap(({ by }, place) => (by === "flip" ? [place] : []));
  return {
    chose: choices.length > 0 ? choices.map(({ text }) => text) : undefined,
    flipped: flipped.length > 0 ? flipped : undefined,
  };
}

/** Drops an object's undefined fields, so that it equals its own JSON. */
export function compact<T extends object>(fields: T): T {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as T;
}

/** These are rough costs in memory: of the objects around one value in a story, and of a character once parsed. */
const BYTES_A_VALUE = 200;
const BYTES_A_CHARACTER = 8;
const BYTES_A_CHECK = 4e6;

/**
 * Parses the states and messages of one story, within the memory budget. Equal ones share an object, so a large
 * message costs no more for being passed on many times.
 */
export function sharingParser(host: Host, parse: Parse): Parse {
  const [known, sorted] = [new Map<string, Json>(), new Map<string, Json>()];
  let unchecked = 0;
  return (text, isSorted) => {
    const values = isSorted ? sorted : known;
    let value = values.get(text);
    unchecked += BYTES_A_VALUE + (value === undefined ? text.length * BYTES_A_CHARACTER : 0);
    if (unchecked > BYTES_A_CHECK) {
      reserve(host, unchecked);
      unchecked = 0;
    }
    if (value === undefined) {
      value = parse(text, isSorted);
      values.set(text, value);
    }
    return value;
  };
}

function reserve(host: Host, bytes: number): void {
  try {
    host.checkMemory(bytes);
  } catch (error) {
    throw error instanceof LimitReached
      ? new LimitReached(`the run is too large to record: ${error.message}`)
      : error;
  }
}

function labelOf(action: Action): string | undefined {
  return "label" in action ? action.label : undefined;
}
