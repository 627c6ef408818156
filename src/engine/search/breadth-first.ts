import { withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { counted, grouped } from "../../model/base/words.ts";
import type { Thrown } from "../../usercode/program.ts";
import type { Observer } from "../properties/evaluator.ts";
import type { Finding, Violation } from "../properties/obligation.ts";
import { endsIn, SAME_NODES, type System, UNTOLD } from "../systems/system.ts";
import { ROOT } from "./graph-algorithms.ts";
import type { StateGraph } from "./state-graph.ts";

const BATCH = 256;
const NO_STATES = new Uint8Array(0);
/** Unless `maxStates` asks for more. A shortest run this long nearly always means a counter that never stops. */
const MAX_DEPTH = 1_000_000;
/** Counts are kept in 32 bits. */
const MAX_SENT = 1_000_000_000;

export interface SearchOptions {
  readonly maxStates: number;
  /** States this deep are judged but not expanded. */
  readonly maxDepth: number;
  /** Whether a run cut at `maxDepth` counts as ending there. */
  readonly cutIsEnd: boolean;
  readonly countsMessages: boolean;
  /** Whether anything is judged where a run ends. If not, `ends` may be too low. */
  readonly judgesEnds: boolean;
  /** Whether to fill in `leadsOn`. */
  readonly seeksTraps: boolean;
  readonly isWanted: (thrown: Thrown) => boolean;
}

/** The search, for every kind of system. It goes one layer at a time, so that its caller decides when to stop. */
export class BreadthFirst {
  /** Each has the state at which, or on a step out of which, it was made. */
  readonly findings: (Finding<Violation> & { readonly index: number })[] = [];
  /** The first state in which a handler threw; `ROOT` for `start`. */
  exceptionAt: number | undefined;
  /** The first state of each depth. */
  readonly layers = [0];
  /** All the edges of the states below this number are known. */
  expanded = 0;
  transitions = 0;
  ends = 0;
  cut = false;
  /** The states outside the spec's `within`. */
  outside = 0;
  /**
   * Every edge leads one layer down. Then there is no cycle, a state's depth is the length of every run that
   * reaches it, and `mostSent` is exact. An edge that is left out closes a diamond, so it also leads one layer down.
   */
  graded = true;
  /** Every edge out of the states below this number leads one layer down. */
  firstBackward = Infinity;
  /** From there on, 1 for each state that was seen to have an edge to a later one. */
  leadsOn: Uint8Array = NO_STATES;
  /** Some run sends this many messages. */
  mostSent = 0;
  /** A machine's set-up messages, which are the same for each start state. */
  sentAtStart = 0;
  private sent: Int32Array | undefined;
  /** For each state from `firstHinted` on, two numbers from the edge that found it: its hints and waiting events. */
  private hints: Int32Array = new Int32Array(2).fill(UNTOLD);
  private firstHinted = 0;
  /** A machine has one slot, and no events that commute. */
  private readonly keepsHints: boolean;
  private successor: Int32Array | undefined;
  private layerEnd = 0;
  private started = false;
  /** The transitions that were counted, but not built. */
  leftOut = 0;
  /** Whether two runs to one state have sent different numbers of messages. */
  private sentVaries = false;
  /** Whether a state that has successors can be an end. */
  private readonly mayEndEarly: boolean;

  constructor(
    readonly graph: StateGraph,
    private readonly system: System,
    private readonly evaluator: Observer,
    private readonly options: SearchOptions,
  ) {
    this.keepsHints = system.slots > 1;
    this.mayEndEarly = options.judgesEnds && system.isOptional !== undefined;
  }

  /** Of the next layer to be searched. */
  get depth(): number {
    return this.layers.length - 1;
  }

  get finished(): boolean {
    return this.started && this.layers[this.depth] === this.graph.size;
  }

  depthOf(index: number): number {
    return this.layers.findLastIndex((first) => first <= index);
  }

  nextLayer(): void {
    if (!this.started) this.start();
    const { graph, depth } = this;
    if (depth > MAX_DEPTH && !Number.isFinite(this.options.maxStates)) {
      throw new LimitReached(`runs go on past ${grouped(MAX_DEPTH)} steps. If they do end, set --max-states`);
    }
    this.layerEnd = graph.size;
    const atCut = depth >= this.options.maxDepth;
    for (let index = this.layers[depth]; index < this.layerEnd; ) {
      graph.host.checkInterrupt();
      index = this.fillBatch(index, atCut);
      this.resolve(index);
    }
    graph.listener = undefined;
    if (!atCut) this.expanded = this.layerEnd;
    this.layers.push(this.layerEnd);
  }

  private start(): void {
    this.started = true;
    this.graph.open(this.system);
    if (this.graph.exceptions.some(this.options.isWanted)) this.exceptionAt = ROOT;
    if (this.graph.resolve() > 0) this.mostSent = this.sentAtStart = this.graph.messages[0];
    this.checkSize();
    this.hints = withRoom(this.hints, 2 * this.graph.size).fill(UNTOLD);
    // V8 makes a typed array far sooner if it has at most 64 bytes.
    if (this.options.countsMessages)
      this.sent = new Int32Array(Math.max(this.graph.size, 16)).fill(this.sentAtStart);
  }

  /** Returns the first state that it has not come to. */
  private fillBatch(from: number, atCut: boolean): number {
    const { graph, evaluator, depth, layerEnd } = this;
    let index = from;
    for (; index < layerEnd && graph.count < BATCH; index++) {
      graph.select(index);
      const at = this.keepsHints ? 2 * (index - this.firstHinted) : 0;
      const hints = Math.max(0, this.hints[at]);
      if (hints & SAME_NODES) evaluator.stateWithSameNodes(graph.state);
      else if (!(this.system.expandPacked && evaluator.knows?.(graph))) evaluator.state(graph.state, depth);
      if (this.system.isOutside?.(graph.state)) this.outside++;
      else if (atCut) this.stopAt(graph.state);
      else this.expand(index, hints & ~SAME_NODES, this.hints[at + 1]);
      if (evaluator.findings.length > 0) this.collect(index);
    }
    return index;
  }

  private expand(index: number, sleepSet: number, waiting: number): void {
    const { graph, evaluator } = this;
    const first = graph.count;
    graph.listener = evaluator.watchesNodeSteps ? evaluator : undefined;
    // A local step has been judged where it first came up, but a step of the whole network has not.
    const leftOut = graph.expand(evaluator.watchesSteps ? 0 : sleepSet, waiting);
    this.transitions += leftOut;
    this.leftOut += leftOut;
    const threw = graph.exceptions.length > 0;
    if (threw && graph.exceptions.some(this.options.isWanted)) this.exceptionAt ??= index;
    const isStuck = !threw && graph.count === first && leftOut === 0;
    if (isStuck || (this.mayEndEarly && !graph.goesOn && this.system.mayEnd?.(graph.state)))
      this.endAt(graph.state);
    for (let edge = first; edge < graph.count && evaluator.watchesSteps; edge++) {
      this.successor ??= new Int32Array(this.system.slots);
      graph.readEdge(edge, this.successor);
      evaluator.step(graph.state, this.successor);
    }
  }

  private stopAt(state: Int32Array): void {
    const goesOn = this.system.events(state).length > 0;
    this.cut ||= goesOn;
    const mayEnd = endsIn(this.system, state);
    if (mayEnd || this.options.cutIsEnd) this.endAt(state, !mayEnd);
  }

  private endAt(state: Int32Array, isCut = false): void {
    this.ends++;
    this.evaluator.end(state, isCut);
  }

  private collect(index: number): void {
    for (const finding of this.evaluator.findings.splice(0)) this.findings.push({ ...finding, index });
  }

  /** `next` is the first state that has not been expanded. */
  private resolve(next: number): void {
    const { graph, layerEnd } = this;
    const known = graph.size;
    const count = graph.resolve();
    const { targets } = graph;
    this.transitions += count;
    if (this.keepsHints) this.keepHints(count, known, next);
    let lowest = layerEnd;
    for (let edge = 0; edge < count; edge++) if (targets[edge] < lowest) lowest = targets[edge];
    // A round that changes nothing still takes time, so depth no longer gives the round.
    if (lowest < layerEnd || graph.stuttered) this.graded = false;
    if (lowest < layerEnd) this.firstBackward = Math.min(this.firstBackward, this.layers[this.depth]);
    if (this.options.seeksTraps && this.firstBackward < layerEnd) this.noteEdgesOnward(count);
    if (this.sent !== undefined) this.countMessages(withRoom(this.sent, this.graph.size), count, known);
    this.checkSize();
  }

  private noteEdgesOnward(count: number): void {
    const { sources, targets } = this.graph;
    if (this.leadsOn.length < this.layerEnd) {
      const known = this.leadsOn;
      this.leadsOn = new Uint8Array(2 * this.layerEnd);
      this.leadsOn.set(known);
    }
    const { leadsOn } = this;
    for (let edge = 0; edge < count; edge++) leadsOn[sources[edge]] |= (sources[edge] - targets[edge]) >>> 31;
  }

  private keepHints(count: number, firstNew: number, next: number): void {
    const { targets, hints, waiting, size } = this.graph;
    if (next - this.firstHinted > (size - next) / 8 + BATCH) {
      this.hints.copyWithin(0, 2 * (next - this.firstHinted), 2 * (firstNew - this.firstHinted));
      this.firstHinted = next;
    }
    const { firstHinted } = this;
    // One more place takes what belongs to no new state, which saves a branch.
    const spare = size - firstHinted;
    // Memory that is never touched costs nothing, whereas an array that is outgrown stays until the next collection.
    if (2 * spare >= this.hints.length)
      this.hints = withRoom(this.hints, (spare < BATCH ? 2 : 16) * (spare + 1));
    const kept = this.hints;
    // Backwards, so that the edge that found a state has the last word.
    for (let edge = count - 1; edge >= 0; edge--) {
      const isOld = (targets[edge] - firstNew) >> 31;
      const at = 2 * (((targets[edge] - firstHinted) & ~isOld) | (spare & isOld));
      kept[at] = hints[edge];
      kept[at + 1] = waiting[edge];
    }
  }

  private countMessages(sent: Int32Array, count: number, firstNew: number): void {
    const { sources, targets, messages } = this.graph;
    this.sent = sent;
    for (let edge = 0, unseen = firstNew; edge < count; edge++) {
      const total = sent[sources[edge]] + messages[edge];
      if (targets[edge] === unseen) unseen++;
      else if (total !== sent[targets[edge]]) this.sentVaries = true;
      if (total > sent[targets[edge]]) sent[targets[edge]] = total;
      if (total > this.mostSent) this.mostSent = total;
    }
    // The heavier of two such runs may go on by an edge that was left out, so the messages must be counted again.
    if (this.sentVaries && this.leftOut > 0) this.graded = false;
    if (this.mostSent >= MAX_SENT)
      throw new LimitReached(`a run sends ${grouped(MAX_SENT)} messages or more`);
  }

  private checkSize(): void {
    const { maxStates } = this.options;
    if (this.graph.size - this.outside > maxStates)
      throw new LimitReached(`more than ${counted(maxStates, "state")} (--max-states)`);
  }
}
