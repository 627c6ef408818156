import { times, withRoom } from "../../../model/base/arrays.ts";
import type { ChannelSystem } from "../../systems/channel-system.ts";
import { EMPTY } from "../../systems/channels.ts";
import type { LocalState, LocalStep } from "../../systems/local-state.ts";
import type { Sink } from "../../systems/system.ts";
import { SystemDecorator } from "../../systems/system-decorator.ts";
import type { LocalSets } from "./local-proofs.ts";

/** A step that a property can see. It is only ever taken together with all the others that are enabled. */
export type Visible = (node: number, step: LocalStep) => boolean;

/**
 * Takes only the events of a persistent set of nodes: one that the others cannot send to in a way that matters
 * before it moves. The set depends on the state alone, so the graph is the same each time that it is made.
 */
export class PersistentSystem extends SystemDecorator<ChannelSystem> {
  /** It leaves enabled events out, so fairness cannot be judged here. */
  override readonly fairnessOf = undefined;
  /** The cycle proviso: steps that were on a cycle count as visible, so that the cycle cannot starve the other nodes. */
  private readonly onCycles = new Set<LocalStep>();
  private readonly taken: LocalStep[][];
  /** By serial. */
  private isTaken: Int32Array = new Int32Array(0);
  private readonly senders: number[][];
  /** For the state in hand, by node: its enabled events, or -1 if one of its steps is visible. */
  private readonly weights: number[];
  private readonly marks: number[];
  private mark = 0;

  constructor(
    base: ChannelSystem,
    private readonly visible: Visible | undefined,
    private readonly collects: boolean,
  ) {
    super(base);
    const { network } = base;
    this.senders = network.incoming.map((ports) => ports.map((channel) => network.channels[channel].from));
    this.taken = times(network.n, () => []);
    this.weights = times(network.n, () => 0);
    this.marks = times(network.n, () => 0);
  }

  /** The states and steps that the search has met, by node. */
  get sets(): LocalSets {
    const statesOf = ({ before, after }: LocalStep) => [before, after] as LocalState[];
    return this.taken.map((steps) => {
      return { steps, states: [...new Set(steps.flatMap(statesOf))], answers: new Map() };
    });
  }

  override expand(state: Int32Array, sink: Sink): number {
    for (const node of this.smallestSet(state) ?? this.weights.keys()) {
      this.inner.expander.expandNode(state, node, sink);
      if (this.collects) this.someStep(state, node, this.collect);
    }
    return 0;
  }

  /** The steps taken from a state, or none if it is expanded in full. */
  stepsIfReduced(state: Int32Array): LocalStep[] {
    const steps: LocalStep[] = [];
    for (const node of this.smallestSet(state) ?? [])
      this.someStep(state, node, (step) => steps.push(step) < 0);
    return steps;
  }

  applyCycleProviso(steps: Iterable<LocalStep>): void {
    for (const step of steps) this.onCycles.add(step);
  }

  /** The persistent set with the fewest events, or nothing if none leaves an event out. */
  private smallestSet(state: Int32Array): number[] | undefined {
    const { weights, inner: base } = this;
    const inspects = this.visible !== undefined || this.onCycles.size > 0;
    let limit = 0;
    for (let node = 0; node < weights.length; node++) {
      let events = 1;
      if (base.local(state, node).awake) {
        events = 0;
        for (const slot of base.inSlots[node]) if (state[slot] !== EMPTY) events++;
      }
      limit += events;
      weights[node] = events > 0 && inspects && this.someStep(state, node, this.isSeen) ? -1 : events;
    }
    let best: number[] | undefined;
    for (let node = 0; node < weights.length && limit > 1; node++) {
      if (weights[node] <= 0 || weights[node] >= limit) continue;
      const set = [node];
      const weight = this.close(state, set, limit);
      if (weight < limit) [best, limit] = [set, weight];
    }
    return best;
  }

  /** An awake node with an empty in-channel pulls in its sender. Returns the set's events, or at least `limit`. */
  private close(state: Int32Array, set: number[], limit: number): number {
    const { weights, marks, inner: base } = this;
    const mark = ++this.mark;
    marks[set[0]] = mark;
    let weight = 0;
    for (let i = 0; i < set.length && weight < limit; i++) {
      const node = set[i];
      if (weights[node] < 0) return limit;
      weight += weights[node];
      if (!base.local(state, node).awake) continue;
      const slots = base.inSlots[node];
      for (let port = 0; port < slots.length; port++) {
        const sender = this.senders[node][port];
        if (state[slots[port]] !== EMPTY || marks[sender] === mark) continue;
        marks[sender] = mark;
        set.push(sender);
      }
    }
    return weight;
  }

  private readonly isSeen = (step: LocalStep, node: number): boolean =>
    step.after === undefined || this.onCycles.has(step) || this.visible?.(node, step) === true;

  private readonly collect = (step: LocalStep, node: number): boolean => {
    this.isTaken = withRoom(this.isTaken, step.serial + 1);
    if (this.isTaken[step.serial] === 0) this.taken[node].push(step);
    this.isTaken[step.serial] = 1;
    return false;
  };

  /** Whether any outcome of the node's enabled events passes the test. */
  private someStep(
    state: Int32Array,
    node: number,
    test: (step: LocalStep, node: number) => boolean,
  ): boolean {
    const { table, channels, inSlots } = this.inner;
    const local = this.inner.local(state, node);
    if (!local.awake) return table.all(table.wake(local)).some((step) => test(step, node));
    for (let port = 0; port < inSlots[node].length; port++) {
      const queue = state[inSlots[node][port]];
      if (queue === EMPTY) continue;
      for (const step of table.all(table.receive(local, port, channels.at(queue, 0))))
        if (test(step, node)) return true;
    }
    return false;
  }
}
