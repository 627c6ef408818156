import type { Automaton } from "../../model/automaton.ts";
import { altersRuns } from "../../model/network/environment.ts";
import type { Topology } from "../../model/network/network.ts";
import { checkRoles, signaturesOf } from "../../model/signature.ts";
import type { Spec } from "../../model/spec.ts";
import { objectsIn } from "../../model/value/containers.ts";
import { Audit } from "../../usercode/audit.ts";
import { auditedProgram, nativeProgram, programOf } from "../../usercode/audited-program.ts";
import type { Host } from "../../usercode/host.ts";
import { MAX_MEMO_BYTES } from "../../usercode/host.ts";
import { IdentityAudit } from "../../usercode/identity.ts";
import type { KeyOrder } from "../../usercode/key-order.ts";
import type { Program } from "../../usercode/program.ts";
import type { BaseSystem } from "./automaton-system.ts";
import { ChannelSystem } from "./channel-system.ts";
import { FaultyRounds } from "./faulty-rounds.ts";
import { GeneralChannelSystem } from "./general-channel-system.ts";
import { StepTable } from "./local-steps.ts";
import { MachineCalls } from "./machine-calls.ts";
import { MachineMemo, MachineSystem } from "./machine-system.ts";
import type { Setup } from "./process-system.ts";
import { Queues } from "./queues.ts";
import { RoundSystem } from "./round-system.ts";

/** Where steps are not shared between networks, states are kept only while they are few. */
const MAX_STATES_BYTES = 20e6;

/** Turns one automaton into a transition system on any network. Its memo serves them all. */
export class Semantics {
  readonly audit: Audit;
  private readonly setup: Setup | undefined;
  private readonly machine: MachineCalls | undefined;
  private machineMemo: MachineMemo | undefined;
  /** Whether some action is optional or waits for idleness. */
  private readonly hasSpecialActions: boolean;

  constructor(
    readonly automaton: Automaton,
    { knows, lies, inputs }: Pick<Spec, "knows" | "lies" | "inputs">,
    private readonly host: Host,
    order: KeyOrder,
    shortcuts: boolean,
  ) {
    const code = host.codeOf([automaton.handlers]);
    const sandboxed = programOf(automaton);
    const program =
      automaton.kind === "machine" ? undefined : (sandboxed ?? nativeProgram(automaton, code, shortcuts));
    const identity = program?.identity ?? new IdentityAudit(true);
    this.audit = new Audit(host.watchHandlers(automaton.handlers), identity, sandboxed !== undefined);
    this.hasSpecialActions = signaturesOf(automaton).some(({ actions }) =>
      actions.some(({ optional, whenIdle }) => optional || whenIdle),
    );
    if (automaton.kind === "machine") {
      this.machine = new MachineCalls(
        automaton,
        order,
        { ...code, constants: new Set([...objectsIn(inputs), ...code.constants]) },
        identity,
      );
      return;
    }
    const table = new StepTable(
      automaton,
      auditedProgram(automaton, program as Program, this.audit, order),
      host,
      order === "kept",
    );
    this.setup = { table, queues: new Queues(host), knows, lies };
  }

  /** Roughly what the memo holds. */
  get bytes(): number {
    return this.setup ? this.setup.table.bytes + this.setup.queues.size * 60 : (this.machineMemo?.bytes ?? 0);
  }

  get activity(): ReadonlyMap<string, boolean> {
    return this.setup?.table.activity ?? new Map();
  }

  on(network: Topology, maxStates: number, timed = false): BaseSystem {
    if (this.machine) {
      const { machineMemo: old } = this;
      const isStale = old === undefined || old.bytes > (old.readsNetwork ? MAX_STATES_BYTES : MAX_MEMO_BYTES);
      this.machineMemo = isStale ? new MachineMemo(this.machine.order, this.host, old?.readsNetwork) : old;
      return new MachineSystem(this.machine, network, this.machineMemo, this.audit);
    }
    const setup = this.setup as Setup;
    checkRoles(this.automaton, network.wiring.roles);
    setup.table.renewAllowance(maxStates, network.n + network.channelCount);
    const isPlain = !altersRuns(network.wiring.environment) && !this.hasSpecialActions;
    if (this.automaton.kind === "synchronous")
      return new (isPlain ? RoundSystem : FaultyRounds)(setup, network, timed);
    return isPlain ? new ChannelSystem(setup, network) : new GeneralChannelSystem(setup, network);
  }
}
