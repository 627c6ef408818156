import { lowestBit } from "../../model/base/bits.ts";
import type { Choice, Thrown } from "../../usercode/program.ts";
import type { ActionSystem, Known } from "./action-system.ts";
import { Learned } from "./learned-reads.ts";
import type { Cell } from "./split-state.ts";
import { NO_NODE, SAME_NODES, type Sink } from "./system.ts";

/** One outcome of a step. */
export interface Change {
  /** Triples of a slot, the bits of it that are replaced, and their new values. */
  readonly writes: readonly number[];
  readonly thrown: Thrown | undefined;
  readonly choices?: readonly Choice[];
}

export const DISABLED: readonly Change[] = [];

/** In a sleep set: the search has been given a step that changes nothing, so it already knows that there is a cycle. */
const IDLED = SAME_NODES >> 1;
/** Steps that are no process's are looked up so many at a time. */
const GROUP_SIZE = 2;
/** A set of waiting groups has so many bits. Further groups share them. */
const WAITING_BITS = 31;

/** An enabled step that changes something. */
interface Moving {
  readonly changes: readonly Change[];
  /** It stands for the step in a sleep set, and is 0 where there are no bits left. */
  readonly bit: number;
  /** The signatures of the cells that it reads or writes, and of those that it changes. */
  readonly touches: number;
  readonly alters: number;
  /** The groups that it may enable, and the expander's `version` when that was worked out. */
  wakes: number;
  version: number;
}

/** What a group of steps does in a state. */
interface Summary {
  readonly moving: readonly Moving[];
  /** How many outcomes the other steps have. They all lead back to the same state. */
  readonly idle: number;
  /** Whether a step that is not optional is enabled. */
  readonly isOwed: boolean;
  /** Whether no step is enabled, and none will be until a watched cell changes. */
  readonly isBlocked: boolean;
}

/** Steps that are looked up together. Those of one process tend to read the same cells, such as its next line. */
interface Group {
  readonly steps: readonly Known[];
  /** The number of its first step among those of all groups. */
  readonly first: number;
  readonly learned: Learned<Summary>;
  /** By slot: the bits that its guards have read in any state in which it was blocked. */
  readonly watched: Int32Array;
}

export class ActionExpander {
  private readonly groups: Group[] = [];
  /** The actions whose `each` is a function, so that their steps are in no group. */
  private readonly listers: Known[];
  private readonly moving: Moving[] = [];
  /** It goes up whenever a group watches more. */
  private version = 1;

  constructor(private readonly system: ActionSystem) {
    const byProcess = new Map<string | undefined, Known[]>();
    for (const known of system.actions.flatMap(({ fixed }) => fixed ?? []))
      byProcess.set(known.step.process, [...(byProcess.get(known.step.process) ?? []), known]);
    let first = 0;
    for (const [process, all] of byProcess) {
      while (all.length > 0) {
        const steps = all.splice(0, process ? Infinity : GROUP_SIZE);
        this.groups.push({
          steps,
          first,
          learned: new Learned(system.root),
          watched: new Int32Array(system.slots),
        });
        first += steps.length;
      }
    }
    this.listers = system.actions.filter(({ fixed }) => fixed === undefined);
  }

  /**
   * Two steps commute if neither changes what the other touches. The one that comes first here is then asleep after the
   * other. Of the steps that change nothing one at most is built, since it closes the same cycle as all of them.
   * A group that is not `waiting` was blocked before the last step, which changed nothing that it watches.
   */
  expand(state: Int32Array, sink: Sink, sleepSet: number, waiting: number): number {
    const { groups, listers, moving, system } = this;
    let count = 0;
    let idle = 0;
    let unblocked = 0;
    const every = ~(-1 << Math.min(groups.length, WAITING_BITS));
    for (let rest = waiting < 0 ? every : waiting & every; rest !== 0; rest &= rest - 1) {
      for (let g = lowestBit(rest); g < groups.length; g += WAITING_BITS) {
        const summary = groups[g].learned.find(state) ?? this.summarize(groups[g], state);
        if (summary?.isBlocked) continue;
        unblocked |= rest & -rest;
        if (summary === undefined) {
          this.emitEach(groups[g].steps, state, sink, sleepSet & IDLED);
          continue;
        }
        idle += summary.idle;
        for (let i = 0; i < summary.moving.length; i++) moving[count++] = summary.moving[i];
      }
    }
    const idled = idle > 0 ? IDLED : sleepSet & IDLED;
    let covered = sleepSet;
    let leftOut = idle;
    for (let i = 0; i < count; i++) {
      const { changes, bit, touches, alters } = moving[i];
      if ((bit & sleepSet) !== 0) {
        leftOut += changes.length;
        continue;
      }
      let commuting = 0;
      for (let j = 0; j < count; j++) {
        const conflicts = (moving[j].touches & alters) | (moving[j].alters & touches);
        // This mask is 0 if there is any conflict. A branch here could not be predicted.
        commuting |= moving[j].bit & ~((conflicts | (0 - conflicts)) >> 31);
      }
      const next = unblocked | this.wokenBy(moving[i]);
      // This repeats `emit`, so that V8 sees only the search's sink here.
      for (let c = 0; c < changes.length; c++) {
        const { writes } = changes[c];
        sink.begin();
        for (let w = 0; w < writes.length; w += 3)
          sink.set(writes[w], (state[writes[w]] & ~writes[w + 1]) | writes[w + 2]);
        sink.end(0, (commuting & covered) | idled, next);
      }
      covered |= bit;
    }
    for (let l = 0; l < listers.length; l++)
      this.emitEach(system.stepsOf(listers[l], state), state, sink, idled);
    if (idle === 0 || (sleepSet & IDLED) !== 0) return leftOut;
    sink.begin();
    sink.end(0);
    return leftOut - 1;
  }

  mayEnd(state: Int32Array): boolean {
    const { groups, listers, system } = this;
    const isOwed = (each: Known) => !each.step.action.optional && system.guardOf(each, state) !== false;
    for (const { learned, steps } of groups)
      if (learned.find(state)?.isOwed ?? steps.some(isOwed)) return false;
    return listers.every(
      (action) => action.step.action.optional || !system.stepsOf(action, state).some(isOwed),
    );
  }

  private emitEach(steps: readonly Known[], state: Int32Array, sink: Sink, hints: number): void {
    for (let i = 0; i < steps.length; i++) {
      const changes = this.system.changesOf(steps[i], state);
      for (let c = 0; c < changes.length; c++) emit(changes[c], state, sink, hints);
    }
  }

  private wokenBy(step: Moving): number {
    if (step.version === this.version) return step.wakes;
    step.version = this.version;
    for (let g = 0; g < this.groups.length; g++)
      for (const { writes } of step.changes)
        for (let i = 0; i < writes.length; i += 3)
          if (this.groups[g].watched[writes[i]] & writes[i + 1]) step.wakes |= 1 << (g % WAITING_BITS);
    return step.wakes;
  }

  /** Learns the sum of a group's steps, if that is worth it and all of them have been learned. */
  private summarize({ steps, first, learned, watched }: Group, state: Int32Array): Summary | undefined {
    if (!learned.wantsLesson()) return undefined;
    const summary = { moving: [] as Moving[], idle: 0, isOwed: false, isBlocked: true };
    let touched = NO_CELLS;
    for (let i = 0; i < steps.length; i++) {
      const { step, when, run, hasGuard } = steps[i];
      // The group takes the hits that would have earned its steps their lessons.
      when.grantLesson();
      run.grantLesson();
      const changes = this.system.changesOf(steps[i], state);
      const guardReads = hasGuard ? when.reads : NO_CELLS;
      const runReads = changes === DISABLED ? NO_CELLS : run.reads;
      if (guardReads === undefined || runReads === undefined) return undefined;
      const cells = guardReads.concat(runReads);
      if (changes !== DISABLED) {
        summary.isBlocked = false;
        summary.isOwed ||= !step.action.optional;
        const moving = this.movingOf(changes, first + i, cells, state);
        if (moving.alters === 0) summary.idle += changes.length;
        else summary.moving.push(moving);
      }
      touched = touched.concat(cells);
    }
    for (let i = 0; i < touched.length && summary.isBlocked; i++) {
      const { slot, mask } = touched[i];
      if (mask & ~watched[slot]) this.version++;
      watched[slot] |= mask;
    }
    learned.add(state, touched, summary);
    return summary;
  }

  /** `cells` has what the step read, and what it writes is added. */
  private movingOf(changes: readonly Change[], number: number, cells: Cell[], state: Int32Array): Moving {
    let alters = 0;
    for (const { writes } of changes) {
      for (let i = 0; i < writes.length; i += 3) {
        const place = this.system.root.all[writes[i]];
        const altered = (state[place.slot] & writes[i + 1]) ^ writes[i + 2];
        cells.push(place.bitsAt(writes[i + 1]));
        if (altered !== 0) alters |= place.bitsAt(altered).signature;
      }
    }
    const touches = cells.reduce((bits, { signature }) => bits | signature, 0);
    return { changes, bit: 2 ** number < IDLED ? 1 << number : 0, touches, alters, wakes: 0, version: 0 };
  }
}

const NO_CELLS: readonly Cell[] = [];

/** No slot is written twice, so it does not matter whether the sink writes into `state`. */
export function emit({ writes, thrown }: Change, state: Int32Array, sink: Sink, hints: number): void {
  if (thrown !== undefined) {
    sink.threw(NO_NODE, thrown);
    return;
  }
  sink.begin();
  for (let i = 0; i < writes.length; i += 3)
    sink.set(writes[i], (state[writes[i]] & ~writes[i + 1]) | writes[i + 2]);
  sink.end(0, hints);
}
