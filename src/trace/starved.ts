import type { BaseSystem, Nodes } from "../engine/systems/automaton-system.ts";
import { type Move, movesFrom, play } from "../engine/systems/moves.ts";
import { UNFAIR } from "../engine/systems/system.ts";
import { sameNumbers } from "../model/base/arrays.ts";
import { bitsIn } from "../model/base/bits.ts";
import { listed } from "../model/base/words.ts";
import { namesOf } from "../model/network/notation.ts";
import { decode } from "../model/value/decode.ts";
import { show } from "../model/value/show.ts";

/** At most this many steps are named for each reason, so that the sentence fits a line. */
const MAX_NAMED = 3;

const NOT_THROUGHOUT = "weak fairness owes nothing to a step that is disabled in each lap";
const HELD_BACK = "an unordered channel that keeps delivering may hold a message back for ever";
const REFUSED = "fair loss owes nothing to a node that refuses the message in each lap";

/** By name, the steps that could be taken, each with the reason why a fair run need not take it. */
type Waiting = Map<string, string>;

/** A clause for the steps that a fair loop from `entry` could take but never does, with why that is allowed. */
export function describeStarved(system: BaseSystem, entry: Int32Array, loop: readonly Move[]): string[] {
  const { nodes } = system;
  // Every node moves in every round.
  if (system.lockstep) return [];
  const state = entry.slice();
  const waiting: Waiting = new Map();
  const taken = new Set<string>();
  // No loop changes a set, so its receipts mean the same in each state.
  const served = new Set(loop.map(({ event }) => system.fairnessOf?.(event, entry)));
  // A set holds all that has ever arrived or been lost, so only what the loop sends again can be starved.
  for (const { event, picks } of loop)
    for (const { node, step } of play(system, state, event, (key) => picks?.get(key) ?? 0).effect.steps)
      for (const group of system.fairLoss?.sentBy(node, step) ?? []) served.add(group);
  for (const move of loop) {
    const steps = nodes
      ? waitingAtNodes(system, nodes, state, served)
      : waitingInMachine(system, state, served);
    for (const [name, reason] of steps) waiting.set(name, reason);
    taken.add(nameOf(system, state, move));
    play(system, state, move.event, (key) => move.picks?.get(key) ?? 0);
  }
  const starved = [...waiting].filter(([name]) => !taken.has(name));
  return [...new Set(starved.map(([, reason]) => reason))].map((reason) => {
    const names = starved.filter(([, own]) => own === reason).map(([name]) => name);
    const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
    return `It starves ${listed([...names.slice(0, MAX_NAMED), ...more])}: ${reason}`;
  });
}

/** The names of the strongly fair steps that are enabled in a state, by their groups. */
export function strongStepsIn(system: BaseSystem, state: Int32Array): [group: number, name: string][] {
  return system.events(state).flatMap((event): [number, string][] => {
    const group = system.fairnessOf?.(event, state) ?? UNFAIR;
    return group > UNFAIR && system.isStrong?.(group) ? [[group, nameOf(system, state, { event })]] : [];
  });
}

/** The steps that a machine could take. One that changes nothing is left out, since no reader would miss it. */
function waitingInMachine(system: BaseSystem, state: Int32Array, served: ReadonlySet<unknown>): Waiting {
  const waiting: Waiting = new Map();
  for (const { move, effect } of movesFrom(system, state)) {
    if (sameNumbers(effect.state, state)) continue;
    const group = system.fairnessOf?.(move.event, state);
    let reason = served.has(group)
      ? "fairness is to a group, and another step of it is taken"
      : NOT_THROUGHOUT;
    if (group === UNFAIR)
      reason = system.memory
        ? "an optional action need never happen"
        : "a step for which fair gives null may be put off for ever";
    if (group === undefined) reason = "a machine without fair may put off any step for ever";
    waiting.set(nameOf(system, state, move), reason);
  }
  return waiting;
}

/** The steps that nodes could take, apart from faults. An action counts if its `when` is true, idle network or not. */
function waitingAtNodes(
  system: BaseSystem,
  nodes: Nodes,
  state: Int32Array,
  served: ReadonlySet<unknown>,
): Waiting {
  const waiting: Waiting = new Map();
  for (const [node, { signature }] of nodes.processes.entries()) {
    const local = nodes.local(state, node);
    for (const index of local.awake && local.live ? bitsIn(nodes.table.enabledActions(local)) : []) {
      const { name, optional, whenIdle } = signature.actions[index];
      let reason = whenIdle ? "a whenIdle action is disabled whenever anything else is owed" : NOT_THROUGHOUT;
      if (optional) reason = "an optional action need never happen";
      waiting.set(actionName(system, node, name), reason);
    }
  }
  for (const event of system.events(state)) {
    const { kind } = system.decode(state, { event }).action;
    if (kind === "wake") waiting.set(nameOf(system, state, { event }), "only the first wake-up is owed");
    if (kind !== "receive") continue;
    const name = nameOf(system, state, { event });
    if (served.has(system.fairnessOf?.(event, state)))
      waiting.set(name, system.fairLoss ? REFUSED : HELD_BACK);
    else if (!system.fairLoss) waiting.set(name, NOT_THROUGHOUT);
  }
  return waiting;
}

function nameOf(system: BaseSystem, state: Int32Array, move: Move): string {
  const { action } = system.decode(state, move);
  const { nodes } = system;
  if (action.kind === "machine") return `"${action.label}"`;
  if (action.kind === "action") return actionName(system, action.node, action.name);
  if (action.kind === "wake") return `${nodeName(system, action.node)}'s wake-up`;
  if (action.kind !== "receive" || nodes === undefined) return action.kind;
  const { from, to } = nodes.wires.channels[action.channel];
  const message = nodes.table.messages.text(nodes.inFlight(state, action.channel)[action.place]);
  return `${show(decode(message))} from ${nodeName(system, from)} to ${nodeName(system, to)}`;
}

function actionName(system: BaseSystem, node: number, name: string): string {
  return `${nodeName(system, node)}'s action ${name}`;
}

function nodeName({ network: { wiring } }: BaseSystem, node: number): string {
  return `${wiring.roles?.[node] ?? "node"} ${namesOf(wiring.uids)[node]}`;
}
