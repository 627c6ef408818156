import type { NodeView, Transfer } from "../model/views.ts";
import type { BaseSystem, Nodes } from "../semantics/automaton-system.ts";
import type { Envelope, LocalState } from "../semantics/local-state.ts";
import { knownRound, NO_ROUND, outputOf, Read } from "./tracked-view.ts";

const LENS = Symbol("lens");

/** A predicate's view of one node. It is pointed at one node after another, and findings each read. */
export class TrackedNodeView {
  system!: BaseSystem;
  reads = 0;
  index = 0;
  local!: LocalState;
  round = NO_ROUND;
  private readonly view = Object.freeze(
    Object.defineProperties({}, { [LENS]: { value: this }, ...GETTERS }),
  ) as NodeView;

  on(index: number, local: LocalState, round: number): NodeView {
    this.index = index;
    this.local = local;
    this.round = round;
    this.reads = 0;
    return this.view;
  }

  transfers(envelopes: readonly Envelope[]): Transfer<unknown>[] {
    return (this.system.nodes as Nodes).table.transfers(envelopes);
  }
}

/** All views share these, and so one hidden class, which lets V8 inline them into a predicate. */
const GETTERS = Object.getOwnPropertyDescriptors<NodeView & ThisType<{ [LENS]: TrackedNodeView }>>({
  get index() {
    this[LENS].reads |= Read.network;
    return this[LENS].index;
  },
  get uid() {
    return this[LENS].local.process.knowledge.uid;
  },
  get state() {
    return this[LENS].local.value;
  },
  get output() {
    return outputOf(this[LENS].local);
  },
  get awake() {
    return this[LENS].local.awake;
  },
  get crashed() {
    return this[LENS].local.crashed;
  },
  get sending() {
    const tracked = this[LENS];
    return tracked.transfers((tracked.system.nodes as Nodes).sending(tracked.local));
  },
  get round() {
    const tracked = this[LENS];
    tracked.reads |= Read.round;
    return knownRound(tracked.system, tracked.round);
  },
  get network() {
    this[LENS].reads |= Read.network;
    return this[LENS].system.network;
  },
});
