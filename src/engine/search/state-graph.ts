import { range, withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { grouped } from "../../model/base/words.ts";
import type { Host } from "../../usercode/host.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { LocalStep } from "../systems/local-state.ts";
import { fireEvery } from "../systems/moves.ts";
import { type Field, type PackedSink, START, STUTTER, type System, UNTOLD } from "../systems/system.ts";
import { type AddEdge, type Graph, ROOT } from "./graph-algorithms.ts";
import { Layout } from "./layout.ts";
import { StateStore } from "./state-store.ts";

const NO_SLOT = -1;
const MAX_BATCH = 1 << 22;
/** A slot that is zero in so many states, such as a channel that no node sends on, probably stays so. */
const NARROW_AT = 10_000;
/** Past so many states, repacking is too slow to be done once for each such slot that turns out to be used. */
const MAX_NARROWED_AGAIN = 100_000;

export interface StepListener {
  took(node: number, step: LocalStep): void;
}

/**
 * A system's states, numbered as they are found. Edges are not stored: expanding a state appends them to a
 * batch, and `resolve` looks up all their targets at once. One graph serves many systems in turn.
 */
export class StateGraph implements PackedSink {
  system!: System;
  fields: readonly Field[] = [];
  /** The state that was selected last. */
  words: Int32Array = new Int32Array(0);
  goesOn = false;
  /** What handlers threw in the last expansion. */
  exceptions: Thrown[] = [];
  listener: StepListener | undefined;
  /** Whether a step has been left out for changing nothing. */
  stuttered = false;
  // The batch of edges.
  count = 0;
  sources: Int32Array = new Int32Array(64);
  targets: Int32Array = new Int32Array(64);
  messages: Int32Array = new Int32Array(64);
  hints: Int32Array = new Int32Array(64);
  waiting: Int32Array = new Int32Array(64);
  private packed: Int32Array = new Int32Array(256);
  private readonly store: StateStore;
  private layout!: Layout;
  private source = ROOT;
  /** The state that was unpacked last. With `expandPacked` it may lag behind `words`, so its own words are kept too. */
  private unpacked: Int32Array = new Int32Array(0);
  private unpackedWords: Int32Array = new Int32Array(0);
  private isUnpacked = true;
  private at = 0;
  /** The last slot that was given a value too large for it. */
  private overflowed = NO_SLOT;

  constructor(readonly host: Host) {
    this.store = new StateStore(host);
  }

  get size(): number {
    return this.store.size;
  }

  /** The selected state as slots. The array is reused for the next state, and must not be written to. */
  get state(): Int32Array {
    if (!this.isUnpacked) this.layout.update(this.words, 0, this.unpackedWords, this.unpacked);
    this.isUnpacked = true;
    return this.unpacked;
  }

  /** Forgets the last system, and leaves the edges to this one's start states in the batch. */
  open(system: System): void {
    this.system = system;
    this.stuttered = false;
    this.listener = undefined;
    this.count = 0;
    if (this.unpacked.length !== system.slots) this.unpacked = new Int32Array(system.slots);
    this.adopt(new Layout(system));
    this.store.clear(this.layout.width);
    this.expand();
  }

  /** Unpacks the state only if the system always needs that. */
  select(index: number): void {
    const { words, store } = this;
    this.source = index;
    if (index === ROOT) {
      this.unpackedWords = withRoom(this.unpackedWords, words.length).fill(0);
      words.fill(0);
      this.unpacked.fill(0);
      this.isUnpacked = true;
      return;
    }
    const page = store.page(index);
    const offset = store.offset(index);
    this.isUnpacked = this.system.expandPacked === undefined;
    if (this.isUnpacked) this.layout.update(page, offset, words, this.unpacked);
    else for (let word = 0; word < words.length; word++) words[word] = page[offset + word];
  }

  load(index: number): Int32Array {
    this.select(index);
    return this.state;
  }

  /** Appends the selected state's edges to the batch, and returns how many were left out as asleep. */
  expand(sleepSet = 0, waiting = UNTOLD): number {
    const { system, count: first } = this;
    for (;;) {
      this.overflowed = NO_SLOT;
      if (this.exceptions.length > 0) this.exceptions = [];
      this.goesOn = false;
      let leftOut = 0;
      if (this.source === ROOT) fireEvery(system, this.state, START, this);
      else if (system.expandPacked) leftOut = system.expandPacked(this, sleepSet, waiting);
      else leftOut = system.expand(this.state, this, sleepSet, waiting);
      if (this.overflowed === NO_SLOT) return leftOut;
      this.count = first;
      this.widen();
    }
  }

  /** Stores the batch's new states and fills in `targets`. The batch is empty again; its length is returned. */
  resolve(): number {
    const { count, size } = this;
    this.count = 0;
    this.store.addAll(this.packed, count, this.targets);
    if (size < NARROW_AT && this.size >= NARROW_AT) this.narrow();
    return count;
  }

  /** Makes one state's edges again. Each weighs as much as the messages that it sends. */
  edges(index: number, add: AddEdge): void {
    this.host.checkInterrupt();
    this.count = 0;
    this.select(index);
    this.expand();
    for (let edge = 0, count = this.resolve(); edge < count; edge++)
      add(this.targets[edge], this.messages[edge]);
  }

  /** The graph of the first so many states. */
  upTo(size: number): Graph {
    return { host: this.host, size, edges: (index, add) => this.edges(index, add) };
  }

  /** Whether `from` has an edge to `to`. It stores nothing, so it works when memory has run out. */
  hasEdge(from: number, to: number): boolean {
    this.count = 0;
    this.select(from);
    this.expand();
    const { count, layout } = this;
    this.count = 0;
    for (let edge = 0; edge < count; edge++)
      if (this.store.holds(to, this.packed, edge * layout.width)) return true;
    return false;
  }

  /** The successor on one edge of the batch. */
  readEdge(edge: number, state: Int32Array): void {
    this.layout.unpack(this.packed, edge * this.layout.width, state);
  }

  begin(): void {
    const at = this.nextPlace();
    const { packed, words } = this;
    for (let word = 0; word < words.length; word++) packed[at + word] = words[word];
    this.at = at;
  }

  flip(flips: Int32Array, from: number, hints: number, waiting: number): void {
    const at = this.nextPlace();
    const { packed, words } = this;
    for (let word = 0; word < words.length; word++) packed[at + word] = words[word] ^ flips[from + word];
    this.end(0, hints, waiting);
  }

  set(slot: number, value: number): void {
    const { packed } = this;
    const { word: offset, shift, mask } = this.layout.fields[slot];
    const word = this.at + offset;
    if (value > mask) this.overflowed = slot;
    packed[word] = (packed[word] & ~(mask << shift)) | (value << shift);
  }

  took(node: number, step: LocalStep): void {
    if (this.listener !== undefined) this.listener.took(node, step);
  }

  end(messages: number, hints = 0, waiting = UNTOLD): void {
    if (hints === STUTTER) {
      this.stuttered = true;
      return;
    }
    this.hints[this.count] = hints;
    this.waiting[this.count] = waiting;
    this.sources[this.count] = this.source;
    this.messages[this.count++] = messages;
  }

  threw(_: number, thrown: Thrown): void {
    this.exceptions.push(thrown);
  }

  /** Where in `packed` the next successor goes. */
  private nextPlace(): number {
    const width = this.words.length;
    const at = this.count * width;
    if (this.count === this.sources.length || at + width > this.packed.length) this.growBatch();
    return at;
  }

  private growBatch(): void {
    if (this.count >= MAX_BATCH)
      throw new LimitReached(`one state has over ${grouped(MAX_BATCH)} successors`);
    const words = (this.count + 1) * this.layout.width;
    if (words > 100_000) this.host.checkMemory(words * 16);
    this.packed = withRoom(this.packed, words);
    for (const column of ["sources", "targets", "messages", "hints", "waiting"] as const) {
      this[column] = withRoom(this[column], this.count + 1);
    }
  }

  private narrow(): void {
    const ever = new Int32Array(this.system.slots);
    this.layout.unpack(this.store.union(), 0, ever);
    const layout = new Layout(this.system, new Set(range(ever.length).filter((slot) => ever[slot] === 0)));
    if (layout.width < this.layout.width) this.repack(layout);
  }

  private widen(): void {
    const unused = new Set(this.layout.unused);
    if (unused.delete(this.overflowed) && this.size > MAX_NARROWED_AGAIN) unused.clear();
    this.repack(new Layout(this.system, unused));
  }

  private repack(to: Layout): void {
    const packed = this.layout.convert(this.packed, this.count, to, this.sources.length);
    this.store.repack(this.layout, to);
    this.packed = packed;
    const { source } = this;
    this.adopt(to);
    this.select(source);
  }

  private adopt(layout: Layout): void {
    this.layout = layout;
    this.fields = layout.fields;
    if (this.words.length !== layout.width) this.words = new Int32Array(layout.width);
    this.select(ROOT);
  }
}
