// The objects that a predicate is given. They note what it reads, which tells for how long its answer stays good.
import { times } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import type { MachineView, NodeView, Traffic, View } from "../../model/views.ts";
import { breakRule } from "../../usercode/guard.ts";
import { refusingOtherFields } from "../../usercode/node-object.ts";
import { type BaseSystem, nodesOf } from "../systems/automaton-system.ts";
import type { LocalState, LocalStep } from "../systems/local-state.ts";

/** What a predicate has read, as bits. A machine's state and a history count as channels, since any step may change them. */
export const Read = { outputs: 1, states: 2, channels: 4, round: 8, network: 16 } as const;

/** Stands for a round that is not known. */
export const NO_ROUND = -1;

const MAX_NODE_VIEWS = 4096;

/** A predicate's view of the whole network. It is pointed at one state after another. */
export class TrackedView {
  system!: BaseSystem;
  reads = 0;
  private readonly processView: View;
  private readonly machineView: MachineView;
  private vector: Int32Array = new Int32Array(0);
  private round = NO_ROUND;
  // These are built on the first read and dropped after each predicate, which may therefore sort or edit them.
  private outputs: unknown[] | undefined;
  private states: unknown[] | undefined;
  private channels: View["channels"] | undefined;
  /** These are kept because making one costs far more than a step of the search. */
  private readonly nodeViews = new Map<LocalState, TrackedNodeView>();

  constructor() {
    this.processView = viewOf<View & { history: unknown }>({
      outputs: () => this.noting(Read.outputs, this.listOutputs()),
      states: () => this.noting(Read.states, this.listStates()),
      crashed: () => this.listFlags("crashed"),
      byzantine: () => this.listFlags("byzantine"),
      roles: () => [...rolesIn(this.system)],
      nodes: () => times(this.system.network.n, (node) => this.nodeAt(node)),
      history: () => this.noting(Read.channels, this.readHistory()),
      channels: () => this.noting(Read.channels, this.listChannels()),
      round: () => this.noting(Read.round, knownRound(this.system, this.round)),
      network: () => this.system.network,
    });
    this.machineView = viewOf<MachineView>({
      state: () => {
        const { system, vector } = this;
        return this.noting(
          Read.channels,
          system.memory ? system.memory.whole(vector) : system.value(0, vector[0]),
        );
      },
      network: () => this.system.network,
    });
  }

  onNetwork(vector: Int32Array, round: number): View | MachineView {
    this.vector = vector;
    this.round = round;
    this.reads = 0;
    this.outputs = this.states = this.channels = undefined;
    return this.system.nodes ? this.processView : this.machineView;
  }

  private noting<T>(read: number, value: T): T {
    this.reads |= read;
    return value;
  }

  private localAt(node: number): LocalState {
    return nodesOf(this.system).local(this.vector, node);
  }

  private listOutputs(): unknown[] {
    this.outputs ??= times(this.system.network.n, (node) => this.localAt(node).shown);
    return this.outputs;
  }

  private listStates(): unknown[] {
    this.states ??= times(this.system.network.n, (node) => this.localAt(node).value);
    return this.states;
  }

  private listFlags(flag: "crashed" | "byzantine"): boolean[] {
    const { n, wiring } = this.system.network;
    if (wiring.environment?.[flag === "crashed" ? "crashes" : flag]) this.reads |= Read.states;
    return times(n, (node) => this.localAt(node)[flag]);
  }

  private listChannels(): View["channels"] {
    this.system.onChannelsRead?.();
    const nodes = nodesOf(this.system);
    this.channels ??= nodes.wires.channels.map(({ from, to }, channel) => ({
      from,
      to,
      messages: nodes.inFlight(this.vector, channel).map((id) => nodes.table.messages.value(id)),
    }));
    return this.channels;
  }

  private readHistory(): unknown {
    return (this.system.history ?? refuse("it reads history, but the spec keeps none")).value(this.vector);
  }

  /** A view in `nodes` never moves on to another state, since a predicate may keep it in a cache. */
  private nodeAt(index: number): NodeView {
    const { system, round, nodeViews } = this;
    const local = this.localAt(index);
    const known = nodeViews.get(local);
    if (known?.system === system && known.round === round && known.index === index) return known.view;
    if (nodeViews.size === MAX_NODE_VIEWS) nodeViews.clear();
    const tracked = new TrackedNodeView(this);
    tracked.system = system;
    nodeViews.set(local, tracked);
    return tracked.on(index, local, round);
  }
}

const TRACKER = Symbol("tracker");

/** A predicate's view of one node. It is pointed at one node after another. */
export class TrackedNodeView {
  system!: BaseSystem;
  /** Only what it has read beyond the node itself: the round and the network. */
  reads = 0;
  index = 0;
  local!: LocalState;
  round = NO_ROUND;
  readonly view: NodeView = Object.freeze(
    Object.create(NO_OTHER_FIELDS, { [TRACKER]: { value: this }, ...NODE_FIELDS }),
  );

  /** What is read through a part of the `whole` network's view counts as read from that. */
  constructor(private readonly whole?: TrackedView) {}

  on(index: number, local: LocalState, round: number): NodeView {
    this.index = index;
    this.local = local;
    this.round = round;
    this.reads = 0;
    return this.view;
  }

  noting(read: number): this {
    if (this.whole) this.whole.reads |= read & ~Read.network;
    else this.reads |= read & (Read.round | Read.network);
    return this;
  }

  trafficOf({ handler, action, received, sent }: LocalStep): Traffic {
    const { table } = nodesOf(this.system);
    const event = (handler === "run" ? "action" : handler) as Traffic["event"];
    return { event, action, received: table.transfers(received), sent: table.transfers(sent) };
  }
}

/** Spreading a view must not read what the spec may lack, nor every node twice over. */
const MAY_BE_ABSENT = ["role", "roles", "history", "nodes"];

/** All node views share these getters, and so one hidden class, which lets V8 inline them into a predicate. */
const NODE_FIELDS = fieldsOf<NodeView, { [TRACKER]: TrackedNodeView }>({
  index() {
    return this[TRACKER].noting(Read.network).index;
  },
  uid() {
    return this[TRACKER].local.process.knowledge.uid;
  },
  state() {
    return this[TRACKER].noting(Read.states).local.value;
  },
  output() {
    return this[TRACKER].noting(Read.outputs).local.shown;
  },
  awake() {
    return this[TRACKER].noting(Read.states).local.awake;
  },
  crashed() {
    return this[TRACKER].noting(Read.states).local.crashed;
  },
  byzantine() {
    return this[TRACKER].noting(Read.states).local.byzantine;
  },
  role() {
    return rolesIn(this[TRACKER].system)[this[TRACKER].index];
  },
  sending() {
    const { system, local } = this[TRACKER].noting(Read.states);
    if (!system.lockstep)
      refuse("it reads sending, which only rounds have. Use channels, or everyNodeStep's sent");
    const { table } = nodesOf(system);
    return table.transfers(table.outbox(local).sent);
  },
  round() {
    const { system, round } = this[TRACKER].noting(Read.round);
    return knownRound(system, round);
  },
  network() {
    return this[TRACKER].noting(Read.network).system.network;
  },
});

/** The prototype of every view. Without it, `node.status !== "leader"` would be true of every node. */
const NO_OTHER_FIELDS = refusingOtherFields(
  (name, known) => `it reads "${name}", but what it is given has only ${listed(known)}`,
);

type Getters<T, This = unknown> = { [Key in keyof T]: (this: This) => T[Key] };

/** The getters are own and enumerable, so that spreading or comparing a view reads it as plain data. */
function fieldsOf<T, This>(getters: Getters<T, This>): PropertyDescriptorMap {
  const entries = Object.entries<(this: This) => unknown>(getters);
  return Object.fromEntries(
    entries.map(([key, get]) => [key, { get, enumerable: !MAY_BE_ABSENT.includes(key) }]),
  );
}

function viewOf<T>(getters: Getters<T>): T {
  return Object.freeze(Object.create(NO_OTHER_FIELDS, fieldsOf(getters)));
}

function knownRound(system: BaseSystem, round: number): number {
  if (!system.lockstep) refuse("it reads round, but an asynchronous automaton has no rounds");
  if (round === NO_ROUND)
    refuse("a relation, an induction, a liveness property, within, until or a history cannot read round");
  return round;
}

function rolesIn({ network }: BaseSystem): readonly string[] {
  return network.wiring.roles ?? refuse("it reads a role, but the scope is not a cluster with roles");
}

function refuse(message: string): never {
  return breakRule(new UserError(message));
}
