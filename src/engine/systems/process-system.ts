import { times } from "../../model/base/arrays.ts";
import type { Predicate } from "../../model/check.ts";
import type { Environment } from "../../model/network/environment.ts";
import type { Topology } from "../../model/network/network.ts";
import { namesOf } from "../../model/network/notation.ts";
import type { Grant } from "../../model/spec.ts";
import { encode } from "../../model/value/encode.ts";
import type { Knowledge, Thrown } from "../../usercode/program.ts";
import type { ReplayStep } from "./action.ts";
import type { BaseSystem, Nodes } from "./automaton-system.ts";
import { type Budget, type Budgets, budgetsOf } from "./budgets.ts";
import type { Channels } from "./channels.ts";
import type { PickedFault } from "./fault-picks.ts";
import { FaultPicks } from "./fault-picks.ts";
import type { Lies } from "./lies.ts";
import { liesOn } from "./lies.ts";
import type { LocalState, LocalStep, Process } from "./local-state.ts";
import type { Move } from "./moves.ts";
import type { StepTable } from "./step-table.ts";
import type { Pick, Sink } from "./system.ts";

/** What the systems of one automaton share, from network to network. */
export interface Setup {
  readonly table: StepTable;
  readonly channels: Readonly<Record<"fifo" | "bag" | "set", Channels>>;
  readonly knows: readonly Grant[];
  readonly lies: Predicate | undefined;
}

/** A network of processes. The first `n` slots are the nodes' local states, and the last ones count faults. */
export abstract class ProcessSystem implements BaseSystem, Nodes {
  abstract readonly lockstep: boolean;
  readonly slots: number;
  readonly nodes: Nodes = this;
  readonly processes: readonly Process[];
  readonly table: StepTable;
  readonly environment: Environment;
  readonly lies: Lies;
  readonly budgets: Budgets;
  private readonly counted: readonly Budget[];
  protected readonly faultPicks: FaultPicks;
  private readonly steps: LocalStep[] = [];

  /** `ownSlots` is how many slots the subclass has after those of the nodes. */
  constructor(
    { table, knows, lies }: Setup,
    readonly network: Topology,
    readonly wires: Topology,
    ownSlots: number,
  ) {
    this.table = table;
    this.environment = network.wiring.environment ?? NO_FAULTS;
    const isFaulty = this.environment !== NO_FAULTS;
    this.budgets = isFaulty ? budgetsOf(this.environment, network.n + ownSlots) : NO_BUDGETS;
    this.counted = isFaulty ? Object.values(this.budgets).filter(({ limit }) => limit > 0) : [];
    this.slots = network.n + ownSlots + this.counted.length;
    this.lies = liesOn(network, lies, table);
    this.faultPicks = new FaultPicks(wires, this.lies);
    const { roles } = network.wiring;
    const cluster = roles ? JSON.stringify(roles) : "";
    const uids = network.wiring.environment?.uids;
    // A local state belongs to one node of an instance, so nodes that share a uid must not share a process.
    const names = uids ? namesOf(network.uids).map((name) => `${uids} ${name}`) : network.uids;
    this.processes = times(network.n, (node) => {
      let key = `${names[node]} ${network.incoming[node].length} ${network.outgoing[node].length}${cluster}`;
      for (const grant of knows) key += ` ${granted(network, node, grant)}`;
      return table.process(key, () => knowledgeOf(network, node, knows));
    });
  }

  abstract expand(state: Int32Array, sink: Sink, sleepSet: number): number;
  abstract events(state: Int32Array): number[];
  abstract fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void;
  abstract inFlight(state: Int32Array, channel: number): number[];
  abstract decode(state: Int32Array, move: Move): ReplayStep;
  abstract encode(state: Int32Array, step: ReplayStep): Move | undefined;

  bound(slot: number): number {
    const { network, processes, counted } = this;
    return slot < network.n ? processes[slot].states.length : counted[slot - counted[0].slot].limit + 1;
  }

  local(state: Int32Array, node: number): LocalState {
    return this.processes[node].states[state[node]];
  }

  text(node: number, id: number): string {
    return this.processes[node].states[id].text;
  }

  value(node: number, id: number): unknown {
    return this.processes[node].states[id].value;
  }

  intern(node: number, text: string, awake: boolean): number | Thrown {
    const state = this.table.localState(this.processes[node], text, awake);
    return "id" in state ? state.id : state;
  }

  faultOfPick(key: number): PickedFault | undefined {
    return this.faultPicks.faultOf(key);
  }

  protected start(pick: Pick, sink: Sink): void {
    const { table, faultPicks } = this;
    let left = this.environment.byzantine ?? 0;
    const outcomes = this.processes.map((process, node) =>
      left > 0 && pick(faultPicks.key("byzantine", node), 2) === 1 && left-- > 0
        ? [table.byzantineStart(process)]
        : table.start(process),
    );
    this.moveTogether(outcomes, pick, sink, NO_EXTRA);
  }

  /** Every node takes one of its outcomes at once. `round` goes in the slot after the nodes', if it is given. */
  protected moveTogether(outcomes: (readonly LocalStep[])[], pick: Pick, sink: Sink, round: number): void {
    const { steps } = this;
    for (let node = 0; node < outcomes.length; node++) {
      steps[node] = this.table.one(outcomes[node], node, pick);
    }
    for (let node = 0; node < steps.length; node++) {
      const { thrown } = steps[node];
      if (thrown === undefined) continue;
      sink.threw(node, thrown, steps[node]);
      return;
    }
    let messages = 0;
    sink.begin();
    for (let node = 0; node < steps.length; node++) {
      sink.set(node, (steps[node].after as LocalState).id);
      sink.took(node, steps[node]);
      messages += steps[node].sent.length;
    }
    if (round !== NO_EXTRA) sink.set(steps.length, round);
    sink.end(messages);
  }
}

export const NO_EXTRA = -1;

const NO_FAULTS: Environment = {};
const NO_BUDGETS = budgetsOf(NO_FAULTS, 0);

function knowledgeOf(network: Topology, node: number, knows: readonly Grant[]): Knowledge {
  const { roles } = network.wiring;
  return {
    uid: network.uids[node],
    ...(network.wiring.environment?.uids === "anonymous" && { anonymous: true }),
    inDegree: network.incoming[node].length,
    outDegree: network.outgoing[node].length,
    ...Object.fromEntries(knows.map((grant) => [grant, granted(network, node, grant)])),
    ...(knows.includes("neighbours") && uidsAround(network, node)),
    ...(roles && { role: roles[node], roles }),
  };
}

function uidsAround({ uids, channels, outgoing, incoming }: Topology, node: number) {
  return {
    neighbours: outgoing[node].map((channel) => uids[channels[channel].to]),
    senders: incoming[node].map((channel) => uids[channels[channel].from]),
  };
}

function granted(network: Topology, node: number, grant: Grant): unknown {
  switch (grant) {
    case "n":
      return network.n;
    case "diam":
      return network.diam;
    case "isRoot":
      return network.root === node;
    case "weights":
      return network.incoming[node].map((channel) => network.channels[channel].weight ?? 1);
    case "neighbours":
      return Object.values(uidsAround(network, node));
    case "input":
      return encode(network.inputs?.[node], "input", true);
  }
}
