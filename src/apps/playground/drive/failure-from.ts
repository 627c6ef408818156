import { CompiledSpec, type InstanceModel } from "../../../engine/properties/compiled-spec.ts";
import { isViolation } from "../../../engine/properties/obligation.ts";
import { searchInFull } from "../../../engine/search/full-search.ts";
import { StateGraph } from "../../../engine/search/state-graph.ts";
import type { BaseSystem } from "../../../engine/systems/automaton-system.ts";
import { type Move, play } from "../../../engine/systems/moves.ts";
import { type Pick, type Sink, START } from "../../../engine/systems/system.ts";
import { SystemDecorator } from "../../../engine/systems/system-decorator.ts";
import { UserError } from "../../../model/base/errors.ts";
import { counted } from "../../../model/base/words.ts";
import { isInduction, isReachability } from "../../../model/check.ts";
import { propertiesOf, type Spec } from "../../../model/spec.ts";
import { recordStory } from "../../../trace/record-story.ts";
import { JudgedRun } from "../../../trace/replay.ts";
import type { Story } from "../../../trace/story.ts";
import type { Host } from "../../../usercode/host.ts";

/**
 * The runs of a system that begin with given moves. One more slot counts those that have been made. Unlike a search
 * that starts in the middle, it keeps rounds, message counts and histories right.
 */
class PrefixedSystem extends SystemDecorator {
  override readonly isOptional: BaseSystem["isOptional"];
  override readonly fairLoss: BaseSystem["fairLoss"];

  constructor(
    inner: BaseSystem,
    private readonly prefix: readonly Move[],
  ) {
    super(inner, 1);
    const isOptional = inner.isOptional?.bind(inner);
    this.isOptional = isOptional && ((state, event) => !this.forcedIn(state) && isOptional(state, event));
    const { fairLoss } = inner;
    this.fairLoss = fairLoss && {
      sentBy: (node, step) => fairLoss.sentBy(node, step),
      // A forced receipt needs its message.
      emptied: (state) => (this.forcedIn(state) ? state.slice() : fairLoss.emptied(state)),
    };
  }

  override bound(slot: number): number {
    return slot < this.inner.slots ? super.bound(slot) : this.prefix.length + 1;
  }

  override events(state: Int32Array): number[] {
    const forced = this.forcedIn(state);
    return forced ? [forced.event] : super.events(state);
  }

  override mayEnd(state: Int32Array): boolean {
    return !this.forcedIn(state) && super.mayEnd(state);
  }

  override fire(state: Int32Array, event: number, pick: Pick, sink: Sink): void {
    const made = event === START ? 0 : state[this.inner.slots];
    const forced = this.prefix.at(made);
    if (forced === undefined) {
      super.fire(state, event, pick, sink);
      return;
    }
    const { effect } = play(this.inner, state.slice(), event, (key) => forced.picks?.get(key) ?? 0);
    effect.set(this.inner.slots, made + 1);
    // A forced move must happen, even if it is a fault or changes nothing.
    effect.hints = 0;
    effect.passTo(sink);
  }

  private forcedIn(state: Int32Array): Move | undefined {
    return this.prefix.at(state[this.inner.slots]);
  }
}

const MAX_STATES = 2_000_000;

class PrefixedSpec extends CompiledSpec {
  prefix: readonly Move[] = [];

  override instantiate(...args: Parameters<CompiledSpec["instantiate"]>): InstanceModel {
    const model = super.instantiate(...args);
    return this.prefix.length > 0
      ? { ...model, system: new PrefixedSystem(model.system, this.prefix) }
      : model;
  }
}

/**
 * A shortest run that begins as `start` does and breaks another property, or else a sentence on what was searched. With
 * `anyStart`, it need only be on the same network.
 */
export function failureFrom(spec: Spec, host: Host, start: Story, anyStart: boolean): Story | string {
  const compiled = new PrefixedSpec(spec, host, MAX_STATES);
  // The run is followed again, since the numbers of events are those of one compiled spec.
  const run = new JudgedRun(compiled, start);
  const broken = run
    .conclude()
    .flatMap(({ kind, obligation }) => (kind === "failed" ? [obligation?.property] : []));
  const open = propertiesOf(spec).filter(
    (each) => !isInduction(each) && !isReachability(each) && !broken.includes(each),
  );
  const path = { ...run.driver.path, ...(anyStart && { moves: [] }) };
  compiled.prefix = path.moves;
  const obligations = open.flatMap((property) => compiled.obligationsOf(property));
  const options = { keepGoing: false, measuresCosts: false };
  const result = searchInFull(compiled, new StateGraph(host), path.network, obligations, options);
  compiled.prefix = [];
  compiled.audit();
  const { findings } = result;
  const found = findings.find(isViolation) ?? findings.find(({ kind }) => kind === "failed");
  if (found?.kind === "failed") {
    // The search made no picks in the prefix, so it has not recorded them.
    const moves = [...path.moves, ...found.evidence.path.moves.slice(path.moves.length)];
    return recordStory(compiled, { ...found.evidence.path, moves }, found.obligation?.property);
  }
  const error = findings.find((finding) => finding.kind === "errored");
  if (error) throw new UserError(error.message, error.origin);
  const [doubt = result.limit] = findings.flatMap((finding) =>
    "message" in finding ? [finding.message] : [],
  );
  const states = counted(result.states - Math.max(0, path.moves.length - 1), "state");
  if (doubt !== undefined || !result.complete)
    return `Undecided: no failure in ${states}, but ${doubt ?? "the search did not finish"}.`;
  const cut = result.cut ? ", as far as the horizon" : result.leftWithin ? ", inside the spec's within" : "";
  return `No run from here breaks a property that still holds: ${states} searched${cut}.`;
}
