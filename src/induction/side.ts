import { range } from "../base/arrays.ts";
import type { Domains } from "../model/check.ts";
import { Lens, NO_ROUND } from "../search/lens.ts";
import { NodeLens } from "../search/node-lens.ts";
import { PropertyMistake } from "../search/question.ts";
import { ChannelSystem } from "../semantics/channel-system.ts";
import { LocalState } from "../semantics/local-state.ts";
import { MachineSystem } from "../semantics/machine-system.ts";
import type { ProcessSystem } from "../semantics/process-system.ts";
import type { BaseSystem } from "../semantics/semantics.ts";
import { decode } from "../value/decode.ts";
import { show } from "../value/show.ts";
import { Channels } from "./channels.ts";
import { valuesIn } from "./domain.ts";

/** One automaton on one network, which can be put into any state. A slot is a node, or the whole of a machine. */
export class Side {
  readonly slots: readonly number[];
  readonly processes: ProcessSystem | undefined;
  private readonly lens = new Lens();
  private readonly nodeLens = new NodeLens();
  private viewWithAwake: object | undefined;
  private awake: boolean[] = [];

  constructor(
    readonly system: BaseSystem,
    private readonly domains: Domains,
  ) {
    this.processes = system instanceof MachineSystem ? undefined : system;
    this.slots = range(this.processes ? system.network.n : 1);
    this.lens.system = this.nodeLens.system = system;
  }

  /** The ids of a slot's states in the domain. Under schedules, a node is in it both asleep and awake. */
  domainAt(slot: number, most: number): number[] {
    const { network } = this.system;
    return (this.system instanceof ChannelSystem ? [false, true] : [true]).flatMap((awake) => {
      const where = this.processes ? { index: slot, uid: network.uids[slot], awake, network } : { network };
      return valuesIn(this.domains.domain, where, most, "state").map((text) =>
        this.intern(slot, text, awake),
      );
    });
  }

  channelDomain(most: number): Channels | undefined {
    const { channels } = this.domains;
    return channels && new Channels(this.system as ChannelSystem, channels, most);
  }

  text(slot: number, id: number): string {
    return this.system instanceof MachineSystem ? this.system.states.text(id) : this.local(slot, id).text;
  }

  /** As canonical text. A machine has no output. */
  output(slot: number, id: number): string | undefined {
    return this.processes?.table.outputs.text(this.local(slot, id).output);
  }

  view(state: Int32Array): unknown {
    return this.lens.onNetwork(state, NO_ROUND);
  }

  /** The same, and for processes who has woken. */
  invariantView(state: Int32Array): unknown {
    const view = this.view(state);
    if (!this.processes) return view;
    this.awake = this.slots.map((slot) => this.local(slot, state[slot]).awake);
    this.viewWithAwake ??= Object.freeze(
      Object.defineProperties(
        {},
        { ...Object.getOwnPropertyDescriptors(view), awake: { get: () => this.awake, enumerable: true } },
      ),
    );
    return this.viewWithAwake;
  }

  nodeView(slot: number, id: number): unknown {
    return this.nodeLens.on(slot, this.local(slot, id), NO_ROUND);
  }

  /** "{ … } at node 1, { … } at node 2". */
  describe(state: Int32Array, slots = this.slots): string {
    const place = (slot: number) => {
      if (!this.processes) return "";
      const asleep = this.local(slot, state[slot]).awake ? "" : " (asleep)";
      return ` at node ${this.system.network.uids[slot]}${asleep}`;
    };
    return slots.map((slot) => show(decode(this.text(slot, state[slot]))) + place(slot)).join(", ");
  }

  private intern(slot: number, text: string, awake: boolean): number {
    if (this.system instanceof MachineSystem) return this.system.states.intern(text);
    const state = this.system.table.localState(this.system.processes[slot], text, awake);
    if (state instanceof LocalState) return state.id;
    throw new PropertyMistake(`output threw ${state.message} on ${show(decode(text))}, from the domain`, {
      stack: state.stack,
    });
  }

  private local(slot: number, id: number): LocalState {
    return (this.processes as ProcessSystem).processes[slot].states[id];
  }
}
