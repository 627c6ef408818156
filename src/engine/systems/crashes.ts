import { Odometer } from "../../model/base/odometer.ts";
import type { Topology } from "../../model/network/network.ts";
import type { Changes } from "./changes.ts";
import type { Channels, CutsShort, Expander } from "./expander.ts";
import type { FaultPicks } from "./fault-picks.ts";
import type { LocalState, LocalStep } from "./local-state.ts";
import { EMPTY } from "./queues.ts";
import type { Pick, Sink } from "./system.ts";

/** Crashes under schedules, between steps and inside them. It is for states in which a node may yet crash. */
export class Crashes implements CutsShort {
  private readonly odometer = new Odometer();
  private readonly nextPick: Pick = (_, count) => this.odometer.pick(count);

  /** `counter` is the slot that counts them. */
  constructor(
    private readonly system: Channels & { readonly wires: Topology },
    private readonly expander: Expander,
    private readonly picks: FaultPicks,
    private readonly counter: number,
  ) {}

  /** The step, or what a crash leaves of it: any prefix of what it sent on each channel. */
  during(state: Int32Array, node: number, step: LocalStep, pick: Pick): LocalStep {
    const { sent } = step;
    if (this.count(state, node, step) === 0 || pick(this.picks.key("crashed", node), 2) === 0) return step;
    const unsent: number[] = [];
    for (let first = 0, end = 0; first < sent.length; first = end) {
      const { port } = sent[first];
      while (end < sent.length && sent[end].port === port) end++;
      if (!this.isHeard(state, node, port)) continue;
      const count = pick(this.picks.key("unsent", this.system.wires.outgoing[node][port]), end - first + 1);
      for (let place = end - count; place < end; place++) unsent.push(place);
    }
    return this.system.table.crashDuring(step, unsent);
  }

  /** None if no one would hear of the step, since the crash can then as well come next. */
  count(state: Int32Array, node: number, { sent }: LocalStep): number {
    let ways = 1;
    for (let first = 0, end = 0; first < sent.length; first = end) {
      const { port } = sent[first];
      while (end < sent.length && sent[end].port === port) end++;
      if (this.isHeard(state, node, port)) ways *= end - first + 1;
    }
    return ways === 1 ? 0 : ways;
  }

  expand(
    state: Int32Array,
    node: number,
    whole: LocalStep,
    source: number,
    rest: number,
    sink: Sink,
    hints: number,
  ): void {
    // Two steps that are both cut short need not commute: the first may leave no one to hear of the second.
    const isLast = state[this.counter] + 1 === this.system.environment.crashes;
    this.odometer.reset();
    do {
      const step = this.during(state, node, whole, this.nextPick);
      if (step === whole) continue;
      sink.begin();
      if (source !== node) sink.set(source, rest);
      this.expander.send(state, node, step, source, rest, sink);
      this.stop(state, node, step.after as LocalState, sink);
      sink.took(node, step);
      sink.end(step.sent.length, isLast ? hints : 0);
    } while (this.odometer.advance());
  }

  expandBetweenSteps(state: Int32Array, sink: Sink): void {
    const { processes, table } = this.system;
    for (let node = 0; node < processes.length; node++) {
      const local = processes[node].states[state[node]];
      if (!local.live) continue;
      sink.begin();
      this.stop(state, node, table.crash(local), sink);
      sink.end(0, this.expander.commutingWith(node, false));
    }
  }

  stop(state: Int32Array, node: number, crashed: LocalState, sink: Sink | Changes): void {
    const inSlots = this.system.inSlots[node];
    sink.set(node, crashed.id);
    if (!this.system.mayRestart(state, node))
      for (let port = 0; port < inSlots.length; port++) sink.set(inSlots[port], EMPTY);
    sink.set(this.counter, state[this.counter] + 1);
  }

  /** Whether what a crashing node sends on this port could ever be received. */
  private isHeard(state: Int32Array, node: number, port: number): boolean {
    const { receivers, outSlots, processes } = this.system;
    const to = receivers[outSlots[node][port]];
    const { live, byzantine } = processes[to].states[state[to]];
    return (live && to !== node) || (!byzantine && this.system.mayRestart(state, to));
  }
}
