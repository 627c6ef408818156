import { InternalError, LimitReached } from "../../model/base/errors.ts";
import { Odometer } from "../../model/base/odometer.ts";
import { counted } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { MoveResult } from "../systems/moves.ts";
import { endsIn, START, UNFAIR } from "../systems/system.ts";
import { addEdge, addVertex, type DecisionProcess, newProcess, ROOT } from "./decision-process.ts";

/** An edge may complete a round. An active one sends a message or changes an output. */
export type Round = "active" | "silent" | undefined;

/** All the runs of a system. It has a vertex for each state, and one for each pick on the way to the next. */
export interface Runs {
  readonly process: DecisionProcess;
  /** The vertices that are states. */
  readonly states: readonly number[];
  // By edge.
  readonly messages: readonly number[];
  readonly rounds: readonly Round[];
  /** What its event serves, which a fair run cannot leave waiting; or `UNFAIR`. */
  readonly duties: readonly number[];
  readonly system: BaseSystem;
  /** Whether some handler calls `choose`. */
  readonly chooses: boolean;
  /** Whether the horizon or `within` stops a run that could go on. */
  readonly cut: boolean;
}

/** One outcome of an event, with the picks that led to it. */
interface Outcome {
  readonly picks: readonly { readonly key: number; readonly picked: number }[];
  readonly effect: MoveResult;
}

interface Edge {
  readonly target: number;
  readonly messages: number;
  readonly round?: Round;
}

/** No handler may throw. Under a horizon, the system must keep the round in its state. */
export function unfold(system: BaseSystem, horizon: number, maxStates: number, host: Host): Runs {
  const process = newProcess(host);
  const vertices = new Map<string, number>();
  const [messages, duties]: number[][] = [[], []];
  const rounds: Round[] = [];
  let layer: [vertex: number, state: Int32Array][] = [];
  let [chooses, cut, inside] = [false, false, 0];

  function connect(from: number, edge: Edge, probability: number, duty = UNFAIR): void {
    addEdge(process, from, edge.target, probability);
    messages.push(edge.messages);
    rounds.push(edge.round);
    duties.push(duty);
  }

  function vertexOf(state: Int32Array): number {
    const key = state.join();
    let vertex = vertices.get(key);
    if (vertex === undefined) {
      vertex = addVertex(process, false);
      vertices.set(key, vertex);
      layer.push([vertex, state]);
    }
    return vertex;
  }

  /** The way to some outcomes that agree on their first `depth` picks. */
  function edgeTo(outcomes: readonly Outcome[], depth: number, isRound: boolean): Edge {
    const [{ picks, effect }] = outcomes;
    if (depth === picks.length) {
      chooses ||= effect.steps.some(({ step }) => step.choices.length > 0);
      const round = isRound ? roundOf(effect, system) : undefined;
      return { target: vertexOf(effect.state), messages: effect.messages, round };
    }
    const { key } = picks[depth];
    const branches: Outcome[][] = [];
    for (const outcome of outcomes) {
      const { picked } = outcome.picks[depth];
      branches[picked] ??= [];
      branches[picked].push(outcome);
    }
    const edges = branches.map((branch) => edgeTo(branch, depth + 1, isRound));
    const isChance = system.faultOfPick?.(key) === undefined;
    const vertex = addVertex(process, isChance);
    for (const [picked, edge] of edges.entries())
      connect(vertex, edge, isChance ? probabilityAt(key, branches[picked][0].effect) : 1);
    return { target: vertex, messages: 0 };
  }

  connect(ROOT, edgeTo(outcomesOf(system, new Int32Array(system.slots), START), 0, false), 1);
  for (let depth = 0; layer.length > 0; depth++) {
    const current = layer;
    layer = [];
    for (const [vertex, state] of current) {
      host.checkInterrupt();
      const isOutside = system.isOutside?.(state) ?? false;
      if (!isOutside && ++inside > maxStates)
        throw new LimitReached(`more than ${counted(maxStates, "state")} (--max-states)`);
      const events = system.events(state);
      const isCut = isOutside || (depth >= horizon && events.length > 0);
      cut ||= isCut;
      process.mayStop[vertex] = isCut || endsIn(system, state);
      if (isCut) continue;
      const edges = events.map((event) => edgeTo(outcomesOf(system, state, event), 0, system.lockstep));
      for (const [place, edge] of edges.entries())
        connect(vertex, edge, 1, system.fairnessOf?.(events[place], state));
    }
  }
  return { process, states: [...vertices.values()], messages, rounds, duties, system, chooses, cut };
}

function outcomesOf(system: BaseSystem, state: Int32Array, event: number): Outcome[] {
  const outcomes: Outcome[] = [];
  const odometer = new Odometer();
  do {
    const picks: Outcome["picks"][number][] = [];
    const effect = new MoveResult(state.slice());
    const pick = (key: number, count: number) => {
      const picked = odometer.pick(count);
      picks.push({ key, picked });
      return picked;
    };
    system.fire(effect.state, event, pick, effect);
    if (effect.failure) throw new InternalError("a handler throws in a run that the search did not find");
    outcomes.push({ picks, effect });
  } while (odometer.advance());
  return outcomes;
}

function probabilityAt(node: number, { steps }: MoveResult): number {
  const taken = steps.find((each) => each.node === node);
  if (taken === undefined) throw new InternalError("a node chose, but took no step");
  return 1 / taken.step.oneIn;
}

function roundOf({ messages, steps }: MoveResult, { nodes }: BaseSystem): Round {
  const shows = steps.some(({ step }) => nodes?.table.changesOutput(step.before, step.after));
  return messages > 0 || shows ? "active" : "silent";
}
