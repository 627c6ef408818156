import type { Automaton } from "../../model/automaton.ts";
import { altersRuns } from "../../model/network/environment.ts";
import type { Topology } from "../../model/network/network.ts";
import { checkRoles, hasActions } from "../../model/signature.ts";
import { listedInputs, type Spec } from "../../model/spec.ts";
import { objectsIn } from "../../model/value/containers.ts";
import { Audit } from "../../usercode/audit.ts";
import { callerOf, nativeProgram, programOf } from "../../usercode/audited-program.ts";
import type { Code } from "../../usercode/code.ts";
import type { Host } from "../../usercode/host.ts";
import { MAX_MEMO_BYTES } from "../../usercode/host.ts";
import { IdentityAudit } from "../../usercode/identity.ts";
import type { KeyOrder } from "../../usercode/key-order.ts";
import type { Program } from "../../usercode/program.ts";
import { watchHandlers } from "../../usercode/watch.ts";
import { ActionSystem } from "./action-system.ts";
import type { BaseSystem } from "./automaton-system.ts";
import { ChannelSystem } from "./channel-system.ts";
import { BagChannels, FifoChannels, SetChannels } from "./channels.ts";
import { FaultyRounds } from "./faulty-rounds.ts";
import { ActionCalls } from "./machine-actions.ts";
import { MachineCalls } from "./machine-calls.ts";
import { MachineMemo, MachineSystem } from "./machine-system.ts";
import type { Setup } from "./process-system.ts";
import { RoundSystem } from "./round-system.ts";
import { SandboxedActions } from "./sandboxed-actions.ts";
import { StepTable } from "./step-table.ts";

/** Where steps are not shared between networks, states are kept only while they are few. */
const MAX_STATES_BYTES = 20e6;

/** Turns one automaton into a transition system on any network. Its memo serves them all. */
export class Semantics {
  readonly audit: Audit;
  private readonly setup: Setup | undefined;
  private readonly machine: MachineCalls | undefined;
  private readonly actions: ActionCalls | undefined;
  private machineMemo: MachineMemo | undefined;
  /** What it has learned serves the further searches and runs on its network. */
  private actionSystem: ActionSystem | undefined;

  constructor(
    readonly automaton: Automaton,
    spec: Pick<Spec, "knows" | "lies" | "inputs">,
    private readonly host: Host,
    order: KeyOrder,
    /** Says which of a machine's Sets have an order that no code can see. Without it, its state is not split into slots. */
    private readonly isUnordered?: (field: string) => boolean,
  ) {
    const { knows, lies } = spec;
    const inputs = listedInputs(spec);
    const code = host.codeOf([automaton.handlers]);
    const sandboxed = programOf(automaton);
    const program = sandboxed ?? (automaton.kind === "machine" ? undefined : nativeProgram(automaton, code));
    const identity = program?.identity ?? new IdentityAudit(!hasActions(automaton.handlers));
    identity.noteInputs(inputs);
    this.audit = new Audit(
      watchHandlers(automaton.handlers, host.closures),
      identity,
      sandboxed !== undefined,
    );
    if (automaton.kind === "machine") {
      const { handlers } = automaton;
      const own: Code = {
        ...code,
        constants: new Set([...objectsIn(inputs), ...code.constants]),
        // A clone keeps aliases, so an edit of it shows which objects are one.
        compares: !hasActions(handlers) && code.words.has("structuredClone") ? "silently" : code.compares,
      };
      if (hasActions(handlers))
        this.actions = sandboxed
          ? new SandboxedActions(handlers, order, own, sandboxed)
          : new ActionCalls(handlers, order, own, identity);
      else this.machine = new MachineCalls(handlers, order, own, identity);
      return;
    }
    const table = new StepTable(
      automaton,
      callerOf(automaton, program as Program, this.audit, order),
      host,
      order === "kept",
    );
    const sortKey = (message: number) => table.sortKey(message);
    const channels = {
      fifo: new FifoChannels(host),
      bag: new BagChannels(host, sortKey),
      set: new SetChannels(host, sortKey),
    };
    this.setup = { table, channels, knows, lies };
  }

  /** Roughly what the memo holds. */
  get bytes(): number {
    if (this.setup === undefined) return this.machineMemo?.bytes ?? 0;
    const { table, channels } = this.setup;
    return table.bytes + (channels.fifo.size + channels.bag.size + channels.set.size) * 60;
  }

  get activity(): ReadonlyMap<string, boolean> {
    return this.setup?.table.activity ?? new Map();
  }

  on(network: Topology, maxStates: number, timed = false): BaseSystem {
    if (this.actions) {
      if (this.actionSystem?.network !== network || this.actionSystem.root.bytes > MAX_STATES_BYTES)
        this.actionSystem = new ActionSystem(this.actions, network, this.audit, this.isUnordered);
      return this.actionSystem;
    }
    if (this.machine) {
      const { machineMemo: old } = this;
      const isStale = old === undefined || old.bytes > (old.readsNetwork ? MAX_STATES_BYTES : MAX_MEMO_BYTES);
      this.machineMemo = isStale ? new MachineMemo(this.machine.order, this.host, old?.readsNetwork) : old;
      return new MachineSystem(this.machine, network, this.machineMemo, this.audit);
    }
    const setup = this.setup as Setup;
    checkRoles(this.automaton, network.wiring.roles);
    setup.table.renewAllowance(maxStates, network.n + network.channelCount);
    if (this.automaton.kind !== "synchronous") return new ChannelSystem(setup, network);
    return new (altersRuns(network.wiring.environment) ? FaultyRounds : RoundSystem)(setup, network, timed);
  }
}
