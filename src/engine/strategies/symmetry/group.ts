import { range, times } from "../../../model/base/arrays.ts";
import type { Topology } from "../../../model/network/network.ts";

/** Tables have an entry for each element of the group, so a larger group is cut down to one that fixes some nodes. */
const MAX_ORDER = 5040;
const MAX_NODES = 32;
const MAX_WORK = 300_000;

/** The node to which each node goes. */
export type Permutation = readonly number[];

/**
 * The permutations of the nodes that keep channels and roles, without the identity. Those that move the fewest nodes
 * come first. Ports, uids and inputs may all differ: whether that matters is found out by running the handlers.
 */
export function automorphismsOf(wires: Topology): Permutation[] {
  const { n, channels } = wires;
  if (n < 2 || n > MAX_NODES) return [];
  const joined = new Uint8Array(n * n);
  // With two channels between the same nodes, the nodes' images would not give the channels'.
  for (const { from, to } of channels) if (joined[from * n + to]++ > 0) return [];
  for (let fixed = 0; fixed < n; fixed++) {
    const found = search(wires, joined, fixed);
    if (found) return found.filter((each) => moved(each) > 0).sort((a, b) => moved(a) - moved(b));
  }
  return [];
}

/** Those that leave the first `fixed` nodes in place, or nothing if there are too many. */
function search(
  { n, incoming, outgoing, wiring }: Topology,
  joined: Uint8Array,
  fixed: number,
): Permutation[] | undefined {
  const kinds = times(
    n,
    (node) => `${incoming[node].length} ${outgoing[node].length} ${wiring.roles?.[node]}`,
  );
  const found: Permutation[] = [];
  const images: number[] = [];
  let work = 0;
  const fits = (node: number, image: number) =>
    kinds[node] === kinds[image] &&
    images.every(
      (other, earlier) =>
        other !== image &&
        joined[earlier * n + node] === joined[other * n + image] &&
        joined[node * n + earlier] === joined[image * n + other],
    ) &&
    joined[node * n + node] === joined[image * n + image];
  const extend = (node: number): boolean => {
    if (node === n) return found.push([...images]) <= MAX_ORDER;
    for (let image = node < fixed ? node : 0; image < (node < fixed ? node + 1 : n); image++) {
      if (++work > MAX_WORK) return false;
      if (!fits(node, image)) continue;
      images.push(image);
      if (!extend(node + 1)) return false;
      images.pop();
    }
    return true;
  };
  return extend(0) ? found : undefined;
}

function moved(permutation: Permutation): number {
  return permutation.filter((image, node) => image !== node).length;
}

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
