import { times } from "../../../model/base/arrays.ts";
import { SeenVectors } from "../../properties/seen-vectors.ts";
import { Read } from "../../properties/tracked-view.ts";
import { type BaseSystem, nodesOf } from "../../systems/automaton-system.ts";
import type { LocalState } from "../../systems/local-state.ts";
import type { Orbits } from "./orbits.ts";

/** Shows a predicate every image of a state, unless an earlier state's images were the same in all that it reads. */
export class OrbitViews {
  private seen = new SeenVectors();
  private readsSoFar = 0;
  private readonly key: number[] = [];
  private readonly image: Int32Array;
  /** By node and local state: a number that is equal for those whose images all look the same. */
  private readonly appearances: (number | undefined)[][];
  private readonly appearanceIds = new Map<string, number>();

  /** `extra` is whatever else of a local state can be told without reading states. */
  constructor(
    private readonly system: BaseSystem,
    private readonly orbits: Orbits,
    private readonly extra: (node: number, local: LocalState) => string = () => "",
  ) {
    this.image = new Int32Array(system.slots);
    this.appearances = times(system.network.n, () => []);
  }

  /** `reads` gives all that the predicate has read so far. A state with a local state that is new is always shown. */
  show(state: Int32Array, reads: () => number, see: (image: Int32Array, element: number) => void): void {
    const readsSoFar = reads() & (Read.states | Read.channels);
    // Views that were told apart by less than it reads now say nothing.
    if (readsSoFar !== this.readsSoFar) [this.seen, this.readsSoFar] = [new SeenVectors(), readsSoFar];
    if (!(readsSoFar & Read.channels) && !this.isNew(state, readsSoFar === Read.states)) return;
    for (let element = 0; element < this.orbits.group.order; element++)
      see(this.orbits.image(state, element, this.image), element);
  }

  private isNew(state: Int32Array, byState: boolean): boolean {
    const { key, appearances } = this;
    let hasNewLocal = false;
    for (let node = 0; node < appearances.length; node++) {
      const id = state[node];
      if (!byState && appearances[node][id] === undefined) {
        hasNewLocal = true;
        while (appearances[node].length < id) appearances[node].push(undefined);
        appearances[node][id] = this.appearanceOf(node, id);
      }
      key[node] = byState ? id : (appearances[node][id] as number);
    }
    return this.seen.add(key) || hasNewLocal;
  }

  private appearanceOf(node: number, id: number): number {
    const { processes } = nodesOf(this.system);
    const text = this.orbits.group.elements
      .map((element, number) => {
        const local = processes[element[node]].states[this.orbits.imageOf(node, id, number)];
        return `${local.output}${this.extra(element[node], local)}`;
      })
      .join();
    if (!this.appearanceIds.has(text)) this.appearanceIds.set(text, this.appearanceIds.size);
    return this.appearanceIds.get(text) as number;
  }
}
