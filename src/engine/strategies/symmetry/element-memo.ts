import { withRoom } from "../../../model/base/arrays.ts";
import { NodeTable } from "../../../model/value/node-table.ts";

/** Past so many integers the memo starts again. */
const MAX_WORDS = 2 ** 21;

/** Remembers a list of a group's elements for each combination of the nodes' states. Many global states share one. */
export class ElementMemo {
  private keys = new NodeTable(() => {});
  /** By a key's place: where its list starts, or 0. */
  private starts: Int32Array = new Int32Array(0);
  /** Each list follows its length. */
  private lists: Int32Array = new Int32Array(0);
  private end = 1;
  private asked = 0;

  constructor(private readonly nodes: number) {}

  /** Copies the state's list and returns its length, which is 0 if there is none yet. */
  recall(state: Int32Array, into: Int32Array): number {
    if (this.keys.end + this.end > MAX_WORDS)
      [this.keys, this.starts, this.end] = [new NodeTable(() => {}), new Int32Array(0), 1];
    this.asked = this.keys.intern(0, state, 0, this.nodes);
    const start = this.asked < this.starts.length ? this.starts[this.asked] : 0;
    if (start === 0) return 0;
    const { lists } = this;
    for (let i = 0; i < lists[start]; i++) into[i] = lists[start + 1 + i];
    return lists[start];
  }

  /** For the state that `recall` was last given. */
  keep(elements: Int32Array, count: number): void {
    const start = this.end;
    this.end += count + 1;
    this.starts = withRoom(this.starts, this.asked + 1);
    this.starts[this.asked] = start;
    this.lists = withRoom(this.lists, this.end);
    this.lists[start] = count;
    for (let i = 0; i < count; i++) this.lists[start + 1 + i] = elements[i];
  }
}
