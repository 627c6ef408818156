import { withRoom } from "../../model/base/arrays.ts";
import { lowestBit } from "../../model/base/bits.ts";
import type { ActionSystem, Known } from "./action-system.ts";
import { Learned } from "./learned-reads.ts";
import type { Cell, Writes } from "./split-state.ts";
import { type PackedSink, type PackedState, SAME_NODES, UNTOLD } from "./system.ts";

/** How many units get a bit of their own in a sleep set. */
const SLEEP_BITS = 29;
/** In a sleep set: the search has been given a step that changes nothing, so it already knows that there is a cycle. */
const IDLED = 1 << SLEEP_BITS;
/** All further units share this bit. The search clears it from every sleep set, so they never sleep. */
const NEVER_ASLEEP = SAME_NODES;
/** Steps that belong to no process are put in groups of this size. */
const GROUP_SIZE = 2;
/** How many bits a set of waiting groups has. Where there are more groups, they share those bits. */
const WAITING_BITS = 31;

/** Steps that are looked up together. Those of one process tend to read the same cells, such as its next line. */
interface Group {
  /** Its steps, or else the action whose `each` lists them. */
  readonly steps: readonly Known[];
  readonly lister: Known | undefined;
  readonly bit: number;
  readonly firstUnit: number;
  /** The bits of its units. */
  units: number;
  readonly learned: Learned<Summary>;
  /** By slot: the bits that its guards have read in any state in which it was blocked. */
  readonly watched: Int32Array;
  /** The most outcomes that it has had. */
  most: number;
  /** What it does in the state in hand, if it is among the `found`. */
  summary: Summary | undefined;
}

/** The steps of one group that share a bit of the sleep set. If there are enough bits, each step is a unit. */
interface Unit {
  readonly group: Group;
  readonly bit: number;
  /** By slot: the bits that its steps have ever read or written, and those that they have changed. */
  readonly touched: Int32Array;
  readonly altered: Int32Array;
  /** The units that commute with it: so far, neither has changed a bit that the other touches. */
  commutes: number;
  /** The units of each group that it leaves alone: so far, it has changed no bit that the group touches. */
  spares: number;
  /** The blocked groups that it may enable. */
  wakes: number;
}

/** What a group of steps does in a state. */
class Summary {
  /** Its outcomes that change something are in `outcomes`, between `from` and here. */
  to: number;
  /** The bits of the units that are enabled. */
  units = 0;
  /** How many outcomes it has in all, and `IDLED` if one of them changes nothing. */
  count = 0;
  idled = 0;
  /** Whether a step that is not optional is enabled. */
  isOwed = false;

  constructor(readonly from: number) {
    this.to = from;
  }
}

/**
 * Makes a machine's successors from the packed words of a state, by flipping the bits that its steps are known to change.
 *
 * Of two units that commute, the one that comes first is asleep after the other. A group rests while all its enabled
 * units are asleep and nothing that it touches changes. Only groups that neither rest nor are blocked are `waiting` to be
 * looked up, and the bits above theirs count the outcomes of those that rest.
 */
export class ActionExpander {
  private readonly groups: Group[] = [];
  private readonly units: Unit[] = [];
  private readonly unitSize: number;
  private readonly groupBits: number;
  /** The layout that `outcomes` is for. */
  private fields: PackedSink["fields"] | undefined;
  /** For each outcome, the number of its unit and then the bits that it flips in each word. */
  private outcomes: Int32Array = new Int32Array(0);
  private end = 0;
  /** Many leaves have the same outcomes, and one summary for them all stays in the processor's cache. */
  private readonly summaries = new Map<string, Summary>();
  /** The numbers of the groups that have something to build in the state in hand. */
  private readonly awake: Int32Array;
  /** The groups that have been looked up in that state. */
  private found = 0;

  constructor(private readonly system: ActionSystem) {
    const byProcess = new Map<string | undefined, Known[]>();
    for (const known of system.actions.flatMap(({ fixed }) => fixed ?? []))
      byProcess.set(known.step.process, [...(byProcess.get(known.step.process) ?? []), known]);
    const lists: Known[][] = [];
    for (const [process, all] of byProcess)
      while (all.length > 0) lists.push(all.splice(0, process ? Infinity : GROUP_SIZE));
    const listers = system.actions.filter(({ fixed }) => fixed === undefined);
    lists.push(...listers.map((action) => [action]));
    const unitsAt = (size: number) => lists.reduce((sum, { length }) => sum + Math.ceil(length / size), 0);
    for (this.unitSize = 1; unitsAt(this.unitSize) > Math.max(SLEEP_BITS, lists.length); ) this.unitSize++;
    for (const steps of lists) this.addGroup(steps, listers.includes(steps[0]) ? steps[0] : undefined);
    this.groupBits = Math.min(lists.length, WAITING_BITS);
    this.awake = new Int32Array(lists.length);
  }

  /** Returns how many outcomes it has only counted. Steps that change nothing make one self-loop, so one of them is enough. */
  expand(sink: PackedSink, sleepSet: number, waiting: number): number {
    const { groups, units, awake, groupBits } = this;
    if (sink.fields !== this.fields) this.forget(sink);
    // A caller that has dropped the sleep set wants the steps of the resting groups too.
    const isTold = waiting >= 0 && (sleepSet !== 0 || waiting >> groupBits === 0);
    let resting = sleepSet & (IDLED - 1);
    let restingCount = isTold ? waiting >> groupBits : 0;
    let leftOut = restingCount;
    let idled = sleepSet & IDLED;
    let busy = 0;
    let count = 0;
    this.found = (isTold ? waiting : -1) & ~(-1 << groupBits);
    for (let rest = this.found; rest !== 0; rest &= rest - 1) {
      for (let g = lowestBit(rest); g < groups.length; g += WAITING_BITS) {
        const group = groups[g];
        const summary = group.learned.findPacked(sink) ?? this.summarize(group, sink);
        group.summary = summary;
        resting &= ~group.units;
        if (summary !== undefined) {
          if (summary.isOwed) sink.goesOn = true;
          leftOut += summary.count;
          idled |= summary.idled;
          if ((summary.units & ~sleepSet) === 0) {
            resting |= summary.units;
            restingCount += summary.count;
            continue;
          }
        }
        busy |= group.bit;
        awake[count++] = g;
      }
    }
    const { outcomes } = this;
    let covered = sleepSet;
    for (let i = 0; i < count; i++) {
      const group = groups[awake[i]];
      const { summary } = group;
      if (summary === undefined) {
        this.system.emitEach(this.stepsOf(group, sink.state), sink.state, sink, idled);
        continue;
      }
      for (let at = summary.from; at < summary.to; at += 1 + sink.words.length) {
        const unit = units[outcomes[at]];
        if ((unit.bit & sleepSet) !== 0) continue;
        const next = this.waitingAfter(unit, resting, restingCount, sink) | busy;
        sink.flip(outcomes, at + 1, (unit.commutes & covered) | idled, next);
        covered |= unit.bit;
        leftOut--;
      }
      if ((summary.units & NEVER_ASLEEP) !== 0) continue;
      covered |= summary.units;
      resting |= summary.units;
      restingCount += summary.count;
      busy &= ~group.bit;
    }
    if (idled === (sleepSet & IDLED)) return leftOut;
    sink.begin();
    sink.end(0);
    return leftOut - 1;
  }

  /**
   * The groups that must be looked up after a unit's step, and above their bits the number of outcomes of the groups that
   * still rest. `resting` has the enabled units of the groups that rest before the step.
   */
  private waitingAfter(unit: Unit, resting: number, restingCount: number, packed: PackedState): number {
    // Where groups share bits, none are left for a count, so no group rests.
    const fits = restingCount >> (WAITING_BITS - this.groupBits) === 0;
    let count = fits ? restingCount : 0;
    let waiting = unit.wakes;
    for (let lost = fits ? resting & ~(unit.commutes & unit.spares) : resting; lost !== 0; ) {
      const { group } = this.units[lowestBit(lost)];
      const own = !fits ? 0 : group.most === 1 ? 1 : this.summaryOf(group, packed)?.count;
      if (own === undefined) return UNTOLD;
      count -= own;
      waiting |= group.bit;
      lost &= ~group.units;
    }
    return waiting | (count << this.groupBits);
  }

  private summaryOf(group: Group, packed: PackedState): Summary | undefined {
    if ((this.found & group.bit) === 0) group.summary = group.learned.findPacked(packed);
    this.found |= group.bit;
    return group.summary;
  }

  private addGroup(steps: readonly Known[], lister: Known | undefined): void {
    const { groups, units, system } = this;
    const bySlot = () => new Int32Array(system.slots);
    const group: Group = {
      steps,
      lister,
      bit: 1 << (groups.length % WAITING_BITS),
      firstUnit: units.length,
      units: 0,
      learned: new Learned(system.root),
      watched: bySlot(),
      most: 0,
      summary: undefined,
    };
    groups.push(group);
    for (let i = 0; i < steps.length; i += this.unitSize) {
      const [bit, all] = [units.length < SLEEP_BITS ? 1 << units.length : NEVER_ASLEEP, IDLED - 1];
      units.push({ group, bit, touched: bySlot(), altered: bySlot(), commutes: all, spares: all, wakes: 0 });
      group.units |= bit;
    }
  }

  private stepsOf({ steps, lister }: Group, state: Int32Array): readonly Known[] {
    return lister ? this.system.stepsOf(lister, state) : steps;
  }

  /** Summaries are made again from what is known of each step, which takes no call. */
  private forget({ fields }: PackedSink): void {
    this.fields = fields;
    this.end = 0;
    this.summaries.clear();
    for (const { learned } of this.groups) learned.forget();
  }

  /** Learns the sum of a group's steps, if that is worth it and all of them have been learned. */
  private summarize(group: Group, packed: PackedState): Summary | undefined {
    const { lister, learned, firstUnit } = group;
    if (!learned.wantsLesson()) return undefined;
    const { state } = packed;
    const summary = new Summary(this.end);
    // Hits in the group's tree never reach its steps' trees, which would otherwise look useless and stop learning.
    lister?.each.grantLesson();
    const steps = this.stepsOf(group, state);
    if (lister && !lister.each.reads) return undefined;
    const touched = [...(lister?.each.reads ?? [])];
    for (const { slot, mask } of touched) this.note(this.units[firstUnit], slot, mask, 0);
    for (let i = 0; i < steps.length; i++) {
      const { step, when, run, hasGuard } = steps[i];
      const number = firstUnit + (lister ? 0 : Math.floor(i / this.unitSize));
      when.grantLesson();
      run.grantLesson();
      const changes = this.system.changesOf(steps[i], state);
      const guardReads = hasGuard ? when.reads : NO_CELLS;
      const runReads = changes.length === 0 ? NO_CELLS : run.reads;
      if (guardReads === undefined || runReads === undefined) return undefined;
      const cells = guardReads.concat(runReads);
      for (const { writes } of changes) {
        // The tree tests what is written too, so that a leaf knows which bits change.
        for (let w = 0; w < writes.length; w += 3)
          cells.push(this.system.root.all[writes[w]].bitsAt(writes[w + 1]));
        if (!this.addOutcome(summary, number, writes, packed)) return undefined;
        summary.isOwed ||= !step.action.optional;
      }
      for (const { slot, mask } of cells) this.note(this.units[number], slot, mask, 0);
      touched.push(...cells);
    }
    if (summary.count === 0) for (const cell of touched) this.watch(group, cell);
    group.most = Math.max(group.most, summary.count);
    const { units, count, isOwed, from, to } = summary;
    const key = `${units} ${count} ${isOwed} ${this.outcomes.subarray(from, to)}`;
    const known = this.summaries.get(key) ?? summary;
    this.summaries.set(key, known);
    if (known === summary) this.end = to;
    learned.add(state, touched, known);
    return known;
  }

  /** Returns false if a value is too large for its field. The step is then built by `set`, which widens the layout. */
  private addOutcome(
    summary: Summary,
    number: number,
    writes: Writes,
    { fields, words, state }: PackedState,
  ): boolean {
    const [unit, at] = [this.units[number], summary.to];
    const end = at + 1 + words.length;
    this.outcomes = withRoom(this.outcomes, end).fill(0, at, end);
    this.outcomes[at] = number;
    for (let w = 0; w < writes.length; w += 3) {
      const { word, shift, mask } = fields[writes[w]];
      const flips = (state[writes[w]] & writes[w + 1]) ^ writes[w + 2];
      if (flips > mask) return false;
      if (flips !== 0) summary.to = end;
      this.outcomes[at + 1 + word] |= flips << shift;
      this.note(unit, writes[w], flips, flips);
    }
    summary.count++;
    summary.units |= unit.bit;
    if (summary.to === at) summary.idled = IDLED;
    return true;
  }

  private note(unit: Unit, slot: number, touched: number, altered: number): void {
    if (((touched & ~unit.touched[slot]) | (altered & ~unit.altered[slot])) === 0) return;
    unit.touched[slot] |= touched;
    unit.altered[slot] |= altered;
    for (const other of this.units) {
      if (other.touched[slot] & altered) disturbs(unit, other);
      if (other.altered[slot] & touched) disturbs(other, unit);
      if (other.group.watched[slot] & altered) unit.wakes |= other.group.bit;
    }
  }

  private watch({ watched, bit }: Group, { slot, mask }: Cell): void {
    if ((mask & ~watched[slot]) === 0) return;
    watched[slot] |= mask;
    for (const unit of this.units) if (unit.altered[slot] & mask) unit.wakes |= bit;
  }
}

function disturbs(writer: Unit, reader: Unit): void {
  writer.commutes &= ~reader.bit;
  reader.commutes &= ~writer.bit;
  writer.spares &= ~reader.group.units;
}

const NO_CELLS: readonly Cell[] = [];
