import { counted, grouped } from "../../model/base/words.ts";
import type { LivenessCheck } from "../../model/check.ts";
import type { InstanceModel } from "../properties/compiled-spec.ts";
import type { Evaluator } from "../properties/evaluator.ts";
import type { Violation } from "../properties/obligation.ts";
import { type Finding, failure, type Obligation, PropertyError } from "../properties/obligation.ts";
import { errored } from "../properties/outcome.ts";
import type { ReplayStep } from "../systems/action.ts";
import { type Move, type MoveResult, type Played, play } from "../systems/moves.ts";
import { endsIn, type Pick, START } from "../systems/system.ts";
import { LivenessWatch } from "./liveness-watch.ts";

/** One run, judged as it goes. A move costs time in proportion to what it changes. */
export class Run {
  readonly state: Int32Array;
  readonly moves: Move[] = [];
  messages = 0;
  /** Set when a handler throws, which ends the run. */
  exception: MoveResult["failure"];
  private readonly previous: Int32Array;
  private watches: LivenessWatch[];
  private bounds: InstanceModel["messageBounds"];

  constructor(
    readonly model: InstanceModel,
    private readonly evaluator: Evaluator,
  ) {
    this.state = new Int32Array(model.system.slots);
    this.previous = new Int32Array(model.system.slots);
    this.bounds = model.messageBounds;
    const live = model.obligations.filter(
      ({ check }) => check.kind === "liveness",
    ) as Obligation<LivenessCheck>[];
    this.watches = live.map((obligation) => new LivenessWatch(obligation, model.base));
    evaluator.open(model.base, model.obligations, model.monitors, false);
    evaluator.findings.push(...model.errors);
  }

  /** In the order in which they were made. */
  get findings(): Finding<Violation>[] {
    return this.evaluator.findings;
  }

  /** Rounds or events so far. */
  get steps(): number {
    return this.moves.length - 1;
  }

  get atHorizon(): boolean {
    return this.steps >= this.model.horizon;
  }

  get isOutside(): boolean {
    return this.model.system.isOutside?.(this.state) ?? false;
  }

  /** Takes time in proportion to the network. */
  get over(): boolean {
    return this.atHorizon || this.isOutside || endsIn(this.model.system, this.state);
  }

  /** The move that takes this step now, if it is possible. */
  moveFor(step: ReplayStep): Move | undefined {
    const isFirst = this.moves.length === 0;
    if (isFirst !== (step.action.kind === "start") || this.atHorizon) return undefined;
    return this.model.base.encode(this.state, step);
  }

  take(event: number, pick: Pick): Played {
    const { evaluator, state, previous } = this;
    const played = play(this.model.system, state, event, pick);
    const { effect } = played;
    this.moves.push(played.move);
    this.exception = effect.failure;
    if (effect.failure) return played;
    if (event !== START) {
      for (const { node, step } of effect.steps) evaluator.took(node, step);
      evaluator.step(previous, state);
    }
    for (const slot of effect.slots) previous[slot] = state[slot];
    // In a round, a node may crash without taking a step.
    const isAlone = !this.model.base.lockstep && effect.steps.length === 1;
    evaluator.state(state, this.steps, isAlone ? effect.steps[0].node : undefined);
    this.count(effect.messages);
    for (const watch of this.watches) this.follow(watch, played);
    return played;
  }

  /** Whether a liveness property would be broken if the run stopped here. */
  owes(obligation: Obligation): boolean {
    return this.watches.some((watch) => watch.obligation === obligation && watch.owed);
  }

  /** Takes the first moves of an earlier run. That one has judged them, so only the state that they reach is judged. */
  repeat(moves: readonly Move[], onMove: (played: Played) => void): void {
    for (const move of moves) {
      const played = play(this.model.system, this.state, move.event, (key) => move.picks?.get(key) ?? 0);
      this.moves.push(move);
      this.count(played.effect.messages);
      for (const watch of this.watches) this.follow(watch, played);
      onMove(played);
    }
    this.previous.set(this.state);
    this.evaluator.state(this.state, this.steps);
  }

  /** Call it once the run is `over`. */
  end(): void {
    if (this.isOutside) return;
    const isCut = !endsIn(this.model.system, this.state);
    this.evaluator.end(this.state, isCut);
    if (isCut) return;
    for (const watch of this.watches) {
      if (watch.owed) this.findings.push(failure(watch.obligation, { nodes: [] }));
    }
  }

  private follow(watch: LivenessWatch, played: Played): void {
    const { obligation } = watch;
    try {
      const loopsTo = watch.after(played, this.steps);
      if (loopsTo === undefined) return;
      this.findings.push(failure(obligation, { nodes: [], loopsTo }));
    } catch (error) {
      if (!(error instanceof PropertyError)) throw error;
      this.findings.push({ ...errored(error), obligation });
    }
    this.watches = this.watches.filter((other) => other !== watch);
  }

  private count(messages: number): void {
    this.messages += messages;
    for (const { obligation, bound } of this.bounds) {
      if (this.messages <= bound) continue;
      this.bounds = this.bounds.filter((entry) => entry.obligation !== obligation);
      const detail = `the run has sent ${counted(this.messages, "message")}, and the bound is ${grouped(Math.floor(bound))}`;
      this.findings.push(failure(obligation, { nodes: [], detail }));
    }
  }
}
