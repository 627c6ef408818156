import { ABSENT, PairTable } from "../../model/base/pair-table.ts";

/** A set of vectors of one length, as a trie. By default it is only a cache, and forgets them all when it grows large. */
export class SeenVectors {
  /** The number of the vector that was added last. It is unique until the set forgets. */
  last = 0;
  private trie = new PairTable();

  constructor(private readonly maxEntries = 1 << 20) {}

  /** Returns whether the vector is new. */
  add(vector: ArrayLike<number>): boolean {
    if (this.trie.size > this.maxEntries) this.trie = new PairTable();
    const { trie } = this;
    const sizeBefore = trie.size;
    let path = 0;
    for (let i = 0; i < vector.length; i++) {
      // Three small numbers are packed into one edge of the trie. Bit 30 tells such an edge from one large number.
      const packs = i + 2 < vector.length && (vector[i] | vector[i + 1] | vector[i + 2]) < 1024;
      const step = packs ? (1 << 30) | (vector[i] << 20) | (vector[++i] << 10) | vector[++i] : vector[i];
      const from = path;
      path = trie.get(from, step);
      if (path !== ABSENT) continue;
      path = trie.size + 1;
      trie.add(from, step, path);
    }
    this.last = path;
    return trie.size > sizeBefore;
  }
}
