import { fromJson, type Json } from "../../model/value/decode.ts";
import { isRecord, show } from "../../model/value/show.ts";
import { tidy } from "../text.ts";
import type { Actor, Global, Look, Text } from "./view-model.ts";
import { brief, MAX_LABEL, note, Pool } from "./wording.ts";

/** The fields of a machine's state, gathered step by step. They are the actors, unless it draws a network. */
export class FieldTimelines {
  readonly actors: Actor[] = [];
  readonly looks = new Pool<Look>();
  private readonly byName = new Map<string, number>();

  constructor(private readonly text: (text: string) => Text) {}

  get globals(): Global[] {
    return this.actors.map(({ name, output }) => ({ name, value: output }));
  }

  /** Returns the fields that changed. Where a handler threw, there is no state. */
  record(step: number, json: Json | undefined): number[] {
    if (json === undefined) return [];
    const state = fromJson(json);
    const values = new Map(Object.entries(isRecord(state) && show(state) !== "{}" ? state : { state }));
    for (const key of values.keys()) {
      if (this.byName.has(key)) continue;
      this.byName.set(key, this.actors.length);
      const name = tidy(key, MAX_LABEL);
      this.actors.push({ name, givens: [], state: [], output: [], look: [], wakes: 0, down: [] });
    }
    return [...this.byName].flatMap(([name, index]) => {
      const { output, look } = this.actors[index];
      const [full, short] = values.has(name) ? [show(values.get(name)), brief(values.get(name))] : ["", ""];
      if (!note(output, step, this.text(full))) return [];
      look.push([step, this.looks.indexOf({ shape: "circle", caption: [short] })]);
      return [index];
    });
  }
}
