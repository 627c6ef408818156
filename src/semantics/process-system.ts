import { times } from "../base/arrays.ts";
import type { Grant } from "../model/spec.ts";
import type { Topology } from "../network/network.ts";
import { namesOf } from "../network/notation.ts";
import { encode } from "../value/encode.ts";
import type { ReplayStep } from "./action.ts";
import type { BaseSystem, Nodes } from "./automaton-system.ts";
import type { Envelope, LocalState, LocalStep, Process } from "./local-state.ts";
import type { StepTable } from "./local-steps.ts";
import type { Move } from "./moves.ts";
import type { Knowledge, Thrown } from "./program.ts";
import type { Pick, Sink } from "./system.ts";

/** A network of processes. The first `n` slots are the nodes' local states. */
export abstract class ProcessSystem implements BaseSystem, Nodes {
  abstract readonly slots: number;
  abstract readonly lockstep: boolean;
  readonly nodes: Nodes = this;
  readonly processes: readonly Process[];
  private readonly steps: LocalStep[] = [];

  constructor(
    readonly table: StepTable,
    readonly network: Topology,
    knows: readonly Grant[],
  ) {
    const uids = network.wiring.environment?.uids;
    // A local state belongs to one node of an instance, so nodes that share a uid must not share a process.
    const names = uids ? namesOf(network.uids).map((name) => `${uids} ${name}`) : network.uids;
    this.processes = times(network.n, (node) => {
      let key = `${names[node]} ${network.incoming[node].length} ${network.outgoing[node].length}`;
      for (const grant of knows) key += ` ${granted(network, node, grant)}`;
      return table.process(key, () => knowledgeOf(network, node, knows));
    });
  }

  abstract bound(slot: number): number;
  abstract expand(state: Int32Array, sink: Sink, redundant: number): number;
  abstract events(state: Int32Array): number[];
  abstract fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void;
  abstract inFlight(state: Int32Array, channel: number): number[];
  abstract sending(local: LocalState): readonly Envelope[];
  abstract decode(state: Int32Array, move: Move): ReplayStep;
  abstract encode(state: Int32Array, step: ReplayStep): Move | undefined;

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

  protected start(pick: Pick, sink: Sink): void {
    const outcomes = this.processes.map((process) => this.table.start(process));
    this.moveTogether(outcomes, pick, sink, NO_EXTRA);
  }

  /** Every node takes one of its outcomes at once. `round` goes in the slot after the nodes', if it is given. */
  protected moveTogether(outcomes: (readonly LocalStep[])[], pick: Pick, sink: Sink, round: number): void {
    const { steps } = this;
    for (let node = 0; node < outcomes.length; node++) {
      const options = outcomes[node];
      steps[node] = options[options.length > 1 ? pick(node, options.length) : 0];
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

function knowledgeOf(network: Topology, node: number, knows: readonly Grant[]): Knowledge {
  return {
    uid: network.uids[node],
    ...(network.wiring.environment?.uids === "anonymous" && { anonymous: true }),
    inDegree: network.incoming[node].length,
    outDegree: network.outgoing[node].length,
    ...Object.fromEntries(knows.map((grant) => [grant, granted(network, node, grant)])),
  };
}

function granted(network: Topology, node: number, grant: Grant): Knowledge[Grant] {
  switch (grant) {
    case "n":
      return network.n;
    case "diam":
      return network.diam;
    case "isRoot":
      return network.root === node;
    case "weights":
      return network.incoming[node].map((channel) => network.channels[channel].weight ?? 1);
    case "input":
      return encode(network.inputs?.[node], "input");
  }
}
