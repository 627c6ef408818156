/** Around what is known to be in use. */
const MARGIN = 8192;
/** Free stretches of the heap are taken out of use in blocks of these sizes, up to so many bytes in all. */
const FILLERS = [32_768, 4096, 1024, 256];
const MAX_FILLED = 4_000_000;
/** What the allocator keeps between two blocks. */
const HEADER = 8;

type Stretch = [from: number, to: number];

/**
 * A copy of the guest's static data and heap. Putting it back undoes all that a call did, to variables and
 * prototypes alike. Memory above the heap's top needs no care: the restored allocator takes it for unused.
 */
export class MemoryImage {
  bytes = 0;
  /** The C stack, which holds nothing between calls. */
  private readonly stack: Stretch;
  private readonly view: Uint8Array;
  private parts: [at: number, bytes: Uint8Array][] = [];

  /** Made before any untrusted code runs, when the only long stretch of zeros is the stack. */
  constructor(
    private readonly memory: ArrayBuffer,
    private readonly allocate: (bytes: number) => number,
  ) {
    this.view = new Uint8Array(memory);
    const words = new Int32Array(memory);
    const top = this.top() / 4;
    let longest = [0, 0];
    for (let at = 0, from = 0; at < top; at++) {
      if (words[at] !== 0) from = at + 1;
      else if (at - from > longest[1] - longest[0]) longest = [from, at];
    }
    this.stack = [longest[0] * 4 + MARGIN, longest[1] * 4 - MARGIN];
  }

  capture(): void {
    const unused = [this.stack, ...this.fillHoles()].sort(([a], [b]) => a - b);
    const end = Math.max(this.top(), ...unused.slice(-1).flat()) + MARGIN;
    let at = 0;
    this.parts = [];
    for (const [from, to] of [...unused, [end, end]]) {
      if (from - at > HEADER) this.parts.push([at, this.view.slice(at, from)]);
      at = to;
    }
    this.bytes = this.parts.reduce((sum, [, part]) => sum + part.length, 0);
  }

  restore(): void {
    for (const [at, part] of this.parts) this.view.set(part, at);
  }

  /** Most of the heap is what compiling has freed. Blocks that are allocated and never used need no restoring. */
  private fillHoles(): Stretch[] {
    const top = this.top();
    const filled: Stretch[] = [];
    let left = MAX_FILLED;
    for (const size of FILLERS) {
      for (let at = 0; at < top && left >= size; left -= size) {
        at = this.allocate(size);
        if (at === 0) break;
        filled.push([at, at + size]);
      }
    }
    return filled;
  }

  /** The allocator marks the end of its heap, so the last word that is not zero lies past all that is in use. */
  private top(): number {
    const words = new Int32Array(this.memory);
    let end = words.length;
    while (end > 0 && words[end - 1] === 0) end--;
    return end * 4;
  }
}
