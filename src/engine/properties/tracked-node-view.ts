import type { NodeView, Traffic, Transfer } from "../../model/views.ts";
import type { BaseSystem, Nodes } from "../systems/automaton-system.ts";
import type { Envelope, LocalState, LocalStep } from "../systems/local-state.ts";
import { knownRound, NO_OTHER_FIELDS, NO_ROUND, Read, rolesIn, sendingOf } from "./tracked-view.ts";

const TRACKER = Symbol("tracker");

/** A predicate's view of one node. It is pointed at one node after another, and notes each read. */
export class TrackedNodeView {
  system!: BaseSystem;
  reads = 0;
  index = 0;
  local!: LocalState;
  round = NO_ROUND;
  private readonly view = Object.freeze(
    Object.create(NO_OTHER_FIELDS, {
      [TRACKER]: { value: this },
      ...GETTERS,
      role: { ...GETTERS.role, enumerable: false },
    }),
  ) as NodeView;

  on(index: number, local: LocalState, round: number): NodeView {
    this.index = index;
    this.local = local;
    this.round = round;
    this.reads = 0;
    return this.view;
  }

  trafficOf({ handler, action, received, sent }: LocalStep): Traffic {
    const event = (handler === "run" ? "action" : handler) as Traffic["event"];
    return { event, action, received: this.transfers(received), sent: this.transfers(sent) };
  }

  transfers(envelopes: readonly Envelope[]): Transfer<unknown>[] {
    return (this.system.nodes as Nodes).table.transfers(envelopes);
  }
}

/** All views share these, and so one hidden class, which lets V8 inline them into a predicate. */
const GETTERS = Object.getOwnPropertyDescriptors<NodeView & ThisType<{ [TRACKER]: TrackedNodeView }>>({
  get index() {
    this[TRACKER].reads |= Read.network;
    return this[TRACKER].index;
  },
  get uid() {
    return this[TRACKER].local.process.knowledge.uid;
  },
  get state() {
    return this[TRACKER].local.value;
  },
  get output() {
    return this[TRACKER].local.shown;
  },
  get awake() {
    return this[TRACKER].local.awake;
  },
  get crashed() {
    return this[TRACKER].local.crashed;
  },
  get byzantine() {
    return this[TRACKER].local.byzantine;
  },
  get role() {
    return rolesIn(this[TRACKER].system)[this[TRACKER].index];
  },
  get sending() {
    return sendingOf(this[TRACKER].system, this[TRACKER].local);
  },
  get round() {
    const tracked = this[TRACKER];
    tracked.reads |= Read.round;
    return knownRound(tracked.system, tracked.round);
  },
  get network() {
    this[TRACKER].reads |= Read.network;
    return this[TRACKER].system.network;
  },
});
