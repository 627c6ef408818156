import { scramble } from "../../model/base/random.ts";
import type { Happening } from "./happening.ts";
import type { Line } from "./log.ts";

/** The tables that all rules use: the system's slots, each node's count of explained lines, and their total. */
export const [SLOTS, POSITIONS, TOTAL, FIRST_FREE] = [0, 1, 2, 3];

/** What may happen next in an explanation of a log. */
export interface Rules {
  /** Each of these changes the progress when it is called. Enough are listed to find an explanation if there is one. */
  moves(): Iterable<() => void>;
  /** The steps that a node could take now, of those that fit `seen`. */
  offers(node: number, seen: Happening): Happening[];
}

/**
 * How far a log is explained, and the state that this has led to, as tables of integers that are 0 by default. A change
 * and its undoing take constant time however full the channels are, which an interned state would not.
 */
export class Progress {
  private readonly tables: Map<number, number>[] = [];
  private readonly trail: number[] = [];
  private readonly hashes = new Int32Array(2);

  /** `lines` has each node's own. */
  constructor(readonly lines: readonly (readonly Line[])[]) {}

  /** A hash of 64 bits. A collision could only hide an explanation, and never make one up. */
  get key(): string {
    return `${this.hashes[0]} ${this.hashes[1]}`;
  }

  get mark(): number {
    return this.trail.length;
  }

  /** A node's first line that is not explained, or a later one. */
  next(node: number, ahead = 0): Line | undefined {
    return this.lines[node][this.get(POSITIONS, node) + ahead];
  }

  /** The nodes that have lines left, in the order of their next ones. */
  unfinished(): number[] {
    const orders = this.lines.map((_, node) => this.next(node)?.order ?? -1);
    return [...orders.keys()].filter((node) => orders[node] >= 0).sort((a, b) => orders[a] - orders[b]);
  }

  advance(node: number): void {
    this.add(POSITIONS, node, 1);
    this.add(TOTAL, 0, 1);
  }

  get(table: number, index: number): number {
    return this.tables[table]?.get(index) ?? 0;
  }

  /** The indices at which a table is not 0. */
  indices(table: number): number[] {
    return [...(this.tables[table]?.keys() ?? [])];
  }

  add(table: number, index: number, amount: number): void {
    this.set(table, index, this.get(table, index) + amount);
  }

  set(table: number, index: number, value: number): void {
    const old = this.get(table, index);
    if (old === value) return;
    this.trail.push(value, old, index, table);
    this.write(table, index, old, value);
  }

  undo(mark: number): void {
    const pop = () => this.trail.pop() as number;
    while (this.trail.length > mark) {
      const [table, index, old, value] = [pop(), pop(), pop(), pop()];
      this.write(table, index, value, old);
    }
  }

  private write(table: number, index: number, old: number, value: number): void {
    for (let lane = 0; lane < 2; lane++)
      this.hashes[lane] ^= scramble(lane, table, index, old) ^ scramble(lane, table, index, value);
    this.tables[table] ??= new Map();
    if (value === 0) this.tables[table].delete(index);
    else this.tables[table].set(index, value);
  }
}
