import type { Sink } from "./system.ts";

/** The slots that one step changes. They are gathered first, since a sink may write into the state that is being read. */
export class Changes {
  private state: Int32Array = new Int32Array(0);
  private readonly slots: Int32Array;
  private readonly values: Int32Array;
  /** By slot: its place in the two lists, if it is there. */
  private readonly places: Int32Array;
  private count = 0;

  constructor(slots: number) {
    [this.slots, this.values, this.places] = [
      new Int32Array(slots),
      new Int32Array(slots),
      new Int32Array(slots),
    ];
  }

  begin(state: Int32Array): void {
    this.state = state;
    this.count = 0;
  }

  get(slot: number): number {
    return this.has(slot) ? this.values[this.places[slot]] : this.state[slot];
  }

  set(slot: number, value: number): void {
    if (!this.has(slot)) {
      this.places[slot] = this.count;
      this.slots[this.count++] = slot;
    }
    this.values[this.places[slot]] = value;
  }

  writeTo(sink: Sink): void {
    for (let place = 0; place < this.count; place++) sink.set(this.slots[place], this.values[place]);
  }

  private has(slot: number): boolean {
    return this.places[slot] < this.count && this.slots[this.places[slot]] === slot;
  }
}
