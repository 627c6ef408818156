import { times } from "../../model/base/arrays.ts";
import { UserError } from "../../model/base/errors.ts";
import { listed } from "../../model/base/words.ts";
import type { MachineView, NodeView, View } from "../../model/views.ts";
import { breakRule } from "../../usercode/guard.ts";
import type { BaseSystem, Nodes } from "../systems/automaton-system.ts";
import type { LocalState } from "../systems/local-state.ts";

/** What a predicate has read, which tells when its answer can be used again. */
export const Read = { outputs: 1, states: 2, channels: 4, round: 8, network: 16 } as const;

/** For a view whose round is not known. */
export const NO_ROUND = -1;

export function knownRound(system: BaseSystem, round: number): number {
  if (!system.lockstep)
    breakRule(new UserError("it reads round, but an asynchronous automaton has no rounds"));
  if (round === NO_ROUND)
    breakRule(
      new UserError("a relation, an induction, a liveness property, within or a history cannot read round"),
    );
  return round;
}

export function sendingOf(system: BaseSystem, local: LocalState): NodeView["sending"] {
  if (!system.lockstep)
    breakRule(
      new UserError("it reads sending, which only rounds have. Use channels, or everyNodeStep's sent"),
    );
  const nodes = system.nodes as Nodes;
  return nodes.table.transfers(nodes.sending(local));
}

/** The prototype of every view. Without it, `node.status !== "leader"` would be true of every node. */
export const NO_OTHER_FIELDS = new Proxy(
  {},
  {
    get(plain, key, view) {
      if (typeof key === "symbol" || key in plain || key === "toJSON") return Reflect.get(plain, key, view);
      const known = listed(Object.getOwnPropertyNames(view));
      return breakRule(new UserError(`it reads "${key}", but what it is given has only ${known}`));
    },
  },
);

const MAX_NODE_VIEWS = 4096;

/** A predicate's view of the whole network. It is pointed at one state after another, and notes each read. */
export class TrackedView {
  system!: BaseSystem;
  reads = 0;
  private readonly processView: View;
  private readonly machineView: MachineView;
  private vector: Int32Array = new Int32Array(0);
  private round = NO_ROUND;
  // Built on the first read and dropped after each predicate, which may therefore sort or edit them.
  private outputs: unknown[] | undefined;
  private states: unknown[] | undefined;
  private channels: View["channels"] | undefined;
  /** Making one costs far more than a step of the search. */
  private readonly nodeViews = new Map<LocalState, { system: BaseSystem; round: number; view: NodeView }>();

  constructor() {
    this.processView = view<View & { history: unknown }>({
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
    this.machineView = view<MachineView>({
      state: () => this.noting(Read.channels, this.system.value(0, this.vector[0])),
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

  private get processes(): Nodes {
    return this.system.nodes as Nodes;
  }

  private noting<T>(read: number, value: T): T {
    this.reads |= read;
    return value;
  }

  private listFlags(flag: "crashed" | "byzantine"): boolean[] {
    const canVary = this.system.network.wiring.environment?.[flag === "crashed" ? "crashes" : flag];
    return this.noting(
      canVary ? Read.states : 0,
      times(this.system.network.n, (node) => this.processes.local(this.vector, node)[flag]),
    );
  }

  private readHistory(): unknown {
    return (
      this.system.history ?? breakRule(new UserError("it reads history, but the spec keeps none"))
    ).value(this.vector);
  }

  private nodeAt(index: number): NodeView {
    const { system, round, nodeViews } = this;
    const local = this.processes.local(this.vector, index);
    const known = nodeViews.get(local);
    if (known?.system === system && known.round === round && known.view.index === index) return known.view;
    if (nodeViews.size === MAX_NODE_VIEWS) nodeViews.clear();
    const view = this.newNodeView(index, local);
    nodeViews.set(local, { system, round, view });
    return view;
  }

  /** What is read through it counts as read from this view. */
  private newNodeView(index: number, local: LocalState): NodeView {
    const { system, round } = this;
    const ofState = <T>(value: T) => this.noting(Read.states, value);
    return view<NodeView>({
      index: () => index,
      uid: () => system.network.uids[index],
      role: () => rolesIn(system)[index],
      state: () => ofState(local.value),
      output: () => this.noting(Read.outputs, local.shown),
      awake: () => ofState(local.awake),
      crashed: () => ofState(local.crashed),
      byzantine: () => ofState(local.byzantine),
      sending: () => ofState(sendingOf(system, local)),
      round: () => this.noting(Read.round, knownRound(system, round)),
      network: () => system.network,
    });
  }

  private listOutputs(): unknown[] {
    const { processes, vector } = this;
    this.outputs ??= times(this.system.network.n, (node) => processes.local(vector, node).shown);
    return this.outputs;
  }

  private listStates(): unknown[] {
    this.states ??= times(this.system.network.n, (node) => this.processes.local(this.vector, node).value);
    return this.states;
  }

  private listChannels(): View["channels"] {
    const { processes, vector } = this;
    this.channels ??= processes.wires.channels.map(({ from, to }, channel) => ({
      from,
      to,
      messages: processes.inFlight(vector, channel).map((id) => processes.table.messages.value(id)),
    }));
    return this.channels;
  }
}

export function rolesIn({ network }: BaseSystem): readonly string[] {
  return (
    network.wiring.roles ??
    breakRule(new UserError("it reads a role, but the scope is not a cluster with roles"))
  );
}

/** Spreading a view must not read what the spec may lack, nor every node twice over. */
const MAY_BE_ABSENT = ["role", "roles", "history", "nodes"];

/** Own, enumerable getters, so that spreading or comparing a view reads it as plain data. */
function view<T>(getters: { [Key in keyof T]: () => T[Key] }): T {
  const entries = Object.entries<() => unknown>(getters).map(([key, get]) => [
    key,
    { get, enumerable: !MAY_BE_ABSENT.includes(key) },
  ]);
  return Object.freeze(Object.create(NO_OTHER_FIELDS, Object.fromEntries(entries))) as T;
}
