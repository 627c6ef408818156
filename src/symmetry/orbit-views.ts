import { times } from "../base/arrays.ts";
import { SeenVectors } from "../properties/seen-vectors.ts";
import { Read } from "../properties/tracked-view.ts";
import type { BaseSystem, Nodes } from "../semantics/automaton-system.ts";
import type { LocalState } from "../semantics/local-state.ts";
import type { Orbits } from "./orbits.ts";

/** Shows a predicate every image of a state, unless an earlier state's images were the same in all that it reads. */
export class OrbitViews {
  private seen = new SeenVectors();
  private level = 0;
  private readonly key: number[] = [];
  private readonly image: Int32Array;
  /** By node and local state: a number that is equal for those whose images all look the same. */
  private readonly looks: (number | undefined)[][];
  private readonly lookIds = new Map<string, number>();

  /** `extra` is whatever else of a local state can be told without reading states. */
  constructor(
    private readonly system: BaseSystem,
    private readonly orbits: Orbits,
    private readonly extra: (node: number, local: LocalState) => string = () => "",
  ) {
    this.image = new Int32Array(system.slots);
    this.looks = times(system.network.n, () => []);
  }

  /** `reads` gives all that the predicate has read so far. A state with a local state that is new is always shown. */
  show(state: Int32Array, reads: () => number, see: (image: Int32Array, element: number) => void): void {
    const level = reads() & (Read.states | Read.channels);
    // Views that were told apart by less than it reads now say nothing.
    if (level !== this.level) [this.seen, this.level] = [new SeenVectors(), level];
    if (!(level & Read.channels) && !this.isNew(state, level === Read.states)) return;
    for (let element = 0; element < this.orbits.group.order; element++)
      see(this.orbits.image(state, element, this.image), element);
  }

  private isNew(state: Int32Array, byState: boolean): boolean {
    const { key, looks } = this;
    let hasNewLocal = false;
    for (let node = 0; node < looks.length; node++) {
      const id = state[node];
      if (!byState && looks[node][id] === undefined) {
        hasNewLocal = true;
        while (looks[node].length < id) looks[node].push(undefined);
        looks[node][id] = this.lookOf(node, id);
      }
      key[node] = byState ? id : (looks[node][id] as number);
    }
    return this.seen.add(key) || hasNewLocal;
  }

  private lookOf(node: number, id: number): number {
    const { processes } = this.system.nodes as Nodes;
    const row = this.orbits.rowOf(node, id);
    const text = this.orbits.group.elements
      .map((element, number) => {
        const local = processes[element[node]].states[row[number]];
        return `${local.output}${this.extra(element[node], local)}`;
      })
      .join();
    if (!this.lookIds.has(text)) this.lookIds.set(text, this.lookIds.size);
    return this.lookIds.get(text) as number;
  }
}
