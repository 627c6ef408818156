import { InternalError, LimitReached } from "../../model/base/errors.ts";
import { counted } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import type { Choice } from "../../usercode/program.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import { outcomesOf, type Tree, treeOf } from "../systems/chance.ts";
import type { MoveResult } from "../systems/moves.ts";
import { endsIn, START, UNFAIR } from "../systems/system.ts";
import { addEdge, addVertex, type DecisionProcess, newProcess, ROOT } from "./decision-process.ts";

/** An edge may complete a round. An active one sends a message, changes an output or makes `until` true. So is each step of a machine. */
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
  /** Which of `choose` and `flip` some handler calls. */
  readonly calls: ReadonlySet<Choice["by"]>;
  /** Whether the horizon or `within` stops a run that could go on. */
  readonly cut: boolean;
}

interface Edge {
  readonly target: number;
  readonly messages: number;
  readonly round?: Round;
}

interface Options {
  readonly horizon: number;
  readonly maxStates: number;
  /** Otherwise `choose` is the scheduler's. */
  readonly chooseIsChance: boolean;
  /** Whether the spec's `until` is true. */
  readonly isGoal: (state: Int32Array) => boolean;
}

/** No handler may throw. Under a horizon, the system must keep the round in its state. */
export function unfold(
  system: BaseSystem,
  { horizon, maxStates, chooseIsChance, isGoal }: Options,
  host: Host,
): Runs {
  const process = newProcess(host);
  const vertices = new Map<string, number>();
  const [messages, duties]: number[][] = [[], []];
  const rounds: Round[] = [];
  let layer: [vertex: number, state: Int32Array][] = [];
  const calls = new Set<Choice["by"]>();
  let [cut, inside] = [false, 0];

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

  function edgeOf(state: Int32Array, event: number): Edge {
    const outcomes = outcomesOf(system, state, event);
    const leaves = outcomes.map(({ effect }): Edge => {
      if (effect.failure) throw new InternalError("a handler throws in a run that the search did not find");
      for (const { step } of effect.steps) for (const { by } of step.choices) calls.add(by);
      for (const { by } of effect.choices ?? []) calls.add(by);
      const round = event === START ? undefined : roundOf(effect, system, isGoal);
      return { target: vertexOf(effect.state), messages: effect.messages, round };
    });
    /** Flips in a row share a vertex, which leaves fewer equations to solve. */
    const drawn = (tree: Tree, odds: number): [Edge, number][] =>
      typeof tree === "number" || !tree.isChance
        ? [[edgeTo(tree), odds]]
        : tree.branches.flatMap((each) => drawn(each, odds / tree.branches.length));
    const edgeTo = (tree: Tree): Edge => {
      if (typeof tree === "number") return leaves[tree];
      const edges = tree.isChance ? drawn(tree, 1) : tree.branches.map((each) => [edgeTo(each), 1] as const);
      const vertex = addVertex(process, tree.isChance);
      for (const [edge, probability] of edges) connect(vertex, edge, probability);
      return { target: vertex, messages: 0 };
    };
    return edgeTo(treeOf(outcomes, chooseIsChance));
  }

  connect(ROOT, edgeOf(new Int32Array(system.slots), START), 1);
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
      const edges = events.map((event) => edgeOf(state, event));
      for (const [place, edge] of edges.entries())
        connect(vertex, edge, 1, system.fairnessOf?.(events[place], state));
    }
  }
  return { process, states: [...vertices.values()], messages, rounds, duties, system, calls, cut };
}

function roundOf(
  { messages, steps, state }: MoveResult,
  { nodes, lockstep }: BaseSystem,
  isGoal: Options["isGoal"],
): Round {
  if (!lockstep) return nodes ? undefined : "active";
  const shows = steps.some(({ step }) => nodes?.table.changesOutput(step.before, step.after));
  return messages > 0 || shows || isGoal(state) ? "active" : "silent";
}
