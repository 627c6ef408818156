import { valuesThatMatter } from "../engine/properties/blame.ts";
import type { Obligation } from "../engine/properties/obligation.ts";
import { TrackedView } from "../engine/properties/tracked-view.ts";
import type { Run } from "../engine/runs/run.ts";
import { encode } from "../model/value/encode.ts";
import type { Parse } from "../usercode/field-order.ts";
import type { Ending, Value } from "./story.ts";

/** A run's last `MAX_STATES` states are kept, or fewer if their nodes and channels would add up to over `MAX_PLACES`. */
const [MAX_STATES, MAX_PLACES] = [32, 10_000];

/** Keeps a run's start and its last states, and from them names the nodes and values that make a predicate false. */
export class Explainer {
  private start: Int32Array | undefined;
  /** For each of the last steps, the slots that it changed and what they held before. */
  private readonly undoing: (readonly [slot: number, old: number])[][] = [];
  private readonly room: number;

  constructor(
    private readonly run: Run,
    private readonly parse: Parse,
  ) {
    const { n, channelCount } = run.model.base.network;
    this.room = Math.max(1, Math.min(MAX_STATES, MAX_PLACES / (n + channelCount)));
  }

  /** Call it after each move. */
  note(before: Int32Array, changed: readonly number[]): void {
    if (this.start === undefined) this.start = this.run.state.slice();
    else if (this.undoing.unshift(changed.map((slot) => [slot, before[slot]])) > this.room)
      this.undoing.pop();
  }

  /** Gives nothing for a check that names its nodes by itself, or that is no predicate. */
  explain({ check, prepared }: Obligation): Partial<Ending> {
    if (check.kind !== "predicate" || check.over !== "network" || !prepared || !this.start) return {};
    const { state, steps, model } = this.run;
    const viewOf = (vector: Int32Array, round: number) =>
      Object.assign(new TrackedView(), { system: model.base }).onNetwork(vector.slice(), round);
    const views = [viewOf(state, steps)];
    const earlier = state.slice();
    for (const changes of this.undoing) {
      for (const [slot, old] of changes) earlier[slot] = old;
      views.push(viewOf(earlier, steps - views.length));
    }
    if (steps >= views.length) views.push(viewOf(this.start, 0));
    const values = valuesThatMatter(check.predicate, prepared.code, views, check.when === "step")
      .sort((a, b) => this.compare(a.path, b.path))
      .map(({ path, value }): Value => {
        const [list, index, ...rest] = path;
        const place = list === "nodes" ? "node" : list === "channels" && "channel";
        const json = this.parse(encode(value, "value", true));
        return place ? { [place]: index, path: rest, value: json } : { path, value: json };
      });
    return values.length > 0 ? { nodes: [...new Set(values.flatMap(({ node }) => node ?? []))], values } : {};
  }

  /** Indices go in ascending order, and fields in the code's. */
  private compare(a: Value["path"], b: Value["path"]): number {
    const at = a.findIndex((key, i) => key !== b[i]);
    if (typeof a[at] === "number") return a[at] - Number(b[at]);
    const [first] = Object.keys(this.parse(encode({ [a[at]]: 0, [b[at]]: 0 }, "keys"), true) as object);
    return first === a[at] ? -1 : 1;
  }
}
