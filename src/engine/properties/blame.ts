// Finds the values that make a predicate of the whole network false, by calling it on made-up states. A value matters if
// changing it alone makes the predicate true. Two separate violations hide each other from that test, so the search
// then undoes all but one of them, by putting values back as they were earlier in the run.
import { LimitReached, wasStopped } from "../../model/base/errors.ts";
import type { Predicate } from "../../model/check.ts";
import { isRecord, show } from "../../model/value/show.ts";
import { isSparse } from "../../model/value/sparse.ts";
import type { View } from "../../model/views.ts";
import type { Code } from "../../usercode/code.ts";
import { guarded, supervision } from "../../usercode/guard.ts";
import { hooks } from "../../usercode/hooks.ts";
import { withFreshCaches } from "./cache-audit.ts";

/** Work is counted in reads and not timed, so that the same failure is always explained in the same way. */
const BUDGET = 1e7;
const [COST_OF_A_CALL, COST_OF_A_CELL] = [1000, 100];
/** A made-up state can send a predicate round a loop for ever, as when it follows parents. */
const [MAX_TICKS_A_CALL, COST_OF_A_TICK] = [500_000, 1 / 8];
/** A cell is tried with so many of the values that other nodes or items have in its place. */
const MAX_PEERS = 8;
/** A large network has many idle nodes. Once so many cells that look alike have not mattered, the rest are skipped. */
const MAX_MISSES = 16;
const MAX_DIFFERENCES = 4;

const ABSENT = Symbol("absent");

type Key = string | number;
/** The made-up values that take the place of some cells' own. */
type Changes = ReadonlyMap<Cell, unknown>;

/** One place in a view, such as `nodes[2].output.term`. */
interface Cell {
  readonly path: readonly Key[];
  readonly parent?: Cell;
  /** What it holds in the failing state, then in earlier ones, and last at the start. */
  readonly values: readonly unknown[];
  readonly parts: Map<Key, Cell>;
  /** What the predicate is given for the failing state, and for a step also for the state before. */
  readonly standIns: unknown[];
}

/** `views` go back from the failing state to the start. Gives nothing unless the values are shown to be enough. */
export function valuesThatMatter(
  predicate: Predicate,
  code: Code,
  views: readonly unknown[],
  isStep: boolean,
): { path: readonly Key[]; value: unknown }[] {
  // If a made-up state led it to change a variable, the audit of purity would overrule the verdict.
  if (code.writesOutside) return [];
  const { hasComparedObjects, hasComparedStored } = hooks;
  const call: Predicate = (...given) => withFreshCaches(code.maps, () => predicate(...given));
  try {
    const trials = new Trials(call, views, isStep);
    supervision.trial = trials;
    return new Blame(trials).find().map(({ path, values }) => ({ path, value: values[0] }));
  } catch (error) {
    if (error instanceof LimitReached || wasStopped(error)) return [];
    throw error;
  } finally {
    supervision.trial = undefined;
    Object.assign(hooks, { hasComparedObjects, hasComparedStored });
  }
}

class Blame {
  private readonly marked = new Set<Cell>();
  /** The marked cells and those that hold them. */
  private readonly involved = new Set<Cell | undefined>();
  /** If adding 3 to one term mends a sum, so does adding 3 to any other. So each such amount is tried on all numbers. */
  private readonly differences = new Set<number>();

  constructor(private readonly trials: Trials) {}

  find(): Cell[] {
    if (this.trials.ask(new Map()) !== false) return [];
    this.markWithin(new Map());
    // The marks are enough once the predicate stays false with everything else put back to the start.
    while (this.marked.size === 0 || this.trials.ask(this.putBack(-1)) !== false) {
      const [repair, { size }] = [this.leastRepair(), this.marked];
      for (const cell of repair.keys()) this.markWithin(without(repair, cell));
      if (this.marked.size === size) return [];
    }
    return [...this.marked];
  }

  /** Marks each value whose change, on top of these changes, turns the predicate from false to true. */
  private markWithin(changes: Changes): void {
    const { trials, differences } = this;
    const reads = new Set<Cell>();
    if (trials.ask(changes, reads) !== false) return;
    // A field explains more than the object that holds it. It is read later, so this order tries it first.
    const cells = [...reads].filter((cell) => !changes.has(cell)).reverse();
    const shifted = ({ values: [own] }: Cell) =>
      typeof own === "number" ? [...differences].flatMap((by) => [own + by, own - by]) : [];
    const ofLeaves = (cell: Cell) => (cell.parts.size === 0 ? trials.optionsOf(cell) : []);
    const ofWholes = (cell: Cell) => (cell.parts.size > 0 ? trials.optionsOf(cell) : []);
    for (const optionsOf of [ofLeaves, shifted, ofWholes]) {
      const misses = new Map<string, number>();
      for (const cell of cells) {
        const look = lookOf(cell);
        const missed = misses.get(look) ?? 0;
        if (missed === MAX_MISSES || this.isCovered(cell)) continue;
        const others = optionsOf(cell);
        const found = others.findIndex((value) => trials.ask(new Map(changes).set(cell, value)));
        misses.set(look, found < 0 ? missed + 1 : -Infinity);
        if (found < 0) continue;
        this.marked.add(cell);
        for (const each of lineOf(cell)) this.involved.add(each);
        const [own, other] = [cell.values[0], others[found]];
        if (typeof own === "number" && typeof other === "number" && differences.size < MAX_DIFFERENCES)
          differences.add(Math.abs(other - own));
      }
    }
  }

  /** Whether the cell is marked, holds a marked one, or is part of one. */
  private isCovered(cell: Cell): boolean {
    return this.involved.has(cell) || lineOf(cell).some((each) => this.marked.has(each));
  }

  /** A least set of values that make the predicate true when put back to the latest state in which it was. */
  private leastRepair(): Changes {
    for (let time = 1; time < this.trials.root.values.length; time++) {
      let repair = this.putBack(time);
      if (!this.trials.ask(repair)) continue;
      for (const cell of [...repair.keys()])
        if (this.trials.ask(without(repair, cell))) repair = without(repair, cell);
      return repair;
    }
    return new Map();
  }

  /** Puts back what the predicate reads, until it reads nothing new. Marked values and their nodes stay as they are. */
  private putBack(time: number): Changes {
    const changes = new Map<Cell, unknown>();
    for (let size = -1; size < changes.size; ) {
      const reads = new Set<Cell>();
      size = changes.size;
      this.trials.ask(changes, reads);
      for (const cell of reads) {
        const then = cell.values.at(time);
        const node = cell.path[0] === "nodes" ? lineOf(cell).at(-3) : cell;
        if (then === ABSENT || this.involved.has(node) || this.isCovered(cell)) continue;
        if (outlineOf(then) !== outlineOf(cell.values[0])) changes.set(cell, then);
      }
    }
    return changes;
  }
}

/** Calls a predicate on stand-ins for its views, whose getters note each read and give any changed value. */
class Trials {
  readonly root: Cell;
  private left = BUDGET;
  private ticks = 0;
  private changes: Changes = new Map();
  private reads: Set<Cell> | undefined;
  /** A predicate may sort the lists in its view, so each call has its own. */
  private readonly lists = new Map<unknown, unknown[]>();
  private readonly peers = new Map<string, { all: unknown[]; distinct?: unknown[] }>();

  constructor(
    private readonly predicate: Predicate,
    views: readonly unknown[],
    private readonly isStep: boolean,
  ) {
    this.root = { path: [], values: views, parts: new Map(), standIns: [] };
  }

  /** A predicate that throws on a made-up state has no answer there. */
  ask(changes: Changes, reads?: Set<Cell>): boolean | undefined {
    this.spend(COST_OF_A_CALL + changes.size);
    [this.changes, this.reads, this.ticks] = [changes, reads, 0];
    this.lists.clear();
    try {
      const views = (this.isStep ? [1, 0] : [0]).map((time) => this.read(this.root, time));
      const answer = guarded(this.predicate, ...(views as [unknown]));
      return typeof answer === "boolean" ? answer : undefined;
    } catch (error) {
      if (error instanceof LimitReached || wasStopped(error)) throw error;
      return undefined;
    } finally {
      // The predicate may have caught the error that ended the budget.
      this.spend(0);
    }
  }

  ticked(ticks: number): void {
    this.spend(ticks * COST_OF_A_TICK);
    this.ticks += ticks;
    if (this.ticks > MAX_TICKS_A_CALL) throw new RangeError("too many ticks");
  }

  /** What else the cell has held in the run, and what other nodes or items have held in its place. */
  optionsOf(cell: Cell): unknown[] {
    const peers = this.peersOf(cell);
    peers.distinct ??= distinct(peers.all).slice(0, MAX_PEERS);
    return distinct([...cell.values, ...peers.distinct]).slice(1);
  }

  private peersOf({ path, parent, values }: Cell): { all: unknown[]; distinct?: unknown[] } {
    if (parent === undefined) return { all: [...values] };
    const key = path[path.length - 1];
    const pattern = patternOf(path);
    const partsIn = (whole: unknown) =>
      typeof key === "number" && Array.isArray(whole) ? Object.values(whole) : [partOf(whole, key)];
    const peers = this.peers.get(pattern) ?? { all: [...new Set(this.peersOf(parent).all.flatMap(partsIn))] };
    this.peers.set(pattern, peers);
    return peers;
  }

  private spend(work: number): void {
    this.left -= work;
    if (this.left < 0) throw new LimitReached("the failure is too large to explain");
  }

  private read(cell: Cell, time: number): unknown {
    this.spend(1);
    if (this.reads && isValue(cell)) this.reads.add(cell);
    if (this.changes.has(cell)) return this.changes.get(cell);
    cell.standIns[time] ??= this.standInFor(cell, time);
    const standIn = cell.standIns[time];
    const isOwnList = Array.isArray(standIn) && !Object.isFrozen(cell.values[time]);
    return isOwnList ? this.listOnce(standIn, () => [...standIn]) : standIn;
  }

  private listOnce(key: unknown, list: () => unknown[]): unknown[] {
    return this.lists.get(key) ?? (this.lists.set(key, list()).get(key) as unknown[]);
  }

  private standInFor(cell: Cell, time: number): unknown {
    const whole = cell.values[time];
    const keys = keysIn(whole, cell.path);
    if (keys === undefined) return whole;
    this.spend(COST_OF_A_CELL * keys.length);
    const fields: PropertyDescriptorMap = Object.getOwnPropertyDescriptors(whole);
    for (const key of keys.filter((each) => Object.hasOwn(fields, each))) {
      let part: Cell | undefined;
      // The part is made only when it is read, since a view refuses some reads.
      const get = () => {
        part ??= partAt(cell, key);
        return this.read(part, time);
      };
      fields[key] = { get, enumerable: fields[key].enumerable };
    }
    if (cell === this.root && Object.hasOwn(fields, "nodes")) {
      const nodes = () => this.read(partAt(cell, "nodes"), time) as View["nodes"];
      for (const [list, field] of NODE_LISTS) {
        const get = () => this.listOnce(get, () => nodes().map((node) => node[field]));
        fields[list] = { get, enumerable: true };
      }
    }
    return Object.defineProperties(
      Array.isArray(whole) ? [] : Object.create(Object.getPrototypeOf(whole)),
      fields,
    );
  }
}

/** These lists of a view show the same cells as its `nodes`. */
const NODE_LISTS = [
  ["outputs", "output"],
  ["states", "state"],
  ["crashed", "crashed"],
] as const;

/** The keys of the parts that can change during a run. A set or a map is taken as a whole. */
function keysIn(whole: unknown, path: readonly Key[]): Key[] | undefined {
  if (path.length === 0) return ["nodes", "channels", "history", "state"];
  if (path.length === 2 && path[0] === "nodes") return ["state", "output", "crashed", "awake", "sending"];
  if (path.length === 2 && path[0] === "channels") return ["messages"];
  return ownKeysIn(whole);
}

function ownKeysIn(whole: unknown): Key[] | undefined {
  if (Array.isArray(whole)) return isSparse(whole) ? undefined : [...whole.keys()];
  return isRecord(whole) ? Object.keys(whole) : undefined;
}

/** Whether a mark on the cell would explain something. A list of nodes, a machine's whole state or "not crashed" would not. */
function isValue({ path: [first, ...rest], values: [own] }: Cell): boolean {
  if (own === ABSENT || (first === "nodes" && rest[1] === "crashed" && !own)) return false;
  return first === "history" || rest.length > (first === "state" ? 0 : 1);
}

function partAt(parent: Cell, key: Key): Cell {
  const { path, values, parts } = parent;
  if (!parts.has(key)) {
    const own = values.map((whole) => partOf(whole, key));
    parts.set(key, { path: [...path, key], parent, values: own, parts: new Map(), standIns: [] });
  }
  return parts.get(key) as Cell;
}

function partOf(whole: unknown, key: Key): unknown {
  return typeof whole === "object" && whole && Object.hasOwn(whole, key) ? Reflect.get(whole, key) : ABSENT;
}

/** The cell, and then those that hold it, out to the view. */
function lineOf(cell: Cell | undefined): Cell[] {
  return cell ? [cell, ...lineOf(cell.parent)] : [];
}

/** A text to compare values by. An object gives only its keys, since each of its parts is a cell of its own. */
function outlineOf(value: unknown): string {
  const keys = ownKeysIn(value);
  return keys ? `${Array.isArray(value)} ${JSON.stringify(keys)}` : show(value);
}

/** A path without its indices, which the same field of all nodes or items shares. */
function patternOf(path: readonly Key[]): string {
  return JSON.stringify(path.map((key) => (typeof key === "number" ? 0 : key)));
}

/** Two cells look alike if they have the same pattern and value, and so do the fields that were read beside them. */
function lookOf(cell: Cell): string {
  const { path, parent } = cell;
  const beside = parent && parent.parts.size <= MAX_MISSES ? [...parent.parts.values()] : [];
  const seen = [cell, ...beside].filter(isValue).map(({ values }) => outlineOf(values[0]));
  return patternOf(path) + seen.join();
}

function distinct(values: readonly unknown[]): unknown[] {
  const present = [...new Set(values)].filter((value) => value !== ABSENT);
  return [...new Map(present.map((value) => [outlineOf(value), value])).values()];
}

function without(changes: Changes, cell: Cell): Changes {
  return new Map([...changes].filter(([other]) => other !== cell));
}
