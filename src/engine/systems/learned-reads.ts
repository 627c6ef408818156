// A pure function gives the same result in all states that agree on what it read. So a call is made a second time, on
// a state that notes what is read and written, and its result is kept in a tree that branches on those reads.
import { LimitReached } from "../../model/base/errors.ts";
import { objectsIn } from "../../model/value/containers.ts";
import { show } from "../../model/value/show.ts";
import type { Code } from "../../usercode/code.ts";
import { hooks } from "../../usercode/hooks.ts";
import type { Cell, Place } from "./split-state.ts";

/** Whether the code is known to use nothing that could tell a proxy from the object that it stands for. */
export function mayLearnReads({ isOrdinary, isPartial, usesImmer }: Code): boolean {
  return isOrdinary && !isPartial && !usesImmer;
}

/** The cells that calls have touched. Either set may have too many, but never too few. */
export class Accesses {
  readonly reads = new Set<Cell>();
  readonly writes = new Set<Cell>();
  private readonly assigned = new Set<Cell>();
  /** The objects that may end up in the next state other than as a proxy in its own place. */
  private readonly loose: unknown[] = [];

  constructor(private readonly state: Int32Array) {}

  /** Calls a function on a copy of the state. A proxy that it moves elsewhere is read in full afterwards. */
  during<T>(root: Place, call: (state: unknown) => T): T {
    const copy = this.copyAt(root);
    const result = call(copy);
    if (result !== copy) objectsIn(result);
    for (const object of this.loose.splice(0)) objectsIn(object);
    return result;
  }

  /** The reads, less those of a shape that follow from another: only a place of the usual shape has parts that are not 0. */
  get decisive(): Cell[] {
    const reads = [...this.reads];
    const filled = reads.filter(({ slot, mask }) => (this.state[slot] & mask) !== 0);
    return reads.filter((cell) => !filled.some(({ slot }) => slot > cell.slot && slot < (cell as Place).end));
  }

  /** The change that leads to `after`, as triples of a slot, the bits of it that are replaced, and their new values. */
  writesOf(after: Int32Array): number[] {
    const masks = new Map<number, number>();
    for (const cell of this.writes) {
      const { slot, mask } = cell;
      if (!this.reads.has(cell) || after[slot] !== this.state[slot])
        masks.set(slot, (masks.get(slot) ?? 0) | mask);
    }
    return [...masks].flatMap(([slot, mask]) => [slot, mask, after[slot] & mask]);
  }

  /** For a story: what was read, as in `turn = 0`, and what was written, as in `turn := 1`. */
  inWords({ all }: Place, after: Int32Array): { read: string[]; wrote: string[] } {
    const words = (cells: Iterable<Cell>, state: Int32Array, sign: string) =>
      [...cells].flatMap(({ slot, mask, path }) => {
        if (mask !== -1) return `${path} ${sign} ${(state[slot] & mask) !== 0}`;
        const isValue =
          all[slot].kind === "set"
            ? this.reads.has(all[slot + 1]) || this.writes.has(all[slot])
            : state[slot] !== 0;
        return isValue && all[slot - 1]?.path !== path
          ? `${path || "state"} ${sign} ${show(all[slot].read(state, true))}`
          : [];
      });
    // An object that was handed out counts as written, since it may have been edited.
    const isWritten = (cell: Cell) =>
      this.assigned.has(cell) ||
      all
        .slice(cell.slot, all[cell.slot].end)
        .some(({ slot }) => (after[slot] ^ this.state[slot]) & cell.mask);
    return {
      read: words(this.reads, this.state, "="),
      wrote: words([...this.writes].filter(isWritten), after, ":="),
    };
  }

  private copyAt(place: Place): unknown {
    this.reads.add(place);
    if (this.state[place.slot] === 0)
      return place.kind === "set" ? this.setAt(place) : this.containerAt(place);
    const value = place.read(this.state, false);
    if (Object(value) === value) this.replace(place, value);
    return value;
  }

  replace(place: Place, value?: unknown): void {
    for (const each of place.all.slice(place.slot, place.end)) this.writes.add(each);
    this.loose.push(value);
  }

  touchAll(place: Place): void {
    for (const each of place.all.slice(place.slot, place.end)) this.reads.add(each);
    this.replace(place);
  }

  private containerAt(place: Place): object {
    const target: Record<PropertyKey, unknown> = place.kind === "array" ? Object([]) : {};
    for (const key of place.keys) target[key] = undefined;
    const partAt = (key: PropertyKey) => place.parts[place.keys.indexOf(key as string)];
    const unread = new Set<PropertyKey>(place.keys);
    const filled = (key: PropertyKey) => {
      if (unread.delete(key)) target[key] = this.copyAt(partAt(key));
      return target;
    };
    const reshaped = () => {
      place.keys.forEach(filled);
      this.touchAll(place);
      return target;
    };
    return new Proxy(target, {
      get: (_, key) => filled(key)[key],
      getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(filled(key), key),
      set: (_, key, value) => {
        const part = partAt(key);
        unread.delete(key);
        this.assigned.add(part);
        this.replace(part ?? place, value);
        return Reflect.set(part ? target : reshaped(), key, value);
      },
      defineProperty: (_, key, field) => {
        this.replace(place, field.value);
        return Reflect.defineProperty(reshaped(), key, field);
      },
      deleteProperty: (_, key) => Reflect.deleteProperty(reshaped(), key),
    });
  }

  private setAt(place: Place): object {
    const set = place.read(this.state, false) as Set<unknown>;
    const get = (_: object, key: PropertyKey) => {
      const member = Reflect.get(set, key);
      if (key !== "has" && key !== "add" && key !== "delete") {
        this.touchAll(place);
        return typeof member === "function" ? member.bind(set) : member;
      }
      return (item: unknown) => {
        const cell = place.cellOf(item);
        if (cell === undefined) {
          this.touchAll(place);
          this.loose.push(item);
        }
        if (cell && key !== "add") this.reads.add(cell);
        if (cell && key !== "has") this.writes.add(cell);
        const result = set[key](item);
        return result === set ? proxy : result;
      };
    };
    const proxy: object = new Proxy(set, { get });
    return proxy;
  }
}

/** What some calls touch. `calls` says whether they did as the plain ones had. If not, or if one throws, nothing is known. */
export function traced(state: Int32Array, calls: (accesses: Accesses) => boolean): Accesses | undefined {
  const accesses = new Accesses(state);
  try {
    return calls(accesses) ? accesses : undefined;
  } catch (error) {
    if (error instanceof LimitReached) throw error;
    return undefined;
  } finally {
    // The plain calls have been audited for what they compare.
    hooks.hasComparedObjects = hooks.hasComparedStored = false;
  }
}

/** A leaf has a result, and any other node a child for each value of its cell. */
class Node<Result> {
  readonly children: Node<Result>[] = [];

  constructor(
    readonly slot: number,
    readonly mask: number,
    readonly shift: number,
    readonly result?: Result,
  ) {}
}

/** A call that is learned costs as much as dozens of plain ones. So many are free, and the rest must be earned. */
const FREE_LESSONS = 64;
const [HITS_A_LESSON, MISSES_A_LESSON] = [4, 1024];
const MAX_NODES = 100_000;

/** The results of one function, by what it read. */
export class Learned<Result> {
  private root: Node<Result> | undefined;
  private hits = 0;
  private misses = 0;
  private lessons = 0;
  private nodes = 0;

  find(state: Int32Array): Result | undefined {
    let node = this.root;
    while (node !== undefined && node.mask !== 0)
      node = node.children[(state[node.slot] & node.mask) >> node.shift];
    if (node === undefined) return undefined;
    this.hits++;
    return node.result;
  }

  /** Call it after each miss. A function that reads nearly everything seldom hits, and so soon stops being learned. */
  learn(state: Int32Array, result: Result, calls: (accesses: Accesses) => boolean): void {
    const earned = FREE_LESSONS + this.hits / HITS_A_LESSON + ++this.misses / MISSES_A_LESSON;
    if (this.lessons >= earned || this.nodes >= MAX_NODES) return;
    this.lessons++;
    const accesses = traced(state, calls);
    if (accesses) this.add(state, accesses.decisive, result);
  }

  /** The path to the new leaf tests each of the `reads`, so the result is right for every state that gets there. */
  private add(state: Int32Array, reads: readonly Cell[], result: Result): void {
    const branch = ({ slot, mask, shift }: Node<Result>) => (state[slot] & mask) >> shift;
    const path: Node<Result>[] = [];
    for (let node = this.root; node !== undefined; node = node.children[branch(node)]) path.push(node);
    const known = path.length;
    for (const { slot, mask, shift } of reads)
      if (!path.some((node) => node.slot === slot && node.mask === mask))
        path.push(new Node(slot, mask, shift));
    path.push(new Node(0, 0, 0, result));
    for (let i = Math.max(known, 1); i < path.length; i++)
      path[i - 1].children[branch(path[i - 1])] = path[i];
    this.root = path[0];
    this.nodes += path.length - known;
  }
}
