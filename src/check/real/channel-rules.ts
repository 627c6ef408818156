// Explains a log of asynchronous processes in about linear time. A fault is assumed only when a line needs it, and nodes
// are interleaved in only one way wherever no other could explain more. That does not hold for `whenIdle`, which the
// caller must see to.
import type { ChannelSystem } from "../../engine/systems/channel-system.ts";
import type { LocalState, LocalStep } from "../../engine/systems/local-state.ts";
import { bitsIn } from "../../model/base/bits.ts";
import { withSortedKeys } from "../../usercode/key-order.ts";
import { fits, type Happening, happeningOf, sameValue } from "./happening.ts";
import { FIRST_FREE, type Progress, type Rules, SLOTS } from "./progress.ts";

/**
 * By channel, for FIFO: where its queue begins and ends, how much of it had been sent when the receiver last restarted,
 * and the message that was received last. Messages are stored as their ids plus 1.
 */
const [HEAD, TAIL, DROPPABLE, LAST] = [FIRST_FREE, FIRST_FREE + 1, FIRST_FREE + 2, FIRST_FREE + 3];
/** A FIFO channel's message at each place. For another channel, 1 more than the copies of each message ever sent on it. */
const contentsOf = (channel: number) => LAST + 1 + 2 * channel;
/** At each place whose sender crashed in the step that sent it: where that step's messages end. */
const cutsOf = (channel: number) => contentsOf(channel) + 1;

/** The ways in which something can happen now. They are `final` if no step of another node could add a better one. */
interface Ways<T> {
  readonly ways: T[];
  final: boolean;
}

type Arrival = [message: number, take: () => void];
type Way = [step: LocalStep, prepare?: () => void];

const sortingMembers = (key: string, json: unknown[]) =>
  key === "#set" || key === "#map" ? json.map((member) => JSON.stringify(member)).sort() : json;
/** Given a text with sorted keys, this is the same for equal values, in whatever order their Sets and Maps are. */
const keyOf = (text: string) =>
  text.includes("#") ? JSON.stringify(JSON.parse(text, sortingMembers)) : text;

export class ChannelRules implements Rules {
  private readonly isFifo: boolean;
  /** The ids of messages by `keyOf` their text, for the first `indexed`. */
  private readonly ids = new Map<string, number[]>();
  private indexed = 0;

  constructor(
    private readonly system: ChannelSystem,
    private readonly progress: Progress,
    /** If false, a budget of losses or duplicates never runs out, and the network always passes for idle. */
    private readonly isStrict: boolean,
  ) {
    this.isFifo = !system.environment.unordered && !system.environment.unreliable;
  }

  /** A node's step never disables another's. So if one node's ways are final, nothing is lost by trying only those. */
  moves(): (() => void)[] {
    const all: (() => void)[][] = [];
    for (const node of this.progress.unfinished()) {
      const { ways, final } = this.waysFor(node, this.progress.next(node) as Happening);
      const moves = ways.map((way) => () => this.take(node, way));
      if (final) return moves;
      all.push(moves);
    }
    return all.flat();
  }

  offers(node: number, seen: Happening): Happening[] {
    return this.waysFor(node, seen).ways.map(([step]) => happeningOf(this.system, node, step));
  }

  private local(node: number): LocalState {
    return this.system.processes[node].states[this.progress.get(SLOTS, node)];
  }

  private isAnyNodeBusy(): boolean {
    return this.system.processes.some(({ signature }, node) => {
      const enabled = bitsIn(this.system.table.enabledActions(this.local(node))).map(
        (index) => signature.actions[index],
      );
      return this.local(node).waitsToWake || enabled.some(({ optional, whenIdle }) => !optional && !whenIdle);
    });
  }

  private left(name: keyof ChannelSystem["budgets"]): number {
    const { limit, slot } = this.system.budgets[name];
    return limit && limit - this.progress.get(SLOTS, slot);
  }

  private spend(name: keyof ChannelSystem["budgets"], count = 1): void {
    const isCounted = this.isStrict || (name !== "loss" && name !== "duplication");
    if (count > 0 && isCounted) this.progress.add(SLOTS, this.system.budgets[name].slot, count);
  }

  private waysFor(node: number, seen: Happening): Ways<Way> {
    const { system, progress } = this;
    const { table, wires } = system;
    const local = this.local(node);
    const { actions, recovers } = local.process.signature;
    const found: Ways<Way> = { ways: [], final: true };
    const offer = (steps: readonly LocalStep[], prepare?: () => void) => {
      for (const step of table.all(steps))
        if (step.after && fits(seen, happeningOf(system, node, step), system))
          found.ways.push([step, prepare]);
    };
    if (seen.event === "wake" && local.waitsToWake) offer(table.wake(local));
    for (const [index, { name, whenIdle }] of seen.event === "action" ? actions.entries() : []) {
      if ((seen.name ?? name) !== name || ((table.enabledActions(local) >> index) & 1) === 0) continue;
      if (whenIdle && this.isStrict && this.isAnyNodeBusy()) found.final = false;
      else offer(table.act(local, index));
    }
    if (seen.event === "recover" && local.live && recovers && this.left("crashes") && this.left("restarts")) {
      offer(table.recover(table.crash(local)), () => {
        this.spend("crashes");
        this.spend("restarts");
        for (const channel of wires.incoming[node])
          progress.set(DROPPABLE, channel, progress.get(TAIL, channel));
      });
      // The later the restart, the more messages can have been dropped.
      found.final = !this.isFifo || found.ways.length === 0;
    }
    for (const channel of seen.event === "receive" && system.isListening(local) ? wires.incoming[node] : []) {
      const { from, inPort } = wires.channels[channel];
      if ((seen.sender ?? wires.uids[from]) !== wires.uids[from]) continue;
      const { ways, final } = this.arrivals(channel, from, seen.message);
      for (const [message, take] of ways) offer(table.receive(local, inPort, message), take);
      found.final &&= final || from === node || progress.next(from) === undefined;
    }
    return found;
  }

  private arrivals(channel: number, from: number, wanted: string | undefined): Ways<Arrival> {
    const { system, progress } = this;
    if (this.local(from).byzantine)
      return { ways: system.lies.ids.map((lie) => [lie, () => {}]), final: true };
    if (this.isFifo) return this.fromQueue(channel, wanted);
    const contents = contentsOf(channel);
    const found: Ways<Arrival> = { ways: [], final: false };
    for (const message of wanted === undefined ? progress.indices(contents) : this.idsOf(wanted)) {
      const copies = progress.get(contents, message) - 1;
      if (copies === 0 && this.left("duplication"))
        found.ways.push([message, () => this.spend("duplication")]);
      if (copies <= 0) continue;
      // A message is remembered after its last copy only if it might be duplicated.
      const rest = system.channels.isSet ? 2 : copies > 1 || this.left("duplication") ? copies : 0;
      found.ways.push([message, () => progress.set(contents, message, rest)]);
      found.final = wanted !== undefined;
    }
    return found;
  }

  /** To reach a message, those before it must have been lost, dropped during a restart, or cut off by a crash. */
  private fromQueue(channel: number, wanted: string | undefined): Ways<Arrival> {
    const { progress } = this;
    const [head, tail, droppable, last] = [HEAD, TAIL, DROPPABLE, LAST].map((table) =>
      progress.get(table, channel),
    );
    const isWanted = (message: number) => sameValue(wanted, this.system.table.messages.text(message));
    const taking = (message: number, end: number, fault: "loss" | "duplication", count: number): Arrival => [
      message,
      () => {
        for (let place = head; place < end; place++)
          for (const table of [contentsOf(channel), cutsOf(channel)]) progress.set(table, place, 0);
        this.spend(fault, count);
        progress.set(HEAD, channel, end);
        progress.set(DROPPABLE, channel, 0);
        progress.set(LAST, channel, this.left("duplication") && message + 1);
      },
    ];
    const found: Ways<Arrival> = { ways: [], final: false };
    // A crash cuts off the end of what a step sends. If one of that step's messages arrives, those before it were lost.
    for (let place = head, lost = 0, lostUnlessCut = 0; place < tail && !found.final; place++) {
      const message = progress.get(contentsOf(channel), place) - 1;
      const cutEnd = progress.get(cutsOf(channel), place);
      const isFree = place < droppable || cutEnd > 0;
      if (lost + lostUnlessCut <= this.left("loss") && isWanted(message)) {
        found.ways.push(taking(message, place + 1, "loss", lost + lostUnlessCut));
        // Passing over this message for a later one that is equal would gain nothing, and nor would a duplicate before it.
        found.final = wanted !== undefined && !isFree;
        if (found.final && place === head) return found;
      }
      lost += Number(!isFree);
      lostUnlessCut = cutEnd > place + 1 && place >= droppable ? lostUnlessCut + 1 : 0;
      found.final ||= lost > this.left("loss");
    }
    if (last > 0 && this.left("duplication") && isWanted(last - 1))
      found.ways.push(taking(last - 1, head, "duplication", 1));
    return found;
  }

  private idsOf(text: string): number[] {
    const { messages } = this.system.table;
    for (; this.indexed < messages.size; this.indexed++) {
      const key = keyOf(withSortedKeys(messages.text(this.indexed)));
      this.ids.set(key, [...(this.ids.get(key) ?? []), this.indexed]);
    }
    return this.ids.get(keyOf(text)) ?? [];
  }

  private take(node: number, [{ after, sent }, prepare]: Way): void {
    const { progress, system } = this;
    prepare?.();
    progress.set(SLOTS, node, (after as LocalState).id);
    progress.advance(node);
    const mayBeCut = progress.next(node)?.event === "recover";
    for (const [index, { port, message }] of sent.entries()) {
      const channel = system.wires.outgoing[node][port];
      const contents = contentsOf(channel);
      if (!this.isFifo) {
        const before = system.channels.isSet ? 1 : progress.get(contents, message) || 1;
        progress.set(contents, message, before + 1);
        continue;
      }
      const place = progress.get(TAIL, channel);
      progress.set(contents, place, message + 1);
      progress.set(TAIL, channel, place + 1);
      if (!mayBeCut) continue;
      const last = sent.findLastIndex((each) => each.port === port);
      progress.set(cutsOf(channel), place, place + last - index + 1);
    }
  }
}
