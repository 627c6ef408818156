// A pure function gives the same result in all states that agree on what it read. So a call is made a second time, on
// a state that notes what is read and written, and its result is kept in a tree that branches on those reads.
import { withRoom } from "../../model/base/arrays.ts";
import { LimitReached } from "../../model/base/errors.ts";
import { ABSENT, PairTable } from "../../model/base/pair-table.ts";
import { objectsIn } from "../../model/value/containers.ts";
import type { Code } from "../../usercode/code.ts";
import { hooks } from "../../usercode/hooks.ts";
import { type Cell, Place, type Writes } from "./split-state.ts";
import type { PackedState } from "./system.ts";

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

  /** The writes that lead to `after`, here and in every state that agrees on what was read. */
  writesOf(after: Int32Array): Writes {
    const masks = new Map<number, number>();
    for (const cell of this.writes) {
      const { slot, mask } = cell;
      if (!this.reads.has(cell) || after[slot] !== this.state[slot])
        masks.set(slot, (masks.get(slot) ?? 0) | mask);
    }
    return [...masks].flatMap(([slot, mask]) => [slot, mask, after[slot] & mask]);
  }

  /** For a story: what was read, as in `turn = 0`, and what was written. */
  inWords({ all }: Place, after: Int32Array, show: (value: unknown) => string) {
    const words = (cells: Iterable<Cell>, state: Int32Array) =>
      [...cells].flatMap(({ slot, mask, path }) => {
        if (mask !== -1) return `${path} = ${(state[slot] & mask) !== 0}`;
        const isValue =
          all[slot].kind === "set"
            ? this.reads.has(all[slot + 1]) || this.writes.has(all[slot])
            : state[slot] !== 0;
        return isValue && !all[slot].holdsMembers
          ? `${path || "state"} = ${show(all[slot].read(state, true))}`
          : [];
      });
    // An object that was handed out counts as written, since it may have been edited.
    const isWritten = (cell: Cell) =>
      this.assigned.has(cell) ||
      all
        .slice(cell.slot, all[cell.slot].end)
        .some(({ slot }) => (after[slot] ^ this.state[slot]) & cell.mask);
    return {
      read: words(this.reads, this.state),
      wrote: words([...this.writes].filter(isWritten), after),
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

  private touchAll(place: Place): void {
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

/** A lesson is a traced call, which costs as much as dozens of plain ones. After these first few, hits must earn them. */
const FREE_LESSONS = 64;
/** A lesson whose result cannot be kept is charged as this many further lessons. */
const FINE = 15;
const [HITS_A_LESSON, MISSES_A_LESSON, MISSES_A_HIT] = [4, 4096, 16];
const MAX_NODES = 100_000;

/**
 * A node of a tree says which bits it tests, once for slots and once for packed words: an index with a shift, and then a
 * mask. A child follows for each of the first values of those bits.
 */
const IN_SLOTS = 0;
const IN_WORDS = 2;
const FIRST_CHILD = 4;
const NODE_SIZE = 20;
const SHIFT_BITS = 5;
const INLINE_CHILDREN = NODE_SIZE - FIRST_CHILD;

/** The results of one function, by what it read. */
export class Learned<Result> {
  /** The leaf that was last found or added. */
  private found = 0;
  /** A child is 0 if it is missing, a node's place if it is positive, and a leaf's number inverted if it is negative. */
  private root = 0;
  private tree: Int32Array = new Int32Array(NODE_SIZE);
  private otherChildren: PairTable | undefined;
  /** By leaf, counted from 1, since the table of other children takes the inverse of 0 for "absent". */
  private readonly results: (Result | undefined)[] = [undefined];
  private readonly readsOf: (readonly Cell[] | undefined)[] = [undefined];
  private hits = 0;
  private hitsBefore = 0;
  private missesLeft = MISSES_A_LESSON;
  private lessons = 0;
  private nodes = 0;
  private reshaped = 0;
  /** The layout that the nodes' packed tests are for. */
  private fields: PackedState["fields"] | undefined;

  constructor(
    private readonly places: Place,
    private readonly keepsReads = false,
  ) {}

  find(state: Int32Array): Result | undefined {
    return this.walk(state, IN_SLOTS);
  }

  findPacked({ fields, words }: PackedState): Result | undefined {
    if (fields !== this.fields) this.relocate(fields);
    return this.walk(words, IN_WORDS);
  }

  private walk(state: Int32Array, form: number): Result | undefined {
    if (this.reshaped !== this.places.reshaped) this.forget();
    const { tree } = this;
    let node = this.root;
    while (node > 0) {
      // The inner loop makes no call, so V8 checks the two arrays only once.
      let branch = branchAt(tree, node + form, state);
      while (branch < INLINE_CHILDREN) {
        node = tree[node + FIRST_CHILD + branch];
        if (node <= 0) break;
        branch = branchAt(tree, node + form, state);
      }
      if (node > 0) node = this.childOf(node, branch);
    }
    if (node !== 0) this.hits++;
    this.found = node === 0 ? 0 : ~node;
    return this.results[this.found];
  }

  private relocate(fields: PackedState["fields"]): void {
    this.fields = fields;
    for (let node = 1; node <= this.nodes; node++) this.locate(node * NODE_SIZE);
  }

  /** With `keepsReads`: the cells on which the last result rests, unless it was neither found nor added. */
  get reads(): readonly Cell[] | undefined {
    return this.readsOf[this.found];
  }

  /** Ask it after each miss. A function that reads nearly everything seldom hits, and so soon stops being learned. */
  wantsLesson(): boolean {
    if (--this.missesLeft === 0) {
      // Walking a tree that hits so seldom takes longer than the calls that it saves.
      if ((this.hits - this.hitsBefore) * MISSES_A_HIT < MISSES_A_LESSON) this.clear();
      [this.hitsBefore, this.missesLeft] = [this.hits, MISSES_A_LESSON];
      this.lessons--;
    }
    const isEarned = (this.lessons - FREE_LESSONS) * HITS_A_LESSON < this.hits;
    if (!isEarned || this.nodes + this.lessons >= MAX_NODES) return false;
    this.lessons++;
    return true;
  }

  grantLesson(): void {
    this.hits += HITS_A_LESSON;
  }

  /** Keeps a result for what `calls` read, and says whether it did. */
  learn(state: Int32Array, result: Result, calls: (accesses: Accesses) => boolean): boolean {
    const accesses = traced(state, calls);
    // A result that rests on the whole state is of no use in any other.
    const isOfUse = accesses !== undefined && !this.places.all.every((place) => accesses.reads.has(place));
    if (isOfUse) this.add(state, [...accesses.reads], result);
    else this.lessons += FINE;
    return isOfUse;
  }

  /** The path to the new leaf tests each of the `reads`, so the result is right for every state that gets there. */
  add(state: Int32Array, reads: readonly Cell[], result: Result): void {
    if (this.reshaped !== this.places.reshaped) this.forget();
    // The bits of each slot that the path has tested.
    const tested = new Array<number>(state.length).fill(0);
    let last = 0;
    for (let node = this.root; node > 0; node = this.childOf(node, branchAt(this.tree, node, state))) {
      tested[this.tree[node] >> SHIFT_BITS] |= this.tree[node + 1] << this.tree[node];
      last = node;
    }
    this.tree = withRoom(this.tree, (this.nodes + reads.length + 1) * NODE_SIZE);
    for (const cell of reads) {
      const { slot, shift, mask } = cell;
      // A shape that has never changed need not be tested. Once it does, `find` drops the tree.
      if ((mask & ~tested[slot]) === 0 || (cell instanceof Place && cell.hasKeptShape)) continue;
      tested[slot] |= mask;
      const node = ++this.nodes * NODE_SIZE;
      this.tree[node] = (slot << SHIFT_BITS) | shift;
      this.tree[node + 1] = mask >> shift;
      this.locate(node);
      this.attach(last, node, state);
      last = node;
    }
    if (this.keepsReads) this.readsOf.push(reads);
    this.found = this.results.push(result) - 1;
    this.attach(last, ~this.found, state);
  }

  private locate(node: number): void {
    const { tree, fields } = this;
    if (fields === undefined) return;
    const { word, shift, mask } = fields[tree[node] >> SHIFT_BITS];
    // A cell that lies beyond the bits that its slot has now gets a mask of 0, whatever its shift.
    tree[node + IN_WORDS] = (word << SHIFT_BITS) | ((shift + tree[node]) & 31);
    tree[node + IN_WORDS + 1] = (mask >> tree[node]) & tree[node + 1];
  }

  private attach(parent: number, child: number, state: Int32Array): void {
    const branch = branchAt(this.tree, parent, state);
    if (parent === 0) this.root = child;
    else if (branch < INLINE_CHILDREN) this.tree[parent + FIRST_CHILD + branch] = child;
    else {
      this.otherChildren ??= new PairTable();
      this.otherChildren.add(parent, branch, child);
    }
  }

  forget(): void {
    this.reshaped = this.places.reshaped;
    this.lessons = 0;
    this.clear();
  }

  private clear(): void {
    this.tree.fill(0, 0, (this.nodes + 1) * NODE_SIZE);
    this.root = this.nodes = this.found = 0;
    this.results.length = this.readsOf.length = 1;
    this.otherChildren = undefined;
  }

  private childOf(node: number, branch: number): number {
    if (branch < INLINE_CHILDREN) return this.tree[node + FIRST_CHILD + branch];
    const child = this.otherChildren?.get(node, branch) ?? ABSENT;
    return child === ABSENT ? 0 : child;
  }
}

/** The value of the bits that a node tests. A shift uses only the five low bits of its count. */
function branchAt(tree: Int32Array, test: number, state: Int32Array): number {
  return (state[tree[test] >> SHIFT_BITS] >> tree[test]) & tree[test + 1];
}
