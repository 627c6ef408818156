import { UserError } from "../../model/base/errors.ts";
import { ABSENT, SmallPairTable } from "../../model/base/pair-table.ts";
import type { Spec } from "../../model/spec.ts";
import { copyOf } from "../../model/value/containers.ts";
import { decode } from "../../model/value/decode.ts";
import { encode } from "../../model/value/encode.ts";
import { showKind } from "../../model/value/show.ts";
import { ValueTable } from "../../model/value/value-table.ts";
import type { NodeView } from "../../model/views.ts";
import { callSpecFunction } from "../../usercode/failures.ts";
import { guarded } from "../../usercode/guard.ts";
import type { Host } from "../../usercode/host.ts";
import { rebindingIn } from "../../usercode/parameters.ts";
import type { Thrown } from "../../usercode/program.ts";
import { callEditing, type Rebinding } from "../../usercode/rebinding.ts";
import type { BaseSystem } from "../systems/automaton-system.ts";
import type { LocalState, LocalStep } from "../systems/local-state.ts";
import type { Pick, Sink } from "../systems/system.ts";
import { OPTIONAL, STUTTER } from "../systems/system.ts";
import { SystemDecorator } from "../systems/system-decorator.ts";
import { refuseReliance } from "./predicate-calls.ts";
import { NO_ROUND, TrackedNodeView } from "./tracked-view.ts";

/** A system with the spec's history in one more slot. It stands between the system and a sink, to see each step. */
export class HistorySystem extends SystemDecorator implements Sink {
  override readonly history = {
    text: (state: Int32Array) => this.values.text(state[this.slot]),
    value: (state: Int32Array) => this.values.value(state[this.slot]),
  };
  private readonly slot: number;
  private readonly rebinding: Rebinding | undefined;
  /** The start is number 0, which is what a slot holds before the first move. */
  private readonly values = new ValueTable();
  /** The history that follows a history and a local step. */
  private readonly recorded = new SmallPairTable();
  private readonly views = [new TrackedNodeView(), new TrackedNodeView()];
  // The transition in progress.
  private sink!: Sink;
  private before = 0;
  private after = 0;

  constructor(
    inner: BaseSystem,
    private readonly definition: NonNullable<Spec["history"]>,
    private readonly host: Host,
  ) {
    super(inner, 1);
    this.slot = inner.slots;
    this.rebinding = rebindingIn(String(definition.record));
    this.values.intern(definition.start);
    for (const view of this.views) view.system = inner;
  }

  override bound(slot: number): number {
    return slot === this.slot ? this.values.size : super.bound(slot);
  }

  /** Steps that commute leave different histories, so no sleep set is used. */
  override expand(state: Int32Array, sink: Sink): number {
    this.open(state, sink);
    return this.inner.expand(state, this, 0);
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    this.open(state, sink);
    this.inner.fire(state, event, pick, this);
  }

  begin(): void {
    this.after = this.before;
    this.sink.begin();
  }

  set(slot: number, value: number): void {
    this.sink.set(slot, value);
  }

  took(node: number, step: LocalStep): void {
    if (step.before) {
      const known = this.recorded.get(this.after, step.serial);
      this.after = known === ABSENT ? this.record(this.after, node, step) : known;
    }
    this.sink.took(node, step);
  }

  end(messages: number, hints = 0): void {
    this.sink.set(this.slot, this.after);
    this.sink.end(messages, hints === STUTTER && this.after !== this.before ? OPTIONAL : hints);
  }

  threw(node: number, thrown: Thrown, step?: LocalStep): void {
    this.sink.threw(node, thrown, step);
  }

  private open(state: Int32Array, sink: Sink): void {
    this.sink = sink;
    this.before = state[this.slot];
  }

  private viewsOf(node: number, { before, after }: LocalStep): NodeView[] {
    return [before, after].map((local, i) => this.views[i].on(node, local as LocalState, NO_ROUND));
  }

  private record(id: number, node: number, step: LocalStep): number {
    const { record } = this.definition;
    const text = this.values.text(id);
    const traffic = this.views[0].trafficOf(step);
    const next = callSpecFunction("the history's record", record, () => {
      const history = decode(text);
      const call = (first: unknown) => record(first, ...this.viewsOf(node, step), traffic);
      const returned = callEditing(
        this.rebinding,
        history,
        call,
        () => encode(history, "history", true) === text,
      );
      const edited = encode(history, "history", true);
      if (returned === undefined || returned === history) return edited;
      // `(h) => h.x = 1` edits nothing where x is already 1, but it does not give an object.
      if (
        edited === text &&
        (typeof history !== "object" || history === null || typeof returned === "object")
      )
        return encode(returned, "history", true);
      throw new UserError(
        `it returns ${showKind(returned)}, which would replace the history. Edit the history or return a new one, ` +
          "not both. An arrow function without braces returns its value",
      );
    });
    const parts = [step.before, step.after].map((local) => ({ state: local?.value, output: local?.shown }));
    refuseReliance(
      record,
      () => [decode(text), ...copyOf([traffic, ...parts])],
      ([history, messages, ...copies]) => {
        const views = this.viewsOf(node, step).map((view, i) =>
          Object.create(view, Object.getOwnPropertyDescriptors(copies[i])),
        );
        return [guarded(() => record(history, ...views, messages)), history];
      },
    );
    const result = this.values.intern(next);
    this.recorded.add(id, step.serial, result);
    if (result % 256 === 255 || next.length > 10_000) this.host.checkMemory(0);
    return result;
  }
}
