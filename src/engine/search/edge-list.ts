import { withRoom } from "../../model/base/arrays.ts";
import { type Outcome, outcomesOf } from "../systems/chance.ts";
import { fireEvery, type Move } from "../systems/moves.ts";
import { endsIn, NEXT, OPTIONAL, STUTTER, UNFAIR } from "../systems/system.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import { type AddEdge, canLeave, type Graph } from "./graph-algorithms.ts";
import type { StateGraph } from "./state-graph.ts";

/**
 * The edges of the states that a search has judged, stored, since liveness goes over them several times.
 * A target from `size` up stands for a future that is not known.
 */
export class EdgeList {
  readonly size: number;
  readonly graph: StateGraph;
  private optional: Int32Array = new Int32Array(64);
  private count = 0;
  /** State s has the edges from `first[s]` up to `first[s + 1]`. */
  readonly first: Int32Array;
  targets: Int32Array = new Int32Array(64);
  events: Int32Array = new Int32Array(64);
  /** By edge: its group under fairness, and on an unreliable network the groups of the messages that it sends. */
  groups: Int32Array = new Int32Array(64);
  readonly sends: (readonly number[] | undefined)[] = [];
  /** Where a run may stop. */
  readonly ends: Uint8Array;

  constructor({ graph, layers, depth, expanded }: BreadthFirst) {
    const { system, host } = graph;
    const size = layers[depth];
    [this.graph, this.size] = [graph, size];
    host.checkMemory(size * 40);
    this.first = new Int32Array(size + 1);
    this.ends = new Uint8Array(size);
    for (let index = 0; index < size; index++) {
      host.checkInterrupt();
      const state = graph.load(index);
      this.ends[index] = Number(endsIn(system, state));
      if (system.isOutside?.(state)) this.add(size, NEXT, UNFAIR);
      for (const event of system.events(state)) {
        const group = system.fairnessOf?.(event, state) ?? UNFAIR;
        if (index < expanded) this.addOutcomes(state, event, group);
        else this.add(size, event, group);
      }
      this.first[index + 1] = this.count;
    }
  }

  private addOutcomes(state: Int32Array, event: number, group: number): void {
    const { graph } = this;
    const { fairLoss } = graph.system;
    const sends: (readonly number[])[] = [];
    graph.listener = fairLoss && {
      took(node, step) {
        sends[graph.count] = fairLoss.sentBy(node, step);
      },
    };
    // A limit may have left another state's edges in the batch.
    graph.count = 0;
    if (graph.exceptions.length > 0) graph.exceptions = [];
    fireEvery(graph.system, state, event, graph);
    graph.listener = undefined;
    if (graph.exceptions.length > 0)
      this.add(this.size, event, group, graph.system.isOptional?.(state, event));
    for (let i = 0, count = graph.resolve(); i < count; i++)
      this.add(graph.targets[i], event, group, graph.hints[i] === OPTIONAL, sends[i]);
  }

  private add(
    target: number,
    event: number,
    group: number,
    optional = false,
    sends?: readonly number[],
  ): void {
    const edge = this.count++;
    if (edge === this.targets.length) this.graph.host.checkMemory(edge * 32);
    this.targets = withRoom(this.targets, this.count);
    this.events = withRoom(this.events, this.count);
    this.targets[edge] = target;
    this.events[edge] = event;
    this.groups = withRoom(this.groups, this.count);
    this.groups[edge] = group;
    if (this.graph.system.fairLoss) this.sends.push(sends);
    if (!optional) return;
    this.optional = withRoom(this.optional, this.count);
    this.optional[edge] = 1;
  }

  /** All the outcomes of the event that an edge of this state belongs to, and the edge of each that has one. */
  outcomesBeside(state: number, edge: number): { outcomes: Outcome[]; edgeOf: (number | undefined)[] } {
    const { graph, events, first } = this;
    graph.host.checkInterrupt();
    const outcomes = outcomesOf(graph.system, graph.load(state), events[edge]);
    // The exceptions share one edge, which comes first.
    let next =
      events.indexOf(events[edge], first[state]) + Number(outcomes.some(({ effect }) => effect.failure));
    const edgeOf = outcomes.map(({ effect }) =>
      effect.failure || effect.hints === STUTTER ? undefined : next++,
    );
    return { outcomes, edgeOf };
  }

  /** Two outcomes may join the same states, and differ in what they send or in what they risk. */
  moveOf(state: number, edge: number): Move {
    const { outcomes, edgeOf } = this.outcomesBeside(state, edge);
    return outcomes[edgeOf.indexOf(edge)].move;
  }

  groupsEnabledIn(state: number): Int32Array {
    return this.groups.subarray(this.first[state], this.first[state + 1]);
  }

  /** The graph of the edges that `keeps` accepts, each labelled with its own number. */
  subgraph(keeps: (edge: number, source: number) => boolean): Graph {
    const { size, first, targets } = this;
    const { host } = this.graph;
    const edges = (state: number, add: AddEdge) => {
      host.checkInterrupt();
      for (let edge = first[state]; edge < first[state + 1]; edge++)
        if (keeps(edge, state)) add(targets[edge], edge);
    };
    return { host, size, edges };
  }

  /** Is positive for the states from which a `goal`, or an unknown future, can be reached with no optional edge. */
  canReach(goal: Uint8Array): Int32Array {
    const owed = this.subgraph((edge) => this.optional[edge] !== 1);
    return canLeave({
      ...owed,
      edges: (state, add) => (goal[state] ? add(this.size, 0) : owed.edges(state, add)),
    });
  }
}
