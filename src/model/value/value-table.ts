import { LimitReached } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { decodeFrozen } from "./decode.ts";

/** Just under the most that V8 lets a Map hold. */
const MAX_VALUES = 16_000_000;

/** Interns values by their canonical text, as small integers counted from 0. */
export class ValueTable {
  characters = 0;
  private readonly ids = new Map<string, number>();
  private readonly texts: string[] = [];
  private readonly values: unknown[] = [];

  get size(): number {
    return this.texts.length;
  }

  intern(text: string): number {
    const known = this.ids.get(text);
    if (known !== undefined) return known;
    if (this.size === MAX_VALUES) throw new LimitReached(`more than ${grouped(MAX_VALUES)} distinct values`);
    this.ids.set(text, this.size);
    this.characters += text.length;
    this.values.push(undefined);
    return this.texts.push(text) - 1;
  }

  text(id: number): string {
    return this.texts[id];
  }

  /** Frozen, and the same object each time, so equal values are identical. */
  value(id: number): unknown {
    this.values[id] ??= decodeFrozen(this.texts[id]);
    return this.values[id];
  }
}
