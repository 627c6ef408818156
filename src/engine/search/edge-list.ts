import { withRoom } from "../../model/base/arrays.ts";
import { fireEvery } from "../systems/moves.ts";
import { endsIn, NEXT, OPTIONAL, UNFAIR } from "../systems/system.ts";
import type { BreadthFirst } from "./breadth-first.ts";
import type { Edges } from "./components.ts";
import type { StateGraph } from "./state-graph.ts";

/**
 * The edges of the states that a search has judged, stored, since liveness goes over them several times and
 * backwards. A target from `size` up stands for a future that is not known.
 */
export class EdgeList {
  readonly size: number;
  private readonly graph: StateGraph;
  private optional: Int32Array = new Int32Array(64);
  private count = 0;
  /** State s has the edges from `first[s]` up to `first[s + 1]`. */
  readonly first: Int32Array;
  targets: Int32Array = new Int32Array(64);
  events: Int32Array = new Int32Array(64);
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
      if (system.isOutside?.(state)) this.add(size, NEXT);
      for (const event of system.events(state)) {
        if (index < expanded) this.addOutcomes(state, event);
        else this.add(size, event);
      }
      this.first[index + 1] = this.count;
    }
  }

  private addOutcomes(state: Int32Array, event: number): void {
    const { graph } = this;
    // A limit may have left another state's edges in the batch.
    graph.count = 0;
    if (graph.exceptions.length > 0) graph.exceptions = [];
    fireEvery(graph.system, state, event, graph);
    if (graph.exceptions.length > 0) this.add(this.size, event, graph.system.isOptional?.(state, event));
    for (let i = 0, count = graph.resolve(); i < count; i++)
      this.add(graph.targets[i], event, graph.hints[i] === OPTIONAL);
  }

  private add(target: number, event: number, optional = false): void {
    const edge = this.count++;
    if (edge === this.targets.length) this.graph.host.checkMemory(edge * 16);
    this.targets = withRoom(this.targets, this.count);
    this.events = withRoom(this.events, this.count);
    this.targets[edge] = target;
    this.events[edge] = event;
    if (!optional) return;
    this.optional = withRoom(this.optional, this.count);
    this.optional[edge] = 1;
  }

  /** What the edge serves, which a fair run cannot leave waiting; or `UNFAIR`. */
  actionOf(edge: number): number {
    return this.graph.system.fairnessOf?.(this.events[edge]) ?? UNFAIR;
  }

  actionsEnabledIn(state: number): Set<number> {
    const actions = new Set<number>();
    for (let edge = this.first[state]; edge < this.first[state + 1]; edge++) actions.add(this.actionOf(edge));
    actions.delete(UNFAIR);
    return actions;
  }

  /** Only the edges out of the states that `keep` accepts, so that no cycle passes through another. */
  within(keep: (state: number) => boolean): Edges {
    const view = {
      host: this.graph.host,
      targets: this.targets,
      messages: new Int32Array(0),
      edgesOf: (state: number) => {
        view.host.checkInterrupt();
        view.targets = this.targets.subarray(this.first[state], this.first[keep(state) ? state + 1 : state]);
        if (view.messages.length < view.targets.length) view.messages = new Int32Array(view.targets.length);
        return view.targets.length;
      },
    };
    return view;
  }

  /** The states from which a `goal`, or a state whose edges are not known, can be reached with no optional edge. */
  canReach(goal: Uint8Array): Uint8Array {
    const { size, first, targets } = this;
    // A linked list of the edges into each state.
    const lastInto = new Int32Array(size).fill(-1);
    const nextInto = new Int32Array(first[size]);
    const sources = new Int32Array(first[size]);
    const reaches = goal.slice();
    for (let state = 0; state < size; state++) {
      for (let edge = first[state]; edge < first[state + 1]; edge++) {
        if (this.optional[edge] === 1) continue;
        if (targets[edge] >= size) reaches[state] = 1;
        else
          [sources[edge], nextInto[edge], lastInto[targets[edge]]] = [state, lastInto[targets[edge]], edge];
      }
    }
    const stack = [...reaches.keys()].filter((state) => reaches[state] === 1);
    for (let state = stack.pop(); state !== undefined; state = stack.pop()) {
      for (let edge = lastInto[state]; edge >= 0; edge = nextInto[edge]) {
        if (reaches[sources[edge]] === 0) stack.push(sources[edge]);
        reaches[sources[edge]] = 1;
      }
    }
    return reaches;
  }
}
