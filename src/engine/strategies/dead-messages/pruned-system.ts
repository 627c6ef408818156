import { range, sameNumbers } from "../../../model/base/arrays.ts";
import { bitsIn } from "../../../model/base/bits.ts";
import { ABSENT, PairTable } from "../../../model/base/pair-table.ts";
import type { Host } from "../../../usercode/host.ts";
import type { Thrown } from "../../../usercode/program.ts";
import type { BaseSystem } from "../../systems/automaton-system.ts";
import { ChannelSystem } from "../../systems/channel-system.ts";
import { EMPTY } from "../../systems/channels.ts";
import type { Envelope, LocalState, LocalStep } from "../../systems/local-state.ts";
import { type Pick, type Sink, START, STUTTER } from "../../systems/system.ts";
import { SystemDecorator } from "../../systems/system-decorator.ts";
import type { Orbits } from "../symmetry/orbits.ts";
import { CannotPrune, Deadness, type StepTest } from "./deadness.ts";

/** One transition may make a node send so many messages at once. Replies such as `m + 1` would never stop. */
const MAX_SENT_AT_ONCE = 500;

/**
 * Brings a state into the form in which it is stored. Dead messages are dropped. On an unreliable network, every step
 * that only sends is also taken at once, since more messages there only allow more.
 */
export class Pruner {
  /** By channel slot, then by the receiver's local state and the contents: a place in `outcomes`. */
  private known: PairTable[] = [];
  /** What is left of the contents, and on an unreliable network what the receiver sends in reply without changing. */
  private readonly outcomes: { readonly alive: number; readonly replies: readonly Envelope[] }[] = [];
  private readonly sentUnprompted = new Map<LocalState, readonly Envelope[]>();
  deadness!: Deadness;
  isSearching = false;
  /** Whether a predicate has read the channels of a pruned state, which are not the real ones. */
  isObserved = false;
  private sentAtOnce = 0;

  constructor(
    private readonly system: ChannelSystem,
    private readonly isUnseen: StepTest | undefined,
    private readonly host: Host,
  ) {}

  startSearch(orbits: Orbits | undefined): void {
    this.deadness = new Deadness(this.system, this.host, this.isUnseen, orbits);
    this.sentUnprompted.clear();
    this.isSearching = true;
  }

  /** No more steps are noted, so that telling the runs of the search cannot change what is dead. */
  endSearch(): void {
    this.isSearching = false;
    this.deadness.orbits = undefined;
  }

  startPass(): void {
    this.deadness.startPass();
    this.known = range(this.system.count).map(() => new PairTable());
    this.outcomes.length = 0;
  }

  /** Only the slots in `changed` may be out of form. Each slot that it writes is added to them. */
  prune(state: Int32Array, changed: number[]): void {
    const { inSlots, count, network } = this.system;
    this.sentAtOnce = 0;
    for (let i = 0; i < changed.length; i++) {
      const slot = changed[i];
      if (slot >= count) continue;
      if (slot >= network.n) {
        this.pruneChannel(state, slot, changed);
        continue;
      }
      for (let port = 0; port < inSlots[slot].length; port++)
        this.pruneChannel(state, inSlots[slot][port], changed);
      if (this.system.channels.isSet) this.send(state, slot, this.unprompted(state, slot), changed);
    }
  }

  /** Whether two states are stored as the same. */
  areAlike(real: Int32Array, stored: Int32Array): boolean {
    const pruned = real.slice();
    this.prune(pruned, range(real.length));
    return sameNumbers(pruned, stored);
  }

  private pruneChannel(state: Int32Array, slot: number, changed: number[]): void {
    const contents = state[slot];
    if (contents === EMPTY) return;
    const node = this.system.receivers[slot];
    const known = this.known[slot].get(state[node], contents);
    const { alive, replies } = this.outcomes[known === ABSENT ? this.workOut(state, slot) : known];
    state[slot] = alive;
    if (alive !== contents) changed.push(slot);
    if (replies.length > 0) this.send(state, node, replies, changed);
  }

  private workOut(state: Int32Array, slot: number): number {
    const { channels, table, wires } = this.system;
    const { to, inPort } = wires.channels[slot - wires.n];
    const local = this.system.local(state, to);
    const messages = channels
      .messages(state[slot])
      .filter((message) => !this.deadness.isDead(to, local, inPort, message));
    const receipts = channels.isSet && local.live && local.awake ? messages : [];
    const place = this.outcomes.length;
    this.outcomes.push({
      alive: messages.reduce((contents, message) => channels.add(contents, message), EMPTY),
      replies: this.sentWithoutChange(
        to,
        receipts.flatMap((message) => table.all(table.receive(local, inPort, message))),
      ),
    });
    this.known[slot].add(local.id, state[slot], place);
    return place;
  }

  /** An action that waits for idleness is left to the search, since the other nodes decide whether it is enabled. */
  private unprompted(state: Int32Array, node: number): readonly Envelope[] {
    const { table } = this.system;
    const local = this.system.local(state, node);
    let sent = this.sentUnprompted.get(local);
    if (sent === undefined) {
      const actions = bitsIn(table.enabledActions(local)).filter(
        (index) => !local.process.signature.actions[index].whenIdle,
      );
      sent = this.sentWithoutChange(
        node,
        actions.flatMap((index) => table.all(table.act(local, index))),
      );
      this.sentUnprompted.set(local, sent);
    }
    return sent;
  }

  private sentWithoutChange(node: number, steps: readonly LocalStep[]): Envelope[] {
    const silent = steps.filter(({ before, after }) => before === after);
    for (const step of silent) this.deadness.orbits?.verify(node, step);
    return silent.flatMap(({ sent }) => sent);
  }

  private send(state: Int32Array, node: number, sent: readonly Envelope[], changed: number[]): void {
    const { system, deadness } = this;
    const { channels, wires } = system;
    for (const { port, message } of sent) {
      const slot = system.outSlots[node][port];
      const { to, inPort } = wires.channels[slot - wires.n];
      if (deadness.isDead(to, system.local(state, to), inPort, message) || !system.mayReceive(state, to))
        continue;
      const contents = channels.add(state[slot], message);
      if (contents === state[slot]) continue;
      if (++this.sentAtOnce > MAX_SENT_AT_ONCE) throw new CannotPrune();
      state[slot] = contents;
      changed.push(slot);
    }
  }
}

/** A system in which each successor is pruned. It stands between the system and a sink. */
export class PrunedSystem extends SystemDecorator implements Sink {
  private readonly channelSystem: ChannelSystem;
  // The transition in progress.
  private sink!: Sink;
  private before!: Int32Array;
  private isStart = false;
  private after = new Int32Array(0);
  private changed: number[] = [];

  constructor(
    inner: BaseSystem,
    private readonly pruner: Pruner,
  ) {
    super(inner);
    this.channelSystem = ChannelSystem.under(inner);
  }

  override readonly onChannelsRead = () => {
    this.pruner.isObserved = true;
  };

  /** Steps no longer commute where replies are sent at once, since the replies depend on which step came first. */
  override expand(state: Int32Array, sink: Sink, sleepSet: number): number {
    this.open(state, sink, false);
    return this.inner.expand(state, this, this.channelSystem.channels.isSet ? 0 : sleepSet);
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    this.open(state, sink, event === START);
    this.inner.fire(state, event, pick, this);
  }

  begin(): void {
    this.sink.begin();
  }

  set(slot: number, value: number): void {
    if (this.after[slot] === value && !this.isStart) return;
    this.after[slot] = value;
    this.changed.push(slot);
  }

  took(node: number, step: LocalStep): void {
    this.sink.took(node, step);
  }

  end(messages: number, hints = 0): void {
    const { before, after, changed, pruner, sink } = this;
    const { processes } = this.channelSystem;
    for (let i = 0; i < changed.length && pruner.isSearching && !this.isStart; i++) {
      const node = changed[i];
      if (node >= processes.length) continue;
      const { states } = processes[node];
      pruner.deadness.noteStep(node, states[before[node]], states[after[node]]);
    }
    if (hints !== STUTTER) pruner.prune(after, changed);
    while (changed.length > 0) {
      const slot = changed.pop() as number;
      const value = after[slot];
      if (value === before[slot]) continue;
      sink.set(slot, value);
      // A sink that plays the move writes it into `before`, but then no other successor follows.
      after[slot] = before[slot];
    }
    sink.end(messages, hints);
  }

  threw(node: number, thrown: Thrown, step?: LocalStep): void {
    this.sink.threw(node, thrown, step);
  }

  private open(state: Int32Array, sink: Sink, isStart: boolean): void {
    this.before = state;
    this.sink = sink;
    this.isStart = isStart;
    // A monitor makes the state longer.
    if (this.after.length !== state.length) this.after = new Int32Array(state.length);
    this.after.set(state);
    if (this.changed.length > 0) this.changed = [];
  }
}
