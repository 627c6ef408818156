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
const GROUP_SIZE = 4;

/** An enabled step that changes something. */
interface Moving {
  readonly changes: readonly Change[];
  /** It stands for the step in a sleep set, and is 0 where there are no bits left. */
  readonly bit: number;
  /** The signatures of the cells that it reads or writes, and of those that it changes. */
  readonly touches: number;
  readonly alters: number;
}

/** What a group of steps does in a state. */
interface Summary {
  readonly moving: readonly Moving[];
  /** How many outcomes the other steps have. They all lead back to the same state. */
  readonly idle: number;
  /** Whether a step that is not optional is enabled. */
  readonly isOwed: boolean;
}

/** Steps that are looked up together. Those of one process tend to read the same cells, such as its next line. */
interface Group {
  readonly steps: readonly { readonly known: Known; readonly bit: number }[];
  readonly learned: Learned<Summary>;
}

export class ActionExpander {
  private readonly groups: Group[] = [];
  /** The actions whose `each` is a function, so that their steps are in no group. */
  private readonly listers: Known[];
  private readonly moving: Moving[] = [];

  constructor(private readonly system: ActionSystem) {
    const byProcess = new Map<string | undefined, Known[]>();
    for (const known of system.actions.flatMap(({ fixed }) => fixed ?? []))
      byProcess.set(known.step.process, [...(byProcess.get(known.step.process) ?? []), known]);
    let count = 0;
    for (const [process, all] of byProcess) {
      const steps = all.map((known) => ({ known, bit: 2 ** count < IDLED ? 2 ** count++ : 0 }));
      while (steps.length > 0)
        this.groups.push({
          steps: steps.splice(0, process ? Infinity : GROUP_SIZE),
          learned: new Learned(system.root),
        });
    }
    this.listers = system.actions.filter(({ fixed }) => fixed === undefined);
  }

  /**
   * Two steps commute if neither changes what the other touches. The one that comes first here is then asleep after the
   * other. Of the steps that change nothing one at most is built, since it closes the same cycle as all of them.
   */
  expand(state: Int32Array, sink: Sink, sleepSet: number): number {
    const { groups, listers, moving, system } = this;
    let count = 0;
    let idle = 0;
    for (let g = 0; g < groups.length; g++) {
      const summary = groups[g].learned.find(state) ?? this.summarize(groups[g], state);
      idle += summary.idle;
      for (let i = 0; i < summary.moving.length; i++) moving[count++] = summary.moving[i];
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
      for (let c = 0; c < changes.length; c++) emit(changes[c], state, sink, (commuting & covered) | idled);
      covered |= bit;
    }
    for (let l = 0; l < listers.length; l++)
      for (const step of system.stepsOf(listers[l], state))
        for (const change of system.changesOf(step, state)) emit(change, state, sink, idled);
    if (idle === 0 || (sleepSet & IDLED) !== 0) return leftOut;
    sink.begin();
    sink.end(0);
    return leftOut - 1;
  }

  mayEnd(state: Int32Array): boolean {
    const { groups, listers, system } = this;
    for (let g = 0; g < groups.length; g++)
      if ((groups[g].learned.find(state) ?? this.summarize(groups[g], state)).isOwed) return false;
    const isEnabled = (action: Known) =>
      system.stepsOf(action, state).some((each) => system.guardOf(each, state));
    return listers.every((action) => action.step.action.optional || !isEnabled(action));
  }

  /** Goes through a group's steps one by one. If all of them have been learned, the group learns the sum. */
  private summarize({ steps, learned }: Group, state: Int32Array): Summary {
    const { all } = this.system.root;
    const summary = { moving: [] as Moving[], idle: 0, isOwed: false };
    const touched: Cell[] = [];
    let isKnown = true;
    for (const { known, bit } of steps) {
      const changes = this.system.changesOf(known, state);
      summary.isOwed ||= changes.length > 0 && !known.step.action.optional;
      const guardReads = known.hasGuard ? known.when.reads : NO_CELLS;
      const runReads = changes === DISABLED ? NO_CELLS : known.run.reads;
      if (guardReads === undefined || runReads === undefined) {
        isKnown = false;
        if (changes.length > 0) summary.moving.push({ changes, bit, touches: -1, alters: -1 });
        continue;
      }
      const cells = [...guardReads, ...runReads];
      let alters = 0;
      for (const { writes } of changes) {
        for (let i = 0; i < writes.length; i += 3) {
          const [place, mask] = [all[writes[i]], writes[i + 1]];
          const altered = (state[place.slot] & mask) ^ writes[i + 2];
          cells.push(place.bitsAt(mask));
          if (altered !== 0) alters |= place.bitsAt(altered).signature;
        }
      }
      const touches = cells.reduce((bits, { signature }) => bits | signature, 0);
      if (alters === 0) summary.idle += changes.length;
      else summary.moving.push({ changes, bit, touches, alters });
      touched.push(...cells);
    }
    if (isKnown && learned.wantsLesson()) learned.add(state, touched, summary);
    return summary;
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
