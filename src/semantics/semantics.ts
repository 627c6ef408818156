import type { Automaton } from "../model/automaton.ts";
import type { Grant } from "../model/spec.ts";
import { altersRuns } from "../network/environment.ts";
import type { Topology } from "../network/network.ts";
import { Audit } from "./audit.ts";
import { auditedProgram, programOf } from "./audited-program.ts";
import type { BaseSystem } from "./automaton-system.ts";
import { ChannelSystem } from "./channel-system.ts";
import { FaultyRounds } from "./faulty-rounds.ts";
import type { Host } from "./host.ts";
import type { KeyOrder } from "./key-order.ts";
import { StepTable } from "./local-steps.ts";
import { MachineCalls } from "./machine-calls.ts";
import { MachineMemo, MachineSystem } from "./machine-system.ts";
import { Queues } from "./queues.ts";
import { RoundSystem } from "./round-system.ts";
import { UnreliableChannels } from "./unreliable-channels.ts";

/** Turns one automaton into a transition system on any network. Its memo serves them all. */
export class Semantics {
  readonly audit: Audit;
  private readonly table: StepTable | undefined;
  private readonly machine: MachineCalls | undefined;
  private readonly queues: Queues;
  private readonly machineMemo = new MachineMemo();

  constructor(
    readonly automaton: Automaton,
    private readonly knows: readonly Grant[],
    private readonly host: Host,
    order: KeyOrder = "sorted",
  ) {
    this.audit = new Audit(
      [automaton.handlers, ...Object.values(automaton.handlers)],
      host,
      programOf(automaton) !== undefined,
    );
    this.queues = new Queues(host);
    if (automaton.kind === "machine") {
      this.machine = new MachineCalls(automaton, order);
      return;
    }
    this.table = new StepTable(
      auditedProgram(automaton, this.audit, order),
      automaton.kind === "synchronous",
      host,
      order === "kept",
    );
  }

  /** Roughly what the memo holds. */
  get bytes(): number {
    return (this.table ?? this.machineMemo).bytes + this.queues.size * 60;
  }

  get activity(): ReadonlyMap<string, boolean> {
    return this.table?.activity ?? new Map();
  }

  on(network: Topology, maxStates: number, timed = false): BaseSystem {
    if (this.machine)
      return new MachineSystem(this.machine, network, this.machineMemo, this.audit, this.host);
    const table = this.table as StepTable;
    table.renewAllowance(maxStates, network.n + network.channelCount);
    const { environment } = network.wiring;
    if (altersRuns(environment)) {
      return this.automaton.kind === "synchronous"
        ? new FaultyRounds(table, network, this.knows, timed, environment)
        : new UnreliableChannels(table, network, this.knows, this.queues, environment);
    }
    return this.automaton.kind === "synchronous"
      ? new RoundSystem(table, network, this.knows, timed)
      : new ChannelSystem(table, network, this.knows, this.queues);
  }
}
