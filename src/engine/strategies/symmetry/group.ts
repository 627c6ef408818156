import { range } from "../../../model/base/arrays.ts";
import type { Permutation } from "./automorphisms.ts";

/** The permutations that some generators make up, numbered from the identity, 0, so that each comes after its parent. */
export class Group {
  readonly elements: Permutation[];
  /** By generator and element: the element that applies that element and then the generator. */
  readonly products: number[][];
  private readonly numbers = new Map<string, number>();

  constructor(
    n: number,
    readonly generators: readonly Permutation[],
  ) {
    this.elements = [range(n)];
    this.numbers.set(this.elements[0].join(), 0);
    this.products = generators.map(() => []);
    for (const element of this.elements) {
      for (const [place, generator] of generators.entries()) {
        const product = element.map((node) => generator[node]);
        const key = product.join();
        if (!this.numbers.has(key)) this.numbers.set(key, this.elements.push(product) - 1);
        this.products[place].push(this.numbers.get(key) as number);
      }
    }
  }

  get order(): number {
    return this.elements.length;
  }

  has(permutation: Permutation): boolean {
    return this.numbers.has(permutation.join());
  }

  /** The element that applies `first` and then `second`. */
  compose(first: number, second: number): number {
    return this.numbers.get(this.elements[first].map((node) => this.elements[second][node]).join()) as number;
  }
}
